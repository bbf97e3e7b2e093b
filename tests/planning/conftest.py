import pytest

from tests.planning import fakes


@pytest.fixture(autouse=True)
def made_up_footage(monkeypatch):
    monkeypatch.setattr("trailerctl.pipeline.editing.look_at", fakes.look_at)
    monkeypatch.setattr("trailerctl.pipeline.whole_shots.look_at", fakes.look_at)
