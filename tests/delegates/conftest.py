import pytest

from tests.cli.conftest import shell  # noqa: F401
from tests.delegates.hosts import Hosts


@pytest.fixture(scope="session")
def plugin(midge):
    """The path of the plugin in plugin/, whose header lists its options."""
    return midge.with_name("libtest_plugin.so")


@pytest.fixture
def hosts(shell, plugin):  # noqa: F811
    return Hosts(shell, plugin)
