"""Add-ons for the stand-in index, and probes for them."""

import json
from textwrap import dedent, indent

# It imports on any release, and works only on the two minors that end with its own.
GADGET = """\
import tensorflow as tf

__version__ = "0.{minor}.0"


def use():
    if not {minor} - 1 <= int(tf.__version__.split(".")[1]) <= {minor}:
        raise RuntimeError("this gadget was built for another TensorFlow, and cannot be used here")
"""


def add_gadgets(index):
    """Publish `gadget` 0.5 to 0.9, and 0.14. None works with 2.10 or later."""
    for minor in (5, 6, 7, 8, 9, 14):
        uploaded = f"2022-{max(1, minor - 7):02}-01"
        index.add("gadget", f"0.{minor}.0", uploaded, source=GADGET.format(minor=minor))


def add_probe(sandbox, package, body, settings=""):
    table = f"[tool.tfrepro]\npackage = '{package}'\ntitle = '{package.title()}'\n{settings}"
    source = f"# /// script\n{indent(table.strip(), '# ')}\n# ///\n{dedent(body)}\n"
    return sandbox.write(f"surveys/packages/with_{package}.py", source)


def add_usual_probes(sandbox):
    add_probe(sandbox, "tensorflow", "import tensorflow")
    add_probe(sandbox, "gadget", "import gadget\ngadget.use()", "add-on = true")


def sheets(sandbox, tf):
    path = next(sandbox.root.glob(f"results/*/cpu/packages/{tf}.json"))
    return {sheet["probe"]: sheet for sheet in json.loads(path.read_text())["sheets"]}


def verdicts(sandbox, tf, package):
    return {a["version"]: a["verdict"] for a in sheets(sandbox, tf)[package]["attempts"]}
