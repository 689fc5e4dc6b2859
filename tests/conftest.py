import pytest

from tests.cases import midge_path


@pytest.fixture(scope="session")
def midge():
    """The path of the command under test."""
    path = midge_path()
    assert path.is_file(), f"{path} is missing: build it, or set MIDGE"
    return path
