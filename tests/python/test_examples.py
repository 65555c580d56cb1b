from pathlib import Path

import meshes
import numpy as np
from samples import run_python

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_the_depth_maps_lie_on_the_scene():
    meshes.save_ply("cube.ply", meshes.box((-1, -1, -1), (1, 1, 1)))
    run_python(EXAMPLES / "depth_data_set.py", "cube.ply", "set", "3")
    cameras = np.load("set/cameras.npz")
    assert len(cameras["camera_to_world"]) == len(list(Path("set").glob("????.png"))) == 3
    for index, pose in enumerate(cameras["camera_to_world"]):
        depth = np.load(f"set/{index:04d}.depth.npy")
        y, x = np.nonzero(np.isfinite(depth))
        pixels = np.stack([x + 0.5, y + 0.5, np.ones(len(x))])
        points = pose[:3, :3] @ np.linalg.solve(cameras["K"], pixels) * depth[y, x] + pose[:3, 3:]
        assert len(x) > 1000
        np.testing.assert_allclose(np.abs(points).max(axis=0), 1, atol=1e-3)


def test_the_car_grows_as_the_lidar_nears_it():
    lines = run_python(EXAMPLES / "lidar_along_path.py", "sweeps").splitlines()
    on_the_car = [int(line.split()[4]) for line in lines]
    assert len(on_the_car) == len(list(Path("sweeps").glob("*.ply"))) == 10
    assert 0 < 4 * on_the_car[0] < on_the_car[-1]
