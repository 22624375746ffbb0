import pytest

from mock_judge import MockJudge


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EDITGAUGE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def server():
    with MockJudge() as judge:
        yield judge
        judge.shutdown()


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="the environment for CUDA has no PyTorch")
