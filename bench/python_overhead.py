"""Measures what Python adds to the library's own time, and how workers scale.

Usage: python python_overhead.py SCENE [--device DEVICE] [--farm FRAMES]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

import splatray
from splatray import _native


def import_milliseconds() -> float:
    script = (
        "import numpy, time; start = time.perf_counter(); import splatray;"
        "print(1e3 * (time.perf_counter() - start))"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script]) for _ in range(9)]
    return statistics.median(map(float, runs))


def report_call(label: str, call: Callable[[], object]) -> None:
    """The whole of a call that has next to nothing to do, the library's share included."""
    print(f"{label}: {1e6 * min(timeit.repeat(call, number=200, repeat=30)) / 200:.1f} us")


def report_share(label: str, function: str, call: Callable[[], object]) -> None:
    """Times the extension's function within each call, so that noise strikes both alike."""
    native = getattr(_native, function)
    inside: list[float] = []

    def timed(*arguments: Any) -> None:
        start = time.perf_counter()
        native(*arguments)
        inside.append(time.perf_counter() - start)

    with mock.patch.object(_native, function, timed):
        whole = timeit.repeat(call, number=1, repeat=15)
    share = statistics.median(all / own - 1 for all, own in zip(whole, inside, strict=True))
    print(f"{label}: {1e3 * statistics.median(whole):.1f} ms, {share:.2%} outside the extension")


def report_farm(path: str, cameras: list[splatray.Camera]) -> None:
    from splatray import distributed

    rates = []
    for workers in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            distributed.render(
                path, cameras, folder, workers=workers, threads=1, device="cpu", progress=False
            )
            rates.append(len(cameras) / (time.perf_counter() - start))
        print(f"{workers} single-thread workers: {rates[-1]:.2f} frames/s, start-up included")
    print(f"Speed-up: {rates[1] / rates[0]:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--farm", type=int, metavar="FRAMES", help="time workers instead")
    arguments = parser.parse_args()
    scene = splatray.load(arguments.scene, device=arguments.device)
    camera = scene.find_camera((1920, 1080))
    print(scene)
    if arguments.farm:
        report_farm(arguments.scene, [camera] * arguments.farm)
        return

    print(f"import splatray: {import_milliseconds():.1f} ms beyond NumPy")
    empty, ray = splatray.Scene(arguments.device), np.ones((1, 3), np.float32)
    report_call("One ray in an empty scene", partial(empty.trace, ray, ray))
    report_call("One pixel of an empty scene", partial(empty.render, camera.resized((1, 1))))
    origins, directions = camera.resized((1000, 1000)).rays()
    report_share("A 1080p frame", "render", partial(scene.render, camera))
    report_share("A million rays", "trace", partial(scene.trace, origins, directions))


if __name__ == "__main__":
    main()
