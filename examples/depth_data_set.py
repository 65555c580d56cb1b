"""Makes a data set of pictures, depth maps and poses from a capture or a mesh.

Usage: python depth_data_set.py SCENE FOLDER [VIEWS]
"""

import sys
from pathlib import Path

import numpy as np

import splatray


def main(scene_path: str, folder_name: str, views: str = "24") -> None:
    folder = Path(folder_name)
    folder.mkdir(parents=True, exist_ok=True)
    scene = splatray.load(scene_path)

    # Circle about a good view, always looking at what was in the middle of it.
    first = scene.find_camera(size=(640, 480))
    right, down, forward, eye = first.camera_to_world[:3].T
    depth = scene.render(first, aovs=["depth"]).depth
    distance = np.median(depth[np.isfinite(depth)])
    angles = np.linspace(0, 2 * np.pi, int(views), endpoint=False)
    eyes = [eye + 0.2 * distance * (np.cos(a) * right + np.sin(a) * down) for a in angles]
    target = eye + distance * forward
    cameras = [splatray.Camera.look_at(e, target, -down, size=first.size) for e in eyes]

    for index, camera in enumerate(cameras):
        frame = scene.render(camera, aovs=["depth"])
        frame.save(folder / f"{index:04d}.png")  # and, to look at, 0000.depth.png
        np.save(folder / f"{index:04d}.depth.npy", frame.depth)
    poses = [camera.camera_to_world for camera in cameras]
    np.savez(folder / "cameras.npz", K=cameras[0].K, camera_to_world=poses)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else sys.exit(__doc__)
