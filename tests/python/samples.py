"""Small inputs, in the package's own types."""

import subprocess
import sys
import textwrap

import meshes
import numpy as np
import reference

import splatray


def splats_of(capture, convert=np.float32):
    opacities = 1 / (1 + np.exp(-capture.logits))
    arrays = capture.centres, capture.rotations, np.exp(capture.log_scales), opacities
    return splatray.Splats(*map(convert, (*arrays, capture.harmonics)))


def box(low=(-1, -1, -1), high=(1, 1, 1)):
    return splatray.Mesh(meshes.box(low, high).reshape(-1, 3), np.arange(36).reshape(12, 3))


def shift(*offset):
    return np.column_stack([np.eye(3), offset])


def rays(count):
    both = reference.random_rays(count).astype(np.float32)
    return both[:, :3].copy(), both[:, 3:].copy()


def from_above(scene, x=0.1, y=0.2):
    """The height of what a ray meets on its way down, and the hit."""
    hits = scene.trace([x, y, 100], [0, 0, -1])
    return round(100 - float(hits.t), 3), hits


def run_python(*words):
    result = subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_script(script):
    return run_python("-c", textwrap.dedent(script))
