import os
from pathlib import Path

import pytest

from tests import samples


@pytest.fixture(scope="session")
def shared():
    """The folder of real films and data, which are other people's work and not in the repository."""
    folder = os.environ.get("TRAILERCTL_TEST_DATA")
    if not folder:
        pytest.skip("TRAILERCTL_TEST_DATA is not set: this test needs the real films and data")
    return Path(folder).resolve()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRAILERCTL_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """A generated film of about 75 s with a title, credits, music and a subtitle sidecar. Do not write beside it."""
    return samples.write_film(tmp_path_factory.mktemp("film") / "Generated.Film.2020.1080p.mkv")
