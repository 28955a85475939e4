"""What `--compare output` sees of a notebook's displays, and of `tf.print`."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

from tfrepro.execution.backends.client import Worker
from tfrepro.execution.backends.process import ProcessChannel
from tfrepro.worker.protocol import Script, Trial


def output_of(source, folder):
    whole = f"from tfrepro.worker import showing\n{source}"
    done = subprocess.run(
        [sys.executable, "-c", whole],
        cwd=folder,
        env={"HOME": str(folder)},
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout


def test_the_content_of_a_rich_display_is_printed(tmp_path, processes):
    source = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
showing.print_rich_output(shell)
shell.run_cell("from IPython.display import *; display(HTML('<b>0.25</b>'), JSON({'a': 1}))")
shell.run_cell("display({'image/png': b'one'}, {'image/png': b'two'}, raw=True)")
shell.run_cell("Markdown('loss: 0.5')")
"""
    lines = output_of(source, tmp_path).splitlines()

    assert "[text/html] <b>0.25</b>" in lines and '[application/json] {"a": 1}' in lines
    assert "[text/markdown] loss: 0.5" in lines
    assert len({line for line in lines if line.startswith("[image/png]")}) == 2


def test_tf_print_writes_to_standard_output_unless_the_script_chooses_a_stream(tmp_path, processes):
    (tmp_path / "tensorflow.py").write_text(
        "import sys\ndef print(text, output_stream=sys.stderr): output_stream.write(text)"
    )
    source = """
import sys, tensorflow as tf
tf.print("value")
tf.print("timing", output_stream=sys.stderr)
"""
    trial = Trial(Script("a.py", source, installed=["tensorflow"]), keep_stdout=True)
    variables = {"PYTHONPATH": str(tmp_path)}

    with closing(Worker(lambda: ProcessChannel(Path(sys.executable), variables))) as worker:
        assert worker.run(trial).stdout == "value"
