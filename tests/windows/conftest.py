import pytest

from support import provision
from support.wine import Windows, wine_server


@pytest.fixture(scope="session")
def wine(worker_id):
    with wine_server(provision.CACHE / f"wine-{worker_id}") as env:
        yield env


@pytest.fixture
def windows(box, wine):
    return Windows(box, wine)


@pytest.fixture
def pinned(windows):
    """12.1, which is pinned, and 13.0, with a Visual Studio that has a toolset for each."""
    windows.toolkit("12.1.105", msvc=(1910, 1939))
    windows.toolkit("13.0.88", msvc=(1920, 1949))
    windows.vs = windows.studio("14.38.1", "14.44.1")
    windows.cudaenv("local", "12.1")
    return windows
