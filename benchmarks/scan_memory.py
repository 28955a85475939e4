"""The peak memory of `tfrepro scan` on a million generated lines.

One `__init__` imports every file, which is the hardest case: no function can be read, and then
forgotten, until all the files have been parsed.
"""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measures import TFREPRO, Row

FILES, LINES = 1000, 1000
LIMIT_MB = 500
IMPORTS = "import tensorflow as tf\nfrom tensorflow import keras\n"
BLOCK = """
class Block{file}_{number}(keras.layers.Layer):
    def __init__(self, units, rate=0.1):
        super().__init__(name="block{number}")
        self.dense = keras.layers.Dense(units, activation="relu")
        self.drop = tf.keras.layers.Dropout(rate)
    def call(self, x, training=False):
        y = tf.nn.relu(self.dense(x)) + tf.reduce_mean(x, axis={number})
        return self.drop(y, training=training)
def build{file}_{number}(size, steps={number}):
    model = keras.Sequential([Block{file}_{number}(size), keras.layers.Dense(2)])
    model.compile(optimizer=tf.keras.optimizers.Adam({keyword}=0.1), loss="mse")
    for step in range(steps):
        total = tf.cast(step, tf.float32) * size
    return model
LIMIT_{number} = {limit}
"""


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        write_package(Path(folder, "pkg"))
        command = [*TFREPRO, "scan", folder, "--tf", "2.19"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != 1:
        raise SystemExit(f"{command} did not end with its findings")
    # Linux counts it in kilobytes.
    peak_mb = usage.ru_maxrss // 1024
    measure = f"`scan` of {FILES * LINES:,} lines, peak memory"
    yield Row(measure, f"{peak_mb} MB", f"{LIMIT_MB} MB", peak_mb <= LIMIT_MB)


def write_package(folder: Path) -> None:
    folder.mkdir()
    for file in range(FILES):
        text, number = IMPORTS, 0
        while text.count("\n") < LINES:
            number += 1
            keyword = "lr" if number % 10 == 0 else "learning_rate"
            text += BLOCK.format(
                file=file, number=number, keyword=keyword, limit=file * LINES + number
            )
        (folder / f"m{file}.py").write_text(text)
    imports = (f"from .m{file} import build{file}_1\n" for file in range(FILES))
    (folder / "__init__.py").write_text("".join(imports))
