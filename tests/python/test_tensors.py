"""PyTorch and CuPy, where they are installed. Most of this needs a GPU."""

import json
from pathlib import Path

import numpy as np
import pytest
import reference
from samples import box, from_above, rays, splats_of

import splatray

needs_gpu = pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="no GPU")
FIELDS = "rgb", "alpha", "t", "instance", "primitive"
BUSY_CYCLES = 200_000_000  # long enough that a reader who did not wait would come first


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy():
    return pytest.importorskip("cupy")


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu)])
def scene(request, capture):
    return splatray.load("scene.ply", device=request.param)


@pytest.fixture
def gpu_scene(capture):
    return splatray.load("scene.ply", device="cuda")


def assert_same(hits, expected, to_numpy=lambda tensor: tensor.cpu().numpy()):
    assert np.isfinite(expected.t).sum() > 10
    for name in FIELDS:
        np.testing.assert_array_equal(to_numpy(getattr(hits, name)), getattr(expected, name))


def test_tensors_of_any_type_and_stride_give_tensors(torch, scene):
    origins, directions = (torch.tensor(a, device=scene.device).bfloat16() for a in rays(500))
    expected = scene.trace(origins.float().cpu().numpy(), directions.float().cpu().numpy(), 0.1)
    layouts = [
        lambda t: t,
        lambda t: t.float().requires_grad_(),
        lambda t: t.double(),
        lambda t: t.float().T.contiguous().T,
        lambda t: torch.cat([t, t], 1).float()[:, 3:],
    ]
    for layout in layouts:
        hits = scene.trace(layout(origins), layout(directions), 0.1)
        assert hits.t.device == origins.device
        assert_same(hits, expected)


def test_one_origin_for_a_tensor_of_directions(torch, scene):
    directions = rays(500)[1]
    hits = scene.trace((0, 0, 0), torch.tensor(directions, device=scene.device))
    assert_same(hits, scene.trace((0, 0, 0), directions))


def test_a_frame_of_tensors(torch, scene, camera):
    frame, expected = (scene.render(camera, ["primitive"], arrays=a) for a in ("torch", "numpy"))
    assert frame.rgb.device == torch.device(scene.device)
    np.testing.assert_array_equal(frame.rgb.cpu(), expected.rgb)
    np.testing.assert_array_equal(frame.primitive.cpu(), expected.primitive)
    assert frame._repr_png_() == expected._repr_png_()


def test_building_and_refitting_from_tensors(torch, scene, capture, camera):
    def tensor(array):
        return torch.tensor(array, device=scene.device)

    built = splatray.Scene(scene.device)
    instance = built.add(splats_of(capture, lambda a: tensor(a).float().requires_grad_()))
    capture.centres *= 0.8
    instance.refit(splats_of(capture, tensor))
    expected = reference.picture(capture, "raster")["rgb"]
    assert reference.psnr(built.render(camera).rgb, expected) > 55

    mesh = box(high=(1, 1, 20))
    built.add(splatray.Mesh(tensor(mesh.vertices), tensor(mesh.faces)))
    assert from_above(built)[0] == 20


@needs_gpu
def test_a_million_rays_never_visit_the_host(torch, gpu_scene):
    host_rays = rays(1_000_000)
    origins, directions = (torch.tensor(a, device="cuda") for a in host_rays)

    def bytes_through_the_host(*arguments):
        with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
            hits = gpu_scene.trace(*arguments)
        profile.export_chrome_trace("trace.json")
        events = json.loads(Path("trace.json").read_text())["traceEvents"]
        copies = [event for event in events if event.get("cat") == "gpu_memcpy"]
        return hits, sum(copy["args"]["bytes"] for copy in copies if "DtoD" not in copy["name"])

    expected, with_arrays = bytes_through_the_host(*host_rays)
    hits, with_tensors = bytes_through_the_host(origins, directions)
    print(f"Bytes through the host: {with_arrays} with arrays, {with_tensors} with tensors")
    assert with_arrays >= 52_000_000  # so the profiler does see the library's copies
    assert with_tensors < 1000
    assert hits.rgb.is_cuda
    assert_same(hits, expected)


@needs_gpu
@pytest.mark.parametrize("own_stream", [False, True])
def test_torch_is_waited_for(torch, gpu_scene, own_stream):
    host_rays = rays(1_000_000)
    expected = gpu_scene.trace(*host_rays)
    ready = [torch.tensor(a, device="cuda") for a in host_rays]
    with torch.cuda.stream(torch.cuda.Stream() if own_stream else None):
        late = [torch.zeros_like(tensor) for tensor in ready]
        gpu_scene.trace(*late)  # so that no first allocation waits for the GPU below
        torch.cuda.synchronize()
        torch.cuda._sleep(BUSY_CYCLES)
        for to, tensor in zip(late, ready, strict=True):
            to.copy_(tensor)
        assert not torch.cuda.current_stream().query()
        assert_same(gpu_scene.trace(*late), expected)


@needs_gpu
def test_a_refit_waits_for_another_stream(torch):
    scene = splatray.Scene("cuda")
    splats = splats_of(reference.balls([[0, 0, 0]], 1), lambda a: torch.tensor(a).float().cuda())
    instance = scene.add(splats)
    for height in (1, 2):
        torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()):
            torch.cuda._sleep(BUSY_CYCLES)
            splats.means[:, 2] += 1
            instance.refit(splats)
        assert from_above(scene)[0] == height


@needs_gpu
def test_cupy_on_another_stream(cupy, gpu_scene, camera):
    host_rays = rays(100_000)
    expected = gpu_scene.trace(*host_rays)
    spin = cupy.RawKernel(
        'extern "C" __global__ void spin(long long n) { n += clock64(); while (clock64() < n); }',
        "spin",
    )
    with cupy.cuda.Stream(non_blocking=True) as stream:
        ready = [cupy.asarray(a) for a in host_rays]
        assert_same(gpu_scene.trace(*(a.astype("f8") for a in ready)), expected, cupy.ndarray.get)
        late = [cupy.zeros_like(a) for a in ready]
        spin((1,), (1,), (np.int64(BUSY_CYCLES),))
        for to, array in zip(late, ready, strict=True):
            to[...] = array
        assert not stream.done
        assert_same(gpu_scene.trace(*late), expected, cupy.ndarray.get)
        frame = gpu_scene.render(camera, arrays="cupy")
        np.testing.assert_array_equal(frame.rgba.get(), gpu_scene.render(camera).rgba)


@needs_gpu
def test_rays_on_a_gpu_and_a_scene_on_the_cpu(torch):
    origins = torch.ones(4, 3, device="cuda")
    with pytest.raises(ValueError, match="on cuda:0, but the scene is on the CPU"):
        splatray.Scene("cpu").trace(origins, origins)
