"""Batches of rays, against brute force."""

from pathlib import Path

import numpy as np
import pytest
from command import run, trace
from reference import agreement, balls, blend, psnr, random_rays

pytestmark = pytest.mark.usefixtures("splats")
RAYS = random_rays(700).astype(np.float32)


def assert_matches(hits, want):
    assert psnr(hits["rgb"], want["rgb"]) > 55
    assert psnr(hits["alpha"], want["alpha"]) > 55
    assert agreement(hits["t"], want["t"]) > 0.99
    assert agreement(hits["primitive"], want["primitive"]) > 0.99
    assert np.array_equal(hits["instance"], np.where(hits["primitive"] < 0, -1, 0))


def test_hits_come_in_the_rays_order(splats):
    hits = trace(RAYS, "scene.ply")
    floats, ids = [("alpha", "f4"), ("t", "f4")], [("instance", "i4"), ("primitive", "i4")]
    assert hits.dtype == np.dtype([("rgb", "f4", 3), *floats, *ids])
    assert np.isfinite(hits["t"]).sum() > 50
    assert_matches(hits, blend(splats, RAYS))


def test_tmin_and_tmax(splats):
    rays = np.hstack([RAYS, np.tile([0.3, 0.9], (len(RAYS), 1))])
    assert_matches(trace(rays, "scene.ply"), blend(splats, rays))


def test_the_background_shows_through(splats):
    hits, want = trace(RAYS, "scene.ply", "--background=1,0,0.5"), blend(splats, RAYS)
    assert psnr(hits["rgb"], want["rgb"] + (1 - want["alpha"][:, None]) * [1, 0, 0.5]) > 55


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f4", ">f4", "<f8", ">f8"])
def test_every_way_that_numpy_saves_floats(dtype, order, version):
    with Path("other.npy").open("wb") as file:
        np.lib.format.write_array(file, RAYS.astype(dtype, order=order), version)
    run("trace", "scene.ply", "--rays=other.npy", "--output=other_hits.npy")
    assert np.array_equal(np.load("other_hits.npy"), trace(RAYS, "scene.ply"))


def test_rays_and_hits_can_go_through_pipes():
    trace(RAYS, "scene.ply")
    words = ["trace", "scene.ply", "--rays", "/dev/stdin", "-o", "/dev/stdout"]
    result = run(*words, input=Path("rays.npy").read_bytes(), text=False)
    assert result.stdout == Path("hits.npy").read_bytes()


def test_the_normal_of_a_floor():
    floor = balls([[0, 0, 0]], 1)
    floor.log_scales[0] = [3, 3, -9]
    rays = np.array([[0, 0, 1, 1, 0, -1], [0, 0, 1, 0, 0, 1]], float)
    hits = trace(rays, floor.save("floor.ply"), "--aov", "normal")
    assert np.allclose(hits["t"], [1, np.inf], atol=1e-3)
    assert np.allclose(hits["normal"], [[0, 0, 1], [0, 0, 0]], atol=0.01)


def test_rays_with_no_direction_or_with_nan_miss():
    rays = np.array([[0, 0, 0, 0, 0, 0], [np.nan, 0, 0, 1, 0, 0], [0, 0, 0, np.nan, 1, 0]])
    hits = trace(rays, "scene.ply")
    assert not hits["rgb"].any()
    assert hits[["alpha", "t", "instance", "primitive"]].tolist() == [(0, np.inf, -1, -1)] * 3


def test_a_million_splats_at_one_point_blend_by_index():
    balls(np.full((1_000_000, 3), 2), 0.5).save("heap.ply")
    hits = trace(np.tile([2, 2, -3, 0, 0, 1.0], (40, 1)), "heap.ply")
    assert np.allclose(hits["t"], 5)
    assert (hits["primitive"] == 0).all()


def test_no_rays_give_no_hits():
    assert trace(np.empty((0, 8)), "scene.ply", "--aov=normal")["normal"].shape == (0, 3)
