"""Drives a lidar down a street, past an oncoming car, and saves each sweep.

Usage: python lidar_along_path.py FOLDER
"""

import itertools
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import splatray

SPEED = 10  # metres a second, along x
GROUND, HOUSE, CAR = range(3)


def cube() -> splatray.Mesh:
    corners = list(itertools.product((-0.5, 0.5), repeat=3))
    sides = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return splatray.Mesh(corners, [t for a, b, c, d in sides for t in ((a, b, c), (a, c, d))])


def box(
    centre: tuple[float, float, float], size: tuple[float, float, float]
) -> NDArray[np.float64]:
    return np.column_stack([np.diag(size), centre])


def main(folder_name: str) -> None:
    folder = Path(folder_name)
    folder.mkdir(parents=True, exist_ok=True)

    # Everything shares one cube. For a captured street, start from splatray.load(path).
    scene = splatray.Scene()
    ground = scene.add(cube(), box((0, 0, -0.5), (200, 200, 1)), id=GROUND)
    for x, y in itertools.product(range(-30, 60, 15), (-12, 12)):
        scene.add(ground, box((x, y, 4), (10, 8, 8)), id=HOUSE)
    car = scene.add(ground, id=CAR)

    lidar = splatray.Lidar("hdl32")
    for index in range(10):
        travelled = SPEED * index / lidar.rate
        car.transform = box((25 - travelled, 3, 0.75), (4, 1.8, 1.5))
        pose = lidar.pose(eye=(travelled, 0, 1.8), target=(travelled + 1, 0, 1.8))
        sweep = scene.scan(lidar, pose, velocity=(SPEED, 0, 0), noise=0.02, seed=index)
        sweep.save(folder / f"{index:04d}.ply")
        print(f"Sweep {index}: {len(sweep)} points, {np.sum(sweep.instance == CAR)} on the car")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
