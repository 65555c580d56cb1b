"""Functions that fill a scene, in a module that workers can import."""

import os
from pathlib import Path


def load_and_sign(folder, scene):
    scene.load(folder / "scene.ply")
    with Path(folder, "loads.txt").open("a") as log:
        print(os.getpid(), file=log)
