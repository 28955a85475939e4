# /// script
# dependencies = ["tensorflow"]
#
# [tool.tfrepro]
# title = "Importing TensorFlow warns that it finds no CUDA: libcudart.so.11.0, or cuda drivers"
# source = "https://github.com/tensorflow/tensorflow/issues/56413"
# upstream = "usage"
# kind = "log"
# output = 'Could not load dynamic library .libcudart\.so\.11\.0.'
# build = "cuda"
# env = { LD_LIBRARY_PATH = "" }
#
# [[tool.tfrepro.signatures]]
# output = 'cudart_stub\.cc:\d+\] Could not find cuda drivers on your machine'
# ///
"""The wheel does not hold CUDA, and finds none of its own major version on the library path.

Up to 2.14 that is CUDA 11; `tfrepro stack` names it for each release. From 2.12 the message blames
the drivers instead. Without a GPU it is harmless; with one, TensorFlow uses the CPU. The script
needs a machine with no system-wide CUDA. It was recorded without a GPU, and only up to 2.13. So the
workaround is known to end the message, but not to make TensorFlow use a card.
"""

import glob
import os
import subprocess
import sys
import sysconfig


def reproduce():
    import tensorflow as tf

    assert tf.test.is_built_with_cuda(), "this is not the CUDA build"
    assert int(tf.add(1, 2)) == 3


def workaround():
    """Without a GPU, ignore the message. To end it, install that CUDA's libraries and put their folders
    on LD_LIBRARY_PATH, not PATH, before starting Python. This was not tried with a GPU.
    """
    folders = glob.glob(os.path.join(sysconfig.get_path("purelib"), "nvidia", "*", "lib"))
    environment = dict(os.environ, LD_LIBRARY_PATH=os.pathsep.join(folders))
    subprocess.run([sys.executable, __file__], env=environment, check=True)


if __name__ == "__main__":
    reproduce()
