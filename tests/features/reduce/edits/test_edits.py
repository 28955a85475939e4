"""Each kind of edit, and the search, on scripts that need no TensorFlow."""

import ast
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tfrepro.features.reduce.edits import (
    classes,
    expressions,
    hazards,
    inlining,
    magics,
    modules,
    search,
    statements,
)
from tfrepro.features.reduce.edits.facts import Facts
from tfrepro.features.reduce.edits.rules import Rules
from tfrepro.features.reduce.edits.trees import origin

RULES = Rules(Facts(), has_good=False, undefined=frozenset())


def parse(source):
    return ast.parse(dedent(source))


def to_the_end(source, *kinds):
    link = search.Link(parse(source), RULES, search.Pass(kinds))
    while link.next:
        link = link.next
    return link.source


def result_of(source):
    exec(source, names := {})
    return names["result"]


def reduce(source, holds):
    step, best, asked = search.first_step(parse(source), RULES), source, []
    while step:
        asked.append(step.candidate.source)
        if holds(asked[-1]):
            step, best = step.if_kept, asked[-1]
        else:
            step = step.if_lost
    return best, asked


@pytest.mark.parametrize(
    "source",
    [
        "def f(a, b=2):\n c = a + b\n return c\nc = 10\nresult = [f(1), c]",
        "def f(x):\n x = x + 1\n return x\nx = 1\ny = f(x)\nresult = [x, y]",
        "def f(a, b):\n return a - b\na = [5]\nb = [1]\nresult = f(b[0], a[0]) + a[0] + b[0]",
        "def f(n):\n return [n for n in range(n)]\nn = len('abc')\nresult = [f(n - 1), n]",
        "k = len('a')\ndef f():\n return k\ndef g():\n k = 5\n return f() + k\nresult = g(), g()",
        "def f():\n seen.append(1)\n return 1\nseen = []\nr = seen and f()\nresult = [r, seen]",
        "def f():\n s.append(1)\n return 1\ns = []\nresult = [len(s), f()]",
        "x = [1]\nbefore = len(x)\nx.append(2)\nresult = [before, len(x)]",
        "x = [1]\nbefore = len(x)\nresult = [x.pop(), before]",
        "x = []\nfor i in range(2):\n x.append(i)\n y = x\nresult = [y]",
        "a = 1\nb = a\na = 2\nresult = [a, b]",
        "a, b = 1, 2\na, b = b, a\nresult = [a, b]",
        "def f(a, b):\n return a - b\nb = len('a')\nresult = [f(b, 5), f(7 * b, b)]",
        "def f(a):\n return [a, a]\ns = [1, 2, 3]\nresult = [f(s.pop()), f(s.pop())]",
        "def f(a):\n return a + k\ndef g(k):\n return f(k), f(1)\nk = id(0)\nresult = g(1), g(2)",
        "x = [1, 2]\nx.append(3)\nresult = [len(x), 7 // 2, 2 - 3]",
        "result = [1 if 0 else 2, f'a{1}', f'a{1:3}', f'a{1!r}']",
    ],
)
def test_inlining_keeps_the_meaning(source):
    kinds = (*search.REWRITES, inlining.variables)
    assert result_of(to_the_end(source, *kinds)) == result_of(source)


def test_a_class_with_one_object_is_taken_apart():
    source = """
        class Scaler:
            def __init__(self, by, shift=1):
                self.by = by
                self.shift = shift
            def moved(self, value):
                return value + self.shift
            def scale(self, values):
                return [self.moved(v) * self.by for v in values]
        scaler = Scaler(len("abc"))
        result = scaler.scale([1, 2])
    """
    assert to_the_end(source, classes.attributes, classes.methods, *search.REWRITES) == (
        "by = len('abc')\nvalues = [1, 2]\nresult = [(v + 1) * by for v in values]\n"
    )


def test_a_layer_gives_way_to_its_call():
    source = """
        import lib
        class Gate(lib.Layer):
            def __init__(self, units, **kwargs):
                super().__init__(**kwargs)
                self.dense = lib.Dense(units)
            def call(self, x):
                return x * self.dense(x)
        x = lib.Input()
        lib.use(Gate(4, name="gate")(x))
    """
    assert to_the_end(source, classes.attributes, classes.layers, *search.REWRITES) == (
        "import lib\nx = lib.Input()\ndense = lib.Dense(4)\nlib.use(x * dense(x))\n"
    )


def test_a_parser_whose_flags_are_not_read_goes_whole():
    source = "import lib\np = lib.Parser()\np.add_argument('-n')\nargs = p.parse_args()\nlib.go()"
    assert to_the_end(source, statements.unused_objects) == "import lib\nlib.go()\n"


def test_only_a_name_that_was_numbered_for_the_author_loses_its_number():
    rules = Rules(Facts(names=frozenset({"x", "y", "y_2"})), False, frozenset())
    link = search.Link(parse("x_2 = y_2 = 1"), rules, search.Pass((inlining.original_names,)))
    assert (link.next.source, link.next.next) == ("x = y_2 = 1\n", None)


def test_an_if_without_else_is_not_taken_to_have_run_every_time():
    tree = parse("for n in range(2):\n if n:\n  id(n)")
    assert not list(statements.untaken_branches(tree, Facts(frozenset({1, 2, 3}))))


def test_a_helper_s_names_are_kept():
    source = "def f(units):\n model = dict(units=units)\n return model\nmodel = f(4)\nmodel.pop()"
    kept = to_the_end(source, inlining.helpers, inlining.constants)
    assert kept == "model = dict(units=4)\nmodel.pop()\n"


def test_layers_and_stages_are_bypassed():
    source = "import lib\nx = lib.Input()\nlib.use(lib.Dense(4)(x).batch(2))"
    _, asked = reduce(source, lambda code: False)
    assert "import lib\nx = lib.Input()\nlib.use(x.batch(2))\n" in asked
    assert "import lib\nx = lib.Input()\nlib.use(lib.Dense(4)(x))\n" in asked


def test_the_difference_that_a_check_reads_is_not_weakened():
    tree = parse("a = float(1)\nb = float(a)\ngap = abs(a - b)\nassert gap < 1")
    rules = Rules(Facts(check=(origin(tree.body[-1]),)), has_good=True, undefined=frozenset())
    edits = rules.edits(expressions.bypasses, tree)
    assert [ast.unparse(node) for edit in edits for node in edit] == ["float(a)"]


def test_one_input_can_stand_for_another():
    source = "import lib\na = lib.Input(1)\nb = lib.Input(2)\nlib.use(a, b)"
    assert (
        to_the_end(source, expressions.duplicate_variables)
        == "import lib\na = lib.Input(1)\nlib.use(a, a)\n"
    )


def test_one_trace_cuts_all_dead_code_at_once():
    source = "def unused():\n len('a')\nif len(''):\n len('b')\nelse:\n len('c')\n1 / 0\nlen('d')"
    rules = Rules(Facts(frozenset({1, 3, 6, 7})), False, frozenset())
    assert search.first_step(parse(source), rules).candidate.source == "len('c')\n1 / 0\n"


PROGRAM = """
    import math, os.path as p
    SIZE = 4
    class Scaler:
        def __init__(self, by):
            self.by = by
        def scale(self, values):
            return [v * self.by for v in values]
    def load(count, offset=0):
        rows = list(range(count))
        if offset:
            rows = rows[offset:]
        return rows, p.join("a", "b")
    def main():
        rows, path = load(SIZE * 2, offset=1)
        for round in range(3):
            with open(p.devnull) as file:
                print(Scaler(math.pi).scale(rows), file.name, f"{path}/{round}")
    main()
"""


@settings(max_examples=8)
@given(st.randoms(use_true_random=False))
def test_the_search_ends_and_never_asks_about_an_undefined_name(random):
    _, asked = reduce(PROGRAM, lambda _: random.random() < 0.3)
    for code in asked:
        try:
            exec(code.replace("open(", "__import__('io').StringIO("), {"print": lambda *_: None})
        except Exception as error:
            assert not isinstance(error, NameError | SyntaxError), code
            assert "'Scaler' object has no attribute 'by'" not in str(error)


def test_needless_statements_cost_few_trials():
    source = "\n".join(f"len('{n}')" for n in range(64))
    best, asked = reduce(source, lambda code: "'20'" in code)
    assert best == "len('20')\n"
    assert len(set(asked)) < 20


def test_a_block_gives_way_to_its_body():
    assert to_the_end("for n in [7, 8]:\n try:\n  id(n)\n finally:\n  pass", statements.blocks) == (
        "n = 7\nid(n)\n"
    )


def test_modules_are_merged_without_clashes():
    helpers = {
        "pkg/__init__.py": "from .a import value as first",
        "pkg/a.py": "import math as m\nN = 1\ndef value():\n return N + m.floor(0.5)",
        "pkg/b.py": "from . import a\nm = 20\nN = m\ndef value(N=N):\n return a.value() + N",
        "star.py": "LAST = 300\nif __name__ == '__main__':\n LAST = 0",
    }
    main = (
        "import pkg.b\nfrom star import *\nN = 4000\nresult = [pkg.first(), pkg.b.value(), LAST, N]"
    )
    merged = ast.unparse(modules.inlined(parse(main), helpers))
    assert result_of(merged) == [1, 21, 300, 4000]


def test_magics_become_plain_python_where_they_can():
    cells = ["%env A=1\n!pip install x", "%%writefile mine.py\nX = 1", "%%capture\n%time f()"]
    tree, written = magics.as_script(cells)
    assert ast.unparse(tree) == "import os\nos.environ['A'] = '1'\nf()"
    assert written == {"mine.py": "X = 1\n"}
    assert magics.needs_ipython(magics.as_script(["!ls"])[0])


@pytest.mark.parametrize(
    ("source", "unconfined", "confined"),
    [
        ("model.save('out/model.h5'); print('a / b')", False, False),
        ("model.save('/data/' + name)", True, False),
        ("model.save(f'{base}/model.h5')", True, False),
        ("model.save('../model.h5')", True, False),
        ("shutil.rmtree(folder)", True, False),
        ("from subprocess import run", True, False),
        ("from os import remove as forget", True, False),
        ("Path(name).parent.mkdir()", True, False),
        ("os.chmod('run.sh', 0o755)", False, False),
        ("os.system('chmod -R 000 /data/old')", True, True),
    ],
)
def test_hazards(source, unconfined, confined):
    found = [hazards.find({"a.py": parse(source)}, [], confined=c) for c in (False, True)]
    assert list(map(bool, found)) == [unconfined, confined]
