"""These run in a virtual environment with the wheels. tools/package/wheels/check.py makes one."""

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
