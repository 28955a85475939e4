import platform
import subprocess
import sys

import pytest

PAGES = 2000
TWO_CHILDREN = f"""
import mmap, os, resource
from tfrepro.worker.pages import WrittenPages

memory = mmap.mmap(-1, {PAGES} * mmap.PAGESIZE, mmap.MAP_PRIVATE)
memory[:] = b"a" * len(memory)
pages = WrittenPages()
for _ in range(2):
    if not os.fork():
        list(pages.copy())
        assert memory.find(b"b") == -1
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        memory[:: mmap.PAGESIZE] = b"b" * {PAGES}
        print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before, flush=True)
        pages.note()
        os._exit(0)
    os.wait()
"""


def test_a_child_is_spared_the_faults_that_the_one_before_it_took():
    if sys.platform != "linux" or [int(n) for n in platform.release().split(".")[:2]] < [5, 14]:
        pytest.skip("copying pages ahead takes Linux 5.14")
    output = subprocess.check_output([sys.executable, "-c", TWO_CHILDREN])
    first, second = map(int, output.split())
    assert first >= PAGES
    assert second < PAGES / 10
