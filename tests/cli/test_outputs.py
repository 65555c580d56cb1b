"""Outputs appear whole or not at all, and harm nothing else."""

import os
import resource
import signal
from pathlib import Path

import numpy as np
import pytest
from command import attempt, refusal, run
from reference import random_rays

pytestmark = pytest.mark.usefixtures("splats")


def files_limited_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(
    "line",
    [
        "render missing.ply -o nowhere/a.png",
        "trace missing.ply --rays missing.npy -o nowhere/a.npy",
        "bench missing.ply -o nowhere/a.png",
        "convert missing.ply nowhere/a.ply",
        "demo -o nowhere/a.ply",
    ],
)
def test_the_output_is_checked_before_any_work(line):
    assert "nowhere/a." in refusal(1, *line.split())


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.npy"])
def test_a_full_disk_leaves_the_old_file(view, name):
    Path(name).write_text("old")
    words = ["render", "scene.ply", *view, "--size=400x300", "-o", name]
    assert f"{name}: cannot write" in refusal(1, *words, preexec_fn=files_limited_to(1000))


def test_several_outputs_are_all_written_or_none(view):
    words = ["render", "scene.ply", *view, "--aov=depth,instance", "-o", "a.npy"]
    # Room for the small outputs, but not for the colour.
    assert "a.npy" in refusal(1, *words, preexec_fn=files_limited_to(10000))
    Path("a.instance.npy").mkdir()
    assert "a.instance.npy" in refusal(1, *words)


def test_an_input_is_never_overwritten():
    np.save("rays.npy", random_rays(5))
    assert "input" in refusal(1, "trace", "scene.ply", "--rays=rays.npy", "-o", "./rays.npy")
    Path("a.depth.png").symlink_to("scene.ply")
    assert "input" in refusal(1, "render", "scene.ply", "--aov=depth", "-o", "a.png")


def test_standard_output_is_appended_to_and_not_replaced(view):
    Path("log").write_bytes(b"first ")
    with Path("log").open("ab") as log:
        run("render", "scene.ply", *view, "-o", "/dev/stdout", stdout=log)
    assert Path("log").read_bytes().startswith(b"first \x89PNG")


@pytest.mark.parametrize("line", ["info scene.ply --json", "--help"])
def test_a_closed_pipe_ends_quietly(line):
    reader, writer = os.pipe()
    os.close(reader)
    # Python ignores SIGPIPE, and here passes that on.
    result = attempt(*line.split(), stdout=writer, restore_signals=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, "")


def test_a_report_that_cannot_be_written_is_a_failure():
    with Path("/dev/full").open("w") as full:
        assert "standard output" in refusal(1, "info", "scene.ply", stdout=full)
