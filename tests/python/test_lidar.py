import pickle

import command
import numpy as np
import pytest
from samples import box

import splatray
from splatray import Lidar

POSE = Lidar.pose(eye=(1, 2, 0), target=(1, 5, 1))


@pytest.fixture
def room():
    scene = splatray.Scene()
    scene.add(box((-9, -9, -9), (9, 9, 9)), id=3)
    return scene


def test_every_beam_meets_a_wall(room):
    lidar = Lidar("vlp16")
    sweep = room.scan(lidar, POSE)
    assert len(sweep) == 16 * lidar.columns
    np.testing.assert_allclose(np.abs(sweep.points).max(axis=1), 9, atol=1e-4)
    assert set(sweep.instance) == {3}
    assert set(sweep.ring) == set(range(16))
    assert 0.99 < sweep.time.max() * lidar.rate < 1


def test_the_sensors_frame_is_forward_left_and_up(room):
    x, y, z = room.scan("vlp16", POSE, sensor_frame=True).points.T
    expected = room.scan("vlp16", POSE).points
    np.testing.assert_allclose(np.column_stack([1 - y, 2 + x, z]), expected, atol=1e-4)


def test_a_grid_keeps_misses(room):
    lidar = pickle.loads(pickle.dumps(Lidar("vlp16", max_range=10)))
    ranges = np.linalg.norm(room.scan(lidar, grid=True).points, axis=-1)
    assert ranges.shape == (lidar.beams, lidar.columns)
    assert 0.2 < np.isnan(ranges).mean() < 0.8
    assert np.nanmax(ranges) < 10.1


def test_an_empty_sweep():
    assert splatray.Scene().scan("vlp16").points.shape == (0, 3)


def test_the_file_is_the_commands(scene):
    view = "--eye=0,-3,0", "--target=0,0,1", "--up=0,0,1"
    command.run("scan", "scene.ply", "--sensor=vlp16", *view, "--noise=0.01", "-o", "theirs.npy")
    scene.scan("vlp16", Lidar.pose((0, -3, 0), (0, 0, 1)), noise=0.01).save("ours.npy")
    assert len(np.load("ours.npy")) > 100
    np.testing.assert_allclose(np.load("ours.npy"), np.load("theirs.npy"), atol=1e-4)
