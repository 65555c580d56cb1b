import tracemalloc

import numpy as np
import pytest
import reference
from reference import agreement
from samples import box, rays

import splatray


def assert_same(hits, expected):
    for name in ("rgb", "alpha", "t", "instance", "primitive"):
        np.testing.assert_array_equal(getattr(hits, name), getattr(expected, name))


def test_against_brute_force(capture, scene):
    origins, directions = rays(300)
    tmin, tmax = np.linspace(0, 0.5, 300), 1.5
    hits = scene.trace(origins, directions, tmin, tmax)
    table = np.column_stack([origins, directions, tmin, np.full(300, tmax)])
    for name, expected in reference.blend(capture, table).items():
        assert agreement(getattr(hits, name), expected) > 0.99
    assert 10 < np.isfinite(hits.t).sum() == np.sum(hits.instance == 0)


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), np.float32, offset=1).reshape(array.shape)


def in_records(array):
    records = np.zeros(len(array), [("xyz", "f4", 3), ("flag", "u1")])
    records["xyz"] = array
    return records["xyz"]


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


LAYOUTS = {
    "float64": np.float64,
    "float16": np.float16,
    "int16": np.int16,
    "big-endian": lambda a: a.astype(">f4"),
    "columns": np.asfortranarray,
    "wide rows": lambda a: np.hstack([a, a])[:, 3:],
    "every other column": lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    "reversed rows": lambda a: a[::-1].copy()[::-1],
    "reversed columns": lambda a: a[:, ::-1].copy()[:, ::-1],
    "unaligned": unaligned,
    "records": in_records,
    "lists": np.ndarray.tolist,
    "DLPack": OnlyDLPack,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_other_types_and_strides_are_converted(scene, layout):
    origins, directions = (np.round(k * a) for k, a in zip((1, 20), rays(200), strict=True))
    expected = scene.trace(origins, directions)
    assert np.isfinite(expected.t).sum() > 10
    assert_same(scene.trace(layout(origins), layout(directions)), expected)


def test_shapes_broadcast(scene):
    directions = rays(60)[1].reshape(4, 15, 3)
    expected = scene.trace(np.zeros((4, 15, 3)), directions)
    assert expected.rgb.shape == (4, 15, 3)
    assert_same(scene.trace([0, 0, 0], directions), expected)
    assert_same(scene.trace(np.broadcast_to(np.float32(0), (4, 15, 3)), directions), expected)


def test_no_rays(scene):
    assert scene.trace(np.empty((0, 3)), np.empty((0, 3))).rgb.shape == (0, 3)


@pytest.mark.parametrize("layout", [np.asarray, LAYOUTS["wide rows"]])
def test_nothing_is_copied(scene, layout):
    count = 20_000
    origins, directions = map(layout, rays(count))
    tracemalloc.start()
    hits = scene.trace(origins, directions)
    fields = hits.rgb, hits.alpha, hits.t, hits.instance, hits.primitive
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.05 * sum(field.nbytes for field in fields)


def test_normals_and_masks():
    scene = splatray.Scene()
    scene.add(box(), mask=0b01)
    ray = [5, 0.1, 0.2], [-2, 0, 0]
    hits = scene.trace(*ray, normals=True, mask=0b11)
    assert hits.t == pytest.approx(2)
    np.testing.assert_allclose(hits.normal, [1, 0, 0], atol=1e-6)
    assert scene.trace(*ray, mask=0b10).t == np.inf
