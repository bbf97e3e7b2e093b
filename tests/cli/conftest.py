import pytest

import trailerctl


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """Drafts go to the current folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))  # for the commands that run in a process of their own
    return tmp_path


@pytest.fixture(scope="session")
def analyzed(film):
    return trailerctl.analyze(film)
