"""Real captures against what gsplat and 3DGRT drew of them. Needs SPLATRAY_DATA."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from command import render, view_options
from reference import psnr

pytestmark = pytest.mark.skipif(not os.environ.get("SPLATRAY_DATA"), reason="no SPLATRAY_DATA")
DATA = Path(os.environ.get("SPLATRAY_DATA", "")).resolve()
SCENES = ["bonsai", "flowers", "garden", "playbot", "showroom", "taebak"]
FLAGS_NEEDED = {
    "portable": set(),
    "avx2": {"avx2", "fma"},
    "avx512": {"avx512f", "avx512bw", "avx512dq", "avx512vl"},
}


@pytest.fixture(params=[*FLAGS_NEEDED, "cuda"])
def device(request, monkeypatch):
    if request.param == "cuda":
        if not Path("/dev/nvidiactl").exists():
            pytest.skip("no GPU")
        return "--device=cuda"
    if not FLAGS_NEEDED[request.param] <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip(f"no {request.param}")
    monkeypatch.setenv("SPLATRAY_ISA", request.param)
    return "--device=cpu"


@pytest.mark.parametrize(
    ("look", "peer", "floor"), [("ray", "3dgrt", 55), ("raster", "gsplat", 40)]
)
@pytest.mark.parametrize("name", SCENES)
def test_the_peers_frames(device, name, look, peer, floor):
    view = json.loads((DATA / "scenes/views.json").read_text())[name]
    frame = render(DATA / "scenes" / name, *view_options(view, (480, 270)), "--look", look, device)
    assert psnr(frame[..., :3], np.load(DATA / f"frames/{name}.{peer}.npy")[..., :3]) >= floor


@pytest.mark.parametrize("name", SCENES)
def test_the_found_view_shows_something(name):
    frame = render(DATA / "scenes" / name, "--size=160x90")
    seen = frame[frame[..., 3] > 0.5]
    assert len(seen) > 0.08 * 160 * 90
    assert seen[:, :3].std() > 0.05
