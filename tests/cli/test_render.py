"""Pictures, against brute force."""

import numpy as np
import pytest
from command import render, run
from PIL import Image
from reference import SIZE, agreement, balls, picture, psnr, random_splats

ALL_AOVS = "alpha,depth,distance,normal,instance,primitive"


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image) / 255


@pytest.mark.parametrize("look", ["raster", "ray"])
@pytest.mark.parametrize("degree", [0, 3, 4])
def test_colour_and_further_outputs(view, look, degree):
    splats = random_splats(200, degree)
    frame = render(splats.save("scene.ply"), *view, "--look", look, "--aov", ALL_AOVS)
    want = picture(splats, look)
    assert (frame.shape, frame.dtype) == ((SIZE[1], SIZE[0], 4), np.float32)
    assert psnr(frame[..., :3], want["rgb"]) > 55
    assert psnr(frame[..., 3], want["alpha"]) > 55
    assert np.array_equal(np.load("frame.alpha.npy"), frame[..., 3])
    for name, key in [("depth", "depth"), ("distance", "t"), ("primitive", "primitive")]:
        assert agreement(np.load(f"frame.{name}.npy"), want[key]) > 0.99

    hit = np.load("frame.primitive.npy") >= 0
    assert 0.1 < hit.mean() < 0.9
    assert np.array_equal(np.load("frame.instance.npy"), np.where(hit, 0, -1))
    assert np.allclose(np.linalg.norm(np.load("frame.normal.npy"), axis=-1), hit, atol=1e-3)


@pytest.mark.usefixtures("splats")
def test_the_default_look_is_raster(view):
    assert np.array_equal(render("scene.ply", *view), render("scene.ply", *view, "--look=raster"))


def test_the_quartic_kernel(splats, view):
    frame = render("scene.ply", *view, "--look=ray", "--kernel=4")
    assert psnr(frame[..., :3], picture(splats, "ray", kernel=4)["rgb"]) > 55


def test_antialiasing_dims_splats_below_a_pixel(view):
    balls([[0, 0, 0]], 0.01).save("speck.ply")
    on, off, auto = (
        render("speck.ply", *view, "--antialiased", choice)[..., 3].sum()
        for choice in ("on", "off", "auto")
    )
    assert 0 < on < off / 4
    assert auto == off


@pytest.mark.usefixtures("splats")
@pytest.mark.parametrize("option", ["--k=1", "--k=64", "--threads=1", "--threads=3"])
def test_tuning_leaves_the_picture_alone(view, option):
    assert np.allclose(render("scene.ply", *view, option), render("scene.ply", *view), atol=1e-5)


def test_several_scenes_blend_in_one_order(splats, view):
    other = random_splats(150, seed=5)
    frame = render("scene.ply", other.save("other.ply"), *view, "--aov=instance,primitive")
    want = picture(splats + other, "raster")
    assert psnr(frame[..., :3], want["rgb"]) > 55
    index = np.load("frame.primitive.npy") + len(splats) * (np.load("frame.instance.npy") == 1)
    assert agreement(index, want["primitive"]) > 0.99


def test_a_png_is_opaque_over_the_background(splats, view):
    run("render", "scene.ply", *view, "--background", "0.2,0.4,1", "-o", "a.png")
    want = picture(splats, "raster")
    assert psnr(pixels("a.png"), want["rgb"] + (1 - want["alpha"][..., None]) * [0.2, 0.4, 1]) > 52


def test_a_transparent_png_has_straight_alpha(splats, view):
    splats.harmonics *= 0.3  # A PNG cannot hold colours above 1.
    run("render", splats.save("dim.ply"), *view, "--background=transparent", "-o", "a.png")
    want, got = picture(splats, "raster"), pixels("a.png")
    assert psnr(got[..., 3], want["alpha"]) > 52
    assert psnr(got[..., :3] * got[..., 3:], want["rgb"]) > 50


def test_a_jpeg(splats, view):
    run("render", "scene.ply", *view, "-o", "a.JPG")
    assert psnr(pixels("a.JPG"), picture(splats, "raster")["rgb"]) > 30


def test_outputs_beside_a_png_are_black_only_where_nothing_is(splats, view):
    run("render", "scene.ply", *view, "--aov", ALL_AOVS, "-o", "a.b.png")
    want = picture(splats, "raster")
    assert psnr(pixels("a.b.alpha.png"), want["alpha"][..., None]) > 52
    for name in ("depth", "distance", "normal", "instance", "primitive"):
        assert agreement(pixels(f"a.b.{name}.png").any(-1), want["primitive"] >= 0) > 0.99
