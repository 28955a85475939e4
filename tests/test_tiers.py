import subprocess

import pytest


def test_a_quick_test_cannot_start_a_process(request):
    assert request.node.get_closest_marker("quick")
    with pytest.raises(pytest.fail.Exception, match="add the fixture `processes`"):
        subprocess.run(["true"])


def test_a_test_that_uses_the_command_is_not_quick(request, tfrepro):
    assert not request.node.get_closest_marker("quick")
    assert tfrepro("--version").status == 0
