import io
import json
import os
from pathlib import Path

import command
import numpy as np
import pytest
import reference
from PIL import Image
from reference import agreement, psnr

import splatray

AOVS = ["alpha", "depth", "distance", "normal", "instance", "primitive"]
VIEW_OPTIONS = command.view_options(reference.VIEW, reference.SIZE)


@pytest.mark.parametrize("look", ["raster", "ray"])
def test_against_brute_force(capture, scene, camera, look):
    frame = scene.render(camera, aovs=["depth", "distance", "primitive"], look=look)
    expected = reference.picture(capture, look)
    assert psnr(frame.rgb, expected["rgb"]) > 55
    assert psnr(frame.alpha, expected["alpha"]) > 55
    assert agreement(frame.depth, expected["depth"]) > 0.99
    assert agreement(frame.distance, expected["t"]) > 0.99
    assert agreement(frame.primitive, expected["primitive"]) > 0.99


def test_the_background_shows_through(scene, camera):
    plain, blue = scene.render(camera), scene.render(camera, background=(0, 0, 1))
    np.testing.assert_allclose(blue.rgb[..., 2], plain.rgb[..., 2] + 1 - plain.alpha, atol=1e-6)


def test_the_found_view_is_the_commands(scene):
    expected = command.render("scene.ply", "--size=30x50")
    np.testing.assert_array_equal(scene.render(scene.find_camera((30, 50))).rgba, expected)


@pytest.mark.parametrize("extension", ["png", "jpg", "npy", "exr"])
def test_files_are_the_commands(scene, camera, extension):
    Path("ours").mkdir()
    Path("theirs").mkdir()
    scene.render(camera, AOVS).save(f"ours/a.{extension}")
    command.run(
        "render", "scene.ply", *VIEW_OPTIONS, "--aov", ",".join(AOVS), "-o", f"theirs/a.{extension}"
    )
    ours, theirs = ({p.name: p.read_bytes() for p in Path(f).iterdir()} for f in ("ours", "theirs"))
    assert ours == theirs


def test_a_failed_save_leaves_no_file(scene, camera):
    Path("out/a.depth.png").mkdir(parents=True)
    with pytest.raises(OSError, match=r"a\.depth\.png"):
        scene.render(camera, ["depth"]).save("out/a.png")
    assert [path.name for path in Path("out").iterdir()] == ["a.depth.png"]


def test_a_batch_of_cameras(scene, camera):
    cameras = [camera, camera.resized((20, 10))]
    for frame, each in zip(scene.render(cameras), cameras, strict=True):
        np.testing.assert_array_equal(frame.rgba, scene.render(each).rgba)


def test_a_notebook_shows_the_frame(scene, camera):
    frame = scene.render(camera)
    shown = np.asarray(Image.open(io.BytesIO(frame._repr_png_())))
    assert np.abs(shown - 255 * frame.rgb.clip(0, 1)).max() <= 0.51


def test_an_aov_that_was_not_asked_for(scene, camera):
    with pytest.raises(AttributeError, match=r"aovs=\['depth'\]"):
        _ = scene.render(camera).depth


@pytest.mark.skipif(not os.environ.get("SPLATRAY_DATA"), reason="no SPLATRAY_DATA")
def test_a_real_capture_against_gsplat():
    data = Path(os.environ["SPLATRAY_DATA"])
    view = json.loads((data / "scenes/views.json").read_text())["bonsai"]
    scene = splatray.load(data / "scenes/bonsai")
    frame = scene.render(splatray.Camera.look_at(**view, size=(480, 270)))
    assert psnr(frame.rgb, np.load(data / "frames/bonsai.gsplat.npy")[..., :3]) >= 40
