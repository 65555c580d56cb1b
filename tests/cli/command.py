"""Runs the real splatray program."""

import os
import subprocess
from pathlib import Path

import numpy as np

DEFAULT = Path(__file__).resolve().parents[2] / "build/release/splatray"
BINARY = str(Path(os.environ.get("SPLATRAY_BINARY", DEFAULT)).resolve())


def attempt(*words, **how):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.run([BINARY, *map(str, words)], check=False, **(streams | how))


def run(*words, **how):
    result = attempt(*words, **how)
    assert result.returncode == 0, result.stderr
    return result


def refusal(status, *words, **how):
    """The one line with which the program refuses, having changed no file."""
    before = snapshot()
    result = attempt(*words, **how)
    assert result.returncode == status, result.stderr
    assert not result.stdout
    assert snapshot() == before
    (line,) = result.stderr.splitlines()
    return line


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def render(*words):
    run("render", *words, "-o", "frame.npy")
    return np.load("frame.npy")


def trace(rays, *words):
    np.save("rays.npy", rays)
    run("trace", *words, "--rays", "rays.npy", "-o", "hits.npy")
    return np.load("hits.npy")


def view_options(view, size):
    vectors = [f"--{key}={','.join(map(str, view[key]))}" for key in ("eye", "target", "up")]
    return [*vectors, f"--fov={view['fov']}", f"--size={size[0]}x{size[1]}"]


def printed_view(result):
    (line,) = [line for line in result.stderr.splitlines() if "--eye" in line]
    return line[line.index("--eye") :].split()
