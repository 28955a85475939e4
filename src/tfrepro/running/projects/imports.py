"""Finding the packages that install beside a release, and then do not import."""

import json
from collections.abc import Sequence

from tfrepro.execution.session import Session
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.verdicts import evidence
from tfrepro.worker.protocol import Script, Trial

_SCRIPT = """\
import importlib
import json
import re
import sys
import sysconfig
from pathlib import Path

modules = {}
for record in Path(sysconfig.get_path("purelib")).glob("*.dist-info/RECORD"):
    name = re.sub(r"[_.]+", "-", record.parent.name.partition("-")[0]).lower()
    listing = record.read_text(errors="replace")
    found = re.findall(r"(?m)^([a-zA-Z]\\w*)(?:/__init__)?\\.py,", listing)
    alike = [module for module in found if module.lower() == name.replace("-", "_")]
    modules[name] = (alike or found)[:1]

errors = {}
for name in sys.argv[1:]:
    for module in modules.get(name, ()):
        try:
            importlib.import_module(module)
        except Exception as error:
            errors[name] = f"{type(error).__name__}: {error}".strip()
            Path("errors.json").write_text(json.dumps(errors))
"""


def import_errors(names: Sequence[str], spec: EnvironmentSpec, session: Session) -> dict[str, str]:
    """Import each of these packages in an environment, and give the errors by package."""
    if not names:
        return {}
    script = Script("import_packages.py", _SCRIPT, arguments=list(names))
    with session.environment(spec) as environment:
        seen = environment.observe(Trial(script, collect=["errors.json"], timeout=600), "imports")
    errors = json.loads(seen.files.get("errors.json", b"{}"))
    return {name: evidence.of_line(error).detail for name, error in errors.items()}
