import pytest

from tfrepro.features.models.origins import Saver, saver_of
from tfrepro.project.models.formats import Origin

KERAS_OF = {"2.6.5": "2.6.0", "2.15.1": "2.15.0", "2.16.2": "3.4.1", "2.19.1": "3.11.2"}


@pytest.mark.parametrize(
    ("origin", "saver"),
    [
        (Origin("savedmodel", tensorflow="2.15.0"), Saver("2.15.1")),
        (Origin("savedmodel", tensorflow="2.19.0"), Saver("2.19.1")),
        (Origin("h5", keras="2.15.0"), Saver("2.15.1")),
        (Origin("h5", keras="2.4.0"), Saver("2.4.4")),
        (Origin("h5", keras="2.1.6"), Saver("2.6.5", is_stand_in=True)),
        (Origin("h5", keras="2.19.0"), Saver("2.19.1", on_keras_2=True)),
        (Origin("keras", keras="3.11.2"), Saver("2.19.1")),
        (Origin("keras", keras="3.8.0"), Saver("2.16.2", keras="3.8.0")),
        (Origin("keras", keras="unknown"), None),
        (Origin("checkpoint"), None),
    ],
)
def test_the_reference_comes_from_what_the_file_names(origin, saver):
    assert saver_of(origin, KERAS_OF) == saver
