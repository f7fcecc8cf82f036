"""Survey models as models.py reads them, apart from Lancet's own readers; their solids; and scans made from them.

A face is a list of rings, and a ring is an array of corners. All have z up, and are in the file's own coordinates.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Face = list[Floats]

# Samples along each side of a block.
FINE = 4


def read_faces(path: Path) -> list[Face]:
    """Of an OBJ, a CityGML file, or the first building of a CityJSON or CityJSONSeq file."""
    text = path.read_text().replace("\\\n", " ")
    if path.suffix == ".gml":
        rings = re.findall("<gml:posList[^>]*>([^<]*)", text)
        return [[np.array(ring.split(), float).reshape(-1, 3)] for ring in rings]
    if path.suffix == ".obj":
        rows = [line.split() for line in text.splitlines() if line.strip()]
        vertices = np.array([row[1:4] for row in rows if row[0] == "v"], float)
        return [[vertices[[int(corner.split("/")[0]) - 1 for corner in row[1:]]]] for row in rows if row[0] == "f"]
    return next(city_buildings(path))[1]


def city_buildings(path: Path) -> Iterator[tuple[str, list[Face]]]:
    text = path.read_text()
    documents = [json.loads(line) for line in text.splitlines()] if path.suffix == ".jsonl" else [json.loads(text)]
    transform = documents[0].get("transform", {"scale": 1, "translate": 0})
    for document in documents:
        vertices = np.array(document["vertices"], float).reshape(-1, 3) * transform["scale"] + transform["translate"]
        objects = document["CityObjects"]
        for name, building in objects.items():
            if building["type"] == "Building":
                members = [objects[child] for child in building.get("children", [])] or [building]
                finest = [max(member["geometry"], key=lambda own: float(own["lod"])) for member in members]
                faces = [face for geometry in finest for face in surfaces(geometry["boundaries"])]
                yield name, [[vertices[ring] for ring in face] for face in faces]


def surfaces(boundaries: Any) -> list[list[list[int]]]:
    is_surface = isinstance(boundaries[0][0], int)
    return [boundaries] if is_surface else [surface for item in boundaries for surface in surfaces(item)]


def highest_surface(faces: list[Face], size: tuple[int, int]) -> Floats:
    """Over each sample of a plan of `size` blocks along x and z, or -inf. These faces are in blocks, with y up."""
    tops = np.full((FINE * size[0], FINE * size[1]), -np.inf)
    for face in faces:
        corner = face[0][0]
        normal = np.cross(face[0] - corner, np.roll(face[0], -1, 0) - corner).sum(0)
        if abs(normal[1]) <= 0.02 * np.linalg.norm(normal):
            continue
        low = np.clip(np.floor(FINE * face[0][:, ::2].min(0)).astype(int), 0, tops.shape)
        high = np.clip(np.ceil(FINE * face[0][:, ::2].max(0)).astype(int), 0, tops.shape)
        x, z = ((np.arange(low[axis], high[axis]) + 0.5) / FINE for axis in (0, 1))
        x, z = x[:, None], z[None, :]
        inside = np.zeros(high - low, bool)
        for ring in face:
            for a, b in zip(ring, np.roll(ring, -1, 0)):
                if a[2] != b[2]:
                    inside ^= ((a[2] <= z) != (b[2] <= z)) & (x < a[0] + (z - a[2]) / (b[2] - a[2]) * (b[0] - a[0]))
        height = corner[1] - (normal[0] * (x - corner[0]) + normal[2] * (z - corner[2])) / normal[1]
        window = tops[low[0] : high[0], low[1] : high[1]]
        np.maximum(window, np.where(inside, np.minimum(height, face[0][:, 1].max()), -np.inf), out=window)
    return tops


def overlap(faces: list[Face], transform: Floats, solid: NDArray[np.bool_]) -> float:
    """The intersection over the union of `solid` and all that lies between a model's floors and its roofs.

    `transform` is of 3 rows and 4 columns, and takes the faces to the solid's blocks.
    """
    placed = [[ring @ transform[:, :3].T + transform[:, 3] for ring in face] for face in faces]
    corners = np.concatenate([face[0] for face in placed])
    before = np.maximum(np.ceil(-corners.min(0)), 0).astype(int)
    after = np.maximum(np.ceil(corners.max(0)) - solid.shape, 0).astype(int)
    solid = np.pad(solid, list(zip(before, after)))
    size = solid.shape[0], solid.shape[2]
    tops = highest_surface([[ring + before for ring in face] for face in placed], size)
    floors = -highest_surface([[(ring + before) * [1, -1, 1] for ring in face] for face in placed], size)
    shared = 0.0
    for y in range(solid.shape[1]):
        filled = np.clip(np.minimum(tops, y + 1) - np.maximum(floors, y), 0, 1)
        shared += filled[solid[:, y].repeat(FINE, 0).repeat(FINE, 1)].sum() / FINE**2
    return float(shared / (np.maximum(tops - floors, 0).sum() / FINE**2 + solid.sum() - shared))


def subdivided(triangles: Floats, longest: float) -> Floats:
    """Halves each triangle across its longest side until none is longer."""
    done = []
    while len(triangles):
        sides = np.linalg.norm(np.roll(triangles, -1, 1) - triangles, axis=2)
        is_short = sides.max(1) <= longest
        done.append(triangles[is_short])
        order = (sides[~is_short].argmax(1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles[~is_short], order[:, :, None], 1).transpose(1, 0, 2)
        triangles = np.concatenate([np.stack([a, (a + b) / 2, c], 1), np.stack([(a + b) / 2, b, c], 1)])
    return np.concatenate(done)


def sheet(corners: Floats) -> Floats:
    """The triangles between a grid of corners."""
    a, b, c, d = corners[:-1, :-1], corners[1:, :-1], corners[1:, 1:], corners[:-1, 1:]
    return np.concatenate([np.stack([a, b, c], 2), np.stack([a, c, d], 2)]).reshape(-1, 3, 3)


def tree(foot: Floats, random: np.random.Generator) -> Floats:
    """A lumpy crown about 11 across, on a trunk."""
    round_it, up = np.meshgrid(np.linspace(0, 2 * np.pi, 25), np.linspace(-1.45, np.pi / 2, 13))
    radius = 5.5 + random.normal(0, 0.7, up.shape)
    radius[:, -1] = radius[:, 0]
    crown = np.stack([np.cos(round_it) * np.cos(up), np.sin(round_it) * np.cos(up), np.sin(up)], 2) * radius[:, :, None]
    trunk = np.stack([0.4 * np.cos(round_it), 0.4 * np.sin(round_it), 2 * up + 2.5], 2)
    return np.concatenate([sheet(crown + foot + [0, 0, 10]), sheet(trunk + foot)])


def write_scan(faces: list[Face], path: Path, count: int, seed: int) -> int:
    """Writes what photogrammetry might make of a building of triangles, as binary PLY, and returns how many it has.

    It has at least `count`, no underside, ground that slopes and undulates, three trees of which one touches the
    building, 40 holes up to 3 m across, and noise of 0.12 m, half of which is in waves.
    """
    random = np.random.default_rng(seed)
    building = np.array([face[0] for face in faces])
    low, high = building.min((0, 1)), building.max((0, 1))
    # A survey may have a sliver below its floor, which is its lowest level face of any size.
    areas = np.abs(np.cross(building[:, 1] - building[:, 0], building[:, 2] - building[:, 0])[:, 2]) / 2
    low[2] = building[areas > 2, :, 2].max(1).min()
    building = building[building[:, :, 2].max(1) > low[2] + 0.3]
    x, y = np.meshgrid(*(np.linspace(low[axis] - 16, high[axis] + 16, 40) for axis in (0, 1)))
    level = low[2] + 0.3 + 0.012 * (x - x.mean()) + 0.15 * np.sin(x / 7) * np.cos(y / 9)
    southernmost = building.reshape(-1, 3)[building[..., 1].argmin(), :2]
    feet = [low[:2] - [8, 6], high[:2] + [7, 8], southernmost - [0, 4]]
    trees = [tree(np.array([*foot, low[2]]), random) for foot in feet]
    coarse = np.concatenate([building, sheet(np.stack([x, y, level], 2)), *trees])

    longest = 2.0
    triangles = subdivided(coarse, longest)
    while len(triangles) < 1.01 * count:
        longest *= min(max((len(triangles) / (1.01 * count)) ** 0.5, 0.6), 0.99)
        triangles = subdivided(triangles, longest)
    middles = triangles.mean(1).astype(np.float32)
    is_kept = np.ones(len(triangles), bool)
    for middle in middles[random.integers(len(middles), size=40)]:
        is_kept &= np.square(middles - middle).sum(1) > random.uniform(0.5, 1.5) ** 2
    corners = triangles[is_kept].reshape(-1, 3)
    keys = np.round((corners - corners.min(0)) * 500).astype(np.int64) @ [1 << 42, 1 << 21, 1]
    _, first, indices = np.unique(keys, return_index=True, return_inverse=True)
    vertices = corners[first]
    waves = np.sin(vertices @ random.normal(0, 0.8, (3, 3)) + random.uniform(0, 6, 3))
    vertices += 0.12 * waves + random.normal(0, 0.085, vertices.shape)

    rows = np.zeros(len(indices) // 3, [("count", "u1"), ("corners", "<i4", 3)])
    rows["count"], rows["corners"] = 3, indices.reshape(-1, 3)
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(vertices)}"]
    header += [f"property double {axis}" for axis in "xyz"]
    header += [f"element face {len(rows)}", "property list uchar int vertex_indices", "end_header\n"]
    path.write_bytes("\n".join(header).encode() + vertices.astype("<f8").tobytes() + rows.tobytes())
    return len(rows)
