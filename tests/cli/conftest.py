import pytest

import trailerctl


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Drafts go to the current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def analyzed(film):
    return trailerctl.analyze(film)
