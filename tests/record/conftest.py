from tests.features.conftest import diagnose as diagnose
