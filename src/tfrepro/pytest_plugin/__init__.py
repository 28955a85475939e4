"""`pytest repros/ --tf 2.12`: one test for each cell.

Every pytest run in the environment loads this module, so it does nothing until `--tf` asks.
"""

from collections.abc import Generator

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser) -> Generator[None, None, None]:
    """Add the `--tf` option, unless the project already has one."""
    yield
    # Only now is it known whether the project has a `--tf` of its own, which it then keeps.
    if "--tf=2.12" in parser.parse_known_and_unknown_args(["--tf=2.12"])[1]:
        parser.getgroup("tfrepro").addoption(
            "--tf",
            dest="tfrepro_releases",
            metavar="SPEC",
            help="collect the scripts under repros/, once for each of these TensorFlow releases",
        )


def pytest_configure(config: pytest.Config) -> None:
    """Register the hooks that collect repros, if `--tf` was given."""
    if spec := config.getoption("tfrepro_releases", None):
        from tfrepro.pytest_plugin.cells import CellPlugin

        config.pluginmanager.register(CellPlugin(spec))
