"""One camera, written in each kind of camera file."""

import json
from pathlib import Path

import numpy as np

WIDTH, HEIGHT, FOCAL = 32, 24, 30
FOV = np.degrees(2 * np.arctan(HEIGHT / 2 / FOCAL))
# It stands on the x axis and looks at the origin, a quarter turn about y from the identity.
VIEW = ["--eye=-3,0.2,0", "--target=0,0.2,0", "--up=0,-1,0", f"--fov={FOV}", "--size=32x24"]
TO_WORLD = np.array([[0, 0, 1, -3], [0, 1, 0, 0.2], [-1, 0, 0, 0], [0, 0, 0, 1]])
GL_TO_WORLD = TO_WORLD @ np.diag([1, -1, -1, 1])
COLMAP_POSE = [1, 0, -1, 0, 0, -0.2, 3]
PINHOLE = f"PINHOLE {WIDTH} {HEIGHT} {FOCAL} {FOCAL} {WIDTH / 2} {HEIGHT / 2}"


def save_json(name, document):
    Path(name).write_text(json.dumps(document, indent=1))
    return name


def colmap(names=("a.jpg",), lens=PINHOLE):
    folder = Path("sparse/0")
    folder.mkdir(parents=True, exist_ok=True)
    pose = " ".join(map(str, COLMAP_POSE))
    (folder / "cameras.txt").write_text(f"# Cameras\n7 {lens}\n")
    images = "".join(f"{i} {pose} 7 {name}\n\n" for i, name in enumerate(names))
    (folder / "images.txt").write_text(images, encoding="utf-8")
    return folder


def inria():
    camera = {"img_name": "a", "width": WIDTH, "height": HEIGHT, "fx": FOCAL, "fy": FOCAL}
    pose = {"position": TO_WORLD[:3, 3].tolist(), "rotation": TO_WORLD[:3, :3].tolist()}
    return save_json("cameras.json", [camera | pose])


def transforms(matrix=GL_TO_WORLD, frame=None, **top):
    frames = [{"file_path": "./a.png", "transform_matrix": matrix.tolist()} | (frame or {})]
    lens = {"w": WIDTH, "h": float(HEIGHT), "fl_x": FOCAL}
    return save_json("transforms.json", lens | top | {"frames": frames})


def camera_path(fov=FOV, count=1, **top):
    frames = [{"camera_to_world": GL_TO_WORLD.ravel().tolist(), "fov": fov}] * count
    size = {"render_width": WIDTH, "render_height": HEIGHT}
    return save_json("camera_path.json", size | top | {"camera_path": frames})
