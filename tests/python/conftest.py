import pytest
import reference

import splatray


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def capture():
    """Also saved as scene.ply."""
    splats = reference.random_splats(200)
    splats.save("scene.ply")
    return splats


@pytest.fixture
def scene(capture):
    return splatray.load("scene.ply", threads=2)


@pytest.fixture
def camera():
    return splatray.Camera.look_at(**reference.VIEW, size=reference.SIZE)
