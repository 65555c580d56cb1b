"""Small mesh files."""

import base64
import itertools
import json
from pathlib import Path

import numpy as np


def box(low, high):
    """Triangles, as corners, that face outwards."""
    triangles = []
    for axis, side in itertools.product(range(3), (0, 1)):
        square = np.roll([[side, 0, 0], [side, 1, 0], [side, 1, 1], [side, 0, 1]], axis, axis=1)
        triangles += [square[order] for order in ([0, 1, 2], [0, 2, 3])]
        if side == 0:
            triangles[-2:] = [corners[::-1] for corners in triangles[-2:]]
    return low + np.array(triangles) * np.subtract(high, low)


def inside_out(triangles):
    return triangles[:, ::-1]


def save_ply(path, triangles):
    lines = ["ply", "format ascii 1.0", f"element vertex {3 * len(triangles)}"]
    lines += [f"property float {axis}" for axis in "xyz"]
    lines += [f"element face {len(triangles)}", "property list uchar int vertex_indices"]
    lines += ["end_header", *(" ".join(map(str, corner)) for corner in triangles.reshape(-1, 3))]
    lines += [f"3 {i} {i + 1} {i + 2}" for i in range(0, 3 * len(triangles), 3)]
    Path(path).write_text("\n".join(lines) + "\n")
    return path


def gltf_of(splats=None):
    """A document with nothing in it, or with what is in a .glb of splats."""
    if splats is None:
        lists = ("nodes", "meshes", "accessors", "bufferViews", "buffers")
        return {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]} | {key: [] for key in lists}
    data = Path(splats).read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    document = json.loads(data[20:end])
    document["buffers"][0]["uri"] = data_uri(data[end + 8 :])
    return document


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def append(document, key, item):
    document.setdefault(key, []).append(item)
    return len(document[key]) - 1


def add_vectors(document, vectors):
    data = np.asarray(vectors, "<f4").tobytes()
    buffer = append(document, "buffers", {"uri": data_uri(data), "byteLength": len(data)})
    view = append(document, "bufferViews", {"buffer": buffer, "byteLength": len(data)})
    accessor = {"bufferView": view, "componentType": 5126, "count": len(data) // 12, "type": "VEC3"}
    return append(document, "accessors", accessor)


def add_mesh(document, triangles, material=None, **node):
    primitive = {"attributes": {"POSITION": add_vectors(document, triangles)}}
    if material:
        primitive["material"] = append(document, "materials", material)
    mesh = append(document, "meshes", {"primitives": [primitive]})
    document["scenes"][0]["nodes"].append(append(document, "nodes", {"mesh": mesh, **node}))


def save_gltf(path, document):
    Path(path).write_text(json.dumps(document))
    return path
