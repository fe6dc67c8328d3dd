import pytest


@pytest.fixture(autouse=True)
def cosine_is_awaited(monkeypatch):
    """Under AppTest no browser asks for it later."""
    monkeypatch.setattr("sllc_ui.pages.explore.stage.COSINE_PATIENCE", None)
