import pickle

import numpy as np
import pytest
import rig

from splatray import Camera

SIZE = rig.WIDTH, rig.HEIGHT
K = np.array([[rig.FOCAL, 0, rig.WIDTH / 2], [0, rig.FOCAL, rig.HEIGHT / 2], [0, 0, 1]])

WAYS = {
    "look_at": lambda: Camera.look_at((-3, 0.2, 0), (0, 0.2, 0), (0, -1, 0), rig.FOV, SIZE),
    "to world": lambda: Camera.from_intrinsics(K, SIZE, camera_to_world=rig.TO_WORLD[:3]),
    "from world": lambda: Camera.from_intrinsics(
        K, SIZE, world_to_camera=np.linalg.inv(rig.TO_WORLD)
    ),
    "batch": lambda: Camera.batch(K, SIZE, camera_to_world=[np.eye(4), rig.TO_WORLD])[1],
    "moved": lambda: Camera.look_at((0, 0, 0), (1, 2, 3), None, rig.FOV, SIZE).moved(rig.TO_WORLD),
    "resized": lambda: WAYS["to world"]().resized((64, 48)).resized(SIZE),
    "pickled": lambda: pickle.loads(pickle.dumps(WAYS["to world"]())),
    "COLMAP": lambda: Camera.load(rig.colmap())[0],
    "transforms.json": lambda: Camera.load(rig.transforms())[0],
}


@pytest.mark.parametrize("make", WAYS.values(), ids=WAYS)
def test_every_way_to_the_same_camera(make):
    camera = make()
    assert (camera.size, camera.lens) == (SIZE, "pinhole")
    np.testing.assert_allclose(camera.K, K, atol=1e-4)
    np.testing.assert_allclose(camera.camera_to_world, rig.TO_WORLD, atol=1e-6)


def test_cameras_from_files_have_names():
    assert [camera.name for camera in Camera.load(rig.colmap(["a.jpg", "b"]))] == ["a.jpg", "b"]


def test_distortion_is_in_opencvs_order():
    terms = 0.1, -0.05, 0.01, -0.02, 0.02, 0.03, 0.01, -0.01, 0.004, 0.003, -0.002, 0.005
    k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4 = terms
    camera = Camera.from_intrinsics(K, SIZE, camera_to_world=np.eye(4), distortion=terms)
    directions = camera.rays()[1].astype(float)
    x, y = directions[..., 0] / directions[..., 2], directions[..., 1] / directions[..., 2]
    r = x * x + y * y
    scale = np.polyval([k3, k2, k1, 1], r) / np.polyval([k6, k5, k4, 1], r)
    u = x * scale + 2 * p1 * x * y + p2 * (r + 2 * x * x) + s1 * r + s2 * r * r
    v = y * scale + p1 * (r + 2 * y * y) + 2 * p2 * x * y + s3 * r + s4 * r * r
    pixels = np.stack([u, v, np.ones_like(u)], -1) @ K.T
    np.testing.assert_allclose(
        pixels[..., 1::-1], np.moveaxis(np.indices(u.shape), 0, -1) + 0.5, atol=2e-3
    )


def test_a_rolling_shutter_moves_row_by_row():
    end = np.eye(4)
    end[0, 3] = 1
    origins = WAYS["to world"]().moved(np.eye(4), end=end).rays()[0]
    np.testing.assert_allclose(origins[:, 5, 0], np.linspace(0, 1, rig.HEIGHT), atol=0.03)


@pytest.mark.parametrize("lens", ["pinhole", "fisheye", "equirect", "ortho"])
def test_a_frame_is_what_its_rays_see(scene, lens):
    camera = Camera.look_at((0, 0, -2), (0, 0, 0), size=SIZE, lens=lens)
    frame = scene.render(camera, look="ray")
    assert frame.alpha.mean() > 0.02
    assert np.abs(scene.trace(*camera.rays()).rgb - frame.rgb).mean() < 1e-4
