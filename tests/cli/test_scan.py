"""Lidar sweeps of walls of splats."""

import json
from pathlib import Path

import numpy as np
import pytest
from command import refusal, render, run
from reference import balls

POSE = ["--eye=0,0,0", "--target=1,0,0", "--up=0,0,1"]
THICKNESS = 0.01


def wall(x, y_from, y_to):
    y, z = np.meshgrid(np.arange(y_from, y_to, 0.1), np.arange(-3, 3, 0.1))
    splats = balls(np.stack([np.full(y.size, x), y.ravel(), z.ravel()], 1), 0.08)
    splats.log_scales[:, 0] = np.log(THICKNESS)
    return splats


@pytest.fixture(autouse=True)
def _wall(_in_empty_folder):
    wall(5, -4, 4).save("wall.ply")


def scan(*words, sensor="vlp16"):
    run("scan", "wall.ply", *POSE, f"--sensor={sensor}", *words, "-o", "sweep.npy")
    return np.load("sweep.npy")


def table(**keys):
    Path("my sensor.json").write_text(json.dumps(keys))
    return "my sensor.json"


@pytest.mark.parametrize(
    ("sensor", "beams", "lowest", "highest"),
    [("vlp16", 16, -15, 15), ("hdl32", 32, -30.67, 10.67), ("os1-64", 64, -22.5, 22.5)],
)
def test_a_wall_is_where_it_is(sensor, beams, lowest, highest):
    x, y, z, intensity, ring, time = scan("--aov=time,ring", "--columns=400", sensor=sensor).T
    assert len(x) > 0.2 * 400 * beams
    assert np.abs(x - 5).max() < 2 * THICKNESS
    assert np.allclose(intensity, 0.5 + 0.2820948 * 1.5, atol=1e-3)
    elevation = np.degrees(np.arctan2(z, np.hypot(x, y)))
    assert np.allclose(elevation, lowest + ring * (highest - lowest) / (beams - 1), atol=0.01)
    clockwise = np.exp(-2j * np.pi * 10 * time)
    assert np.allclose((x + 1j * y) / np.hypot(x, y), clockwise, atol=1e-4)
    assert (np.diff(time) >= 0).all()


def test_no_point_floats_behind_an_edge():
    wall(2, 0, 1).save("near.ply")
    points = scan("near.ply", "--aov=instance", "--columns=4000")
    near = points[:, 4] == 1
    assert 1000 < near.sum() < len(near) - 1000
    assert np.abs(points[:, 0] - np.where(near, 2, 5)).max() < 2 * THICKNESS


def test_points_agree_with_a_cameras_depth():
    render("wall.ply", *POSE, "--size=200x200", "--fov=90", "--look=ray", "--aov=depth")
    x, y, z, _ = scan("--columns=300").T
    inner = np.abs(y) < 3.5
    rows, columns = (100 - 100 * np.stack([z, y]) / x).astype(int)[:, inner]
    assert np.abs(np.load("frame.depth.npy")[rows, columns] - x[inner]).max() < 2 * THICKNESS


def test_motion_skews_the_sensors_frame_but_not_the_scene():
    motion = ["--velocity=10,0,0", "--turn=100", "--aov=time", "--columns=400"]
    world, own = scan(*motion), scan(*motion, "--frame=sensor")
    assert np.abs(world[:, 0] - 5).max() < 2 * THICKNESS
    time = own[:, 4]
    moved = (own[:, 0] + 1j * own[:, 1]) * np.exp(1j * np.radians(100) * time) + 10 * time
    assert np.allclose(moved, world[:, 0] + 1j * world[:, 1], atol=1e-4)
    assert np.ptp(own[:, 0]) > 0.9


def test_the_sensor_stays_upright_when_its_target_is_not_level():
    assert np.allclose(scan("--target=1,0,0.7", "--columns=90"), scan("--columns=90"), atol=1e-4)


def test_range_limits():
    ranges = np.linalg.norm(scan("--range=5.2,5.8")[:, :3], axis=1)
    assert np.allclose([ranges.min(), ranges.max()], [5.2, 5.8], atol=0.01)


def test_noise_and_dropout_follow_the_seed():
    def ranges(*words):
        return np.linalg.norm(scan("--grid", *words)[..., :3], axis=-1)

    words = ["--noise=0.05", "--dropout=0.25"]
    clean, noisy = ranges(), ranges(*words, "--seed=3")
    assert np.isfinite(noisy).sum() / np.isfinite(clean).sum() == pytest.approx(0.75, abs=0.02)
    assert np.nanstd(noisy - clean) == pytest.approx(0.05, rel=0.05)
    assert np.array_equal(noisy, ranges(*words, "--seed=3", "--threads=1"), equal_nan=True)
    assert not np.array_equal(noisy, ranges(*words, "--seed=4"), equal_nan=True)


def test_a_table_without_columns_is_the_whole_sweep():
    sensor = table(elevations=[10, -10], azimuths=[20, 0], times=[0.01, 0.02])
    rise = 5 * np.tan(np.radians(10))
    left = [5, 5 * np.tan(np.radians(20)), rise / np.cos(np.radians(20)), 1, 0.01]
    points = np.delete(scan("--aov=ring,time", sensor=sensor), 3, 1)
    assert np.allclose(points, [left, [5, 0, -rise, 0, 0.02]], atol=0.005)


def test_a_destaggered_point_keeps_its_firing_time():
    sensor = table(
        beam_altitude_angles=[5, -5],
        beam_azimuth_angles=[-9, 9],
        lidar_mode="40x20",
        lidar_to_sensor_transform=np.eye(4).ravel().tolist(),
        data_format={"pixel_shift_by_row": [0, 2]},
    )
    upper, lower = scan("--grid", "--aov=time", sensor=sensor)
    assert np.allclose(upper[:4, 1], lower[:4, 1], atol=0.01)
    assert np.allclose(upper[:, 4], np.arange(40) / 800)
    assert np.allclose(lower[:, 4], np.roll(upper[:, 4], 2))


def test_every_format_holds_the_same_points():
    words = ["--eye=1,0,0", "--target=2,0,0", "--columns=90"]
    points = scan(*words, "--aov=ring,time,instance")
    for name in ("a.ply", "a.pcd", "a.bin"):
        run("scan", "wall.ply", *POSE, *words, "--sensor=vlp16", "-o", name)
    own = points[:, :4] - [1, 0, 0, 0]
    assert np.allclose(np.fromfile("a.bin", "<f4").reshape(-1, 4), own, atol=1e-5)
    for name, end, ring, basic in [
        ("a.ply", b"end_header\n", "<i4", points[:, :4]),
        ("a.pcd", b"DATA binary\n", "<u2", own),
    ]:
        header, body = Path(name).read_bytes().split(end, 1)
        assert f" {len(points)}\n".encode() in header
        rows = np.frombuffer(body, f"(4,)<f4,<f4,{ring},<i4")
        assert np.allclose(rows["f0"], basic, atol=1e-5)
        assert np.array_equal(np.stack([rows["f2"], rows["f1"], rows["f3"]], 1), points[:, 4:])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"elevations": []}, "no beams"),
        ({"elevations": [0, 1], "times": [0]}, '"times" is not 2 numbers'),
        ({"elevations": [100]}, "past 90 degrees"),
        ({"elevations": [0], "colums": 9}, '"colums"'),
        ({"elevations": [0], "rate": 0}, "rate"),
        ({"elevations": [0, 1], "columns": 2**26}, "more than"),
        ({"beam_altitude_angles": [0]}, "lidar_mode"),
        ({"beams": 3}, "neither"),
    ],
)
def test_a_bad_sensor_file(keys, message):
    line = refusal(1, "scan", "wall.ply", "--sensor", table(**keys), "-o", "a.ply")
    assert "my sensor.json" in line
    assert message in line


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--sensor vlp17", "os1-128"),
        ("--range 5,1", "MIN,MAX"),
        ("--dropout 2", "from 0 to 1"),
        ("--aov depth", "ring, time and instance"),
        ("-o a.las", ".pcd"),
        ("-o a.bin --grid", "KITTI"),
    ],
)
def test_a_bad_option(option, message):
    line = refusal(2, "scan", "wall.ply", "--sensor=vlp16", "-o", "a.ply", *option.split())
    assert message in line
