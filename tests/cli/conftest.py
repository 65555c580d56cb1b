import pytest

pytest.register_assert_rewrite("command", "reference")

import command  # noqa: E402
import reference  # noqa: E402


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def splats():
    """Also saved as scene.ply."""
    capture = reference.random_splats(200)
    capture.save("scene.ply")
    return capture


@pytest.fixture
def view():
    return command.view_options(reference.VIEW, reference.SIZE)
