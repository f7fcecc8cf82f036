"""Measures `lancet voxelise`: its volume error on sloped roofs, its speed beside nucleation, and its refusals.

    voxelise.py LANCET MODELS [roofs] [speed] [refusals]

MODELS is the reference files' folder `models`. docs/method/meshes.md has the method. Linux only.
"""

import json
import math
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbtlib
import numpy as np
from numpy.typing import NDArray
from surveys import Floats, read_faces

# Columns along a block's side at which heights are compared.
FINE = 8
# Faces count as sloped roofs between these pitches, in degrees.
SLOPED = (10, 62)
RUNS = 9
FACINGS = ["north", "west", "south", "east"]
REAL_ROOFS = {"delft_nieuwe_kerk": 1.0, "delft_courtyard": 1.0, "zurich_turret_house": 1.0, "abspy_church": 64.0}
TIMED = ["delft_nieuwe_kerk.obj", "engel_house.obj", "big_ben.glb", "colosseum.glb", "pisa_tower.glb"]

# It prints the time of its calls. `model` is the quicker of its two ways, and `shape` the older.
NUCLEATION = """
import json, nucleation as n, sys, time
way, path, size, out = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
start = time.perf_counter()
data, is_obj = open(path, "rb").read(), path.endswith(".obj")
if way == "model":
    model = n.Voxelizer.load_obj(data.decode()) if is_obj else n.Voxelizer.load_glb(data)
    built = model.to_schematic(json.dumps({"target_size": size, "hollow": True}), n.Palette.solid(), "a")
elif is_obj:
    built = n.Schematic.create("a")
    n.BuildingTool.fill(built, n.Voxelizer.shape_from_obj(data.decode(), size, -0.7), n.Brush.solid("minecraft:stone"))
else:
    built = n.Voxelizer.schematic_from_glb_textured(data, size, -0.7, n.Palette.solid(), "a")
built.save_to_file(out)
print(time.perf_counter() - start)
"""


def run(*command: object) -> tuple[float, bytes]:
    """Seconds, and what it printed."""
    start = time.perf_counter()
    printed = subprocess.run([str(word) for word in command], capture_output=True, check=True).stdout
    return time.perf_counter() - start, printed


def quarters(state: str) -> list[list[float]]:
    """The height of a block's top in each quarter of its cell, by z and x. A wall counts as a cube."""
    if "_slab[" in state and "type=bottom" in state:
        return [[0.5, 0.5], [0.5, 0.5]]
    if "_stairs[" not in state or "half=top" in state:
        return [[1.0, 1.0], [1.0, 1.0]]
    stated = dict(pair.split("=") for pair in state[state.index("[") + 1 : -1].split(","))
    by_shape: dict[str, list[list[float]]] = {
        "straight": [[1, 1], [0.5, 0.5]],
        "outer_left": [[1, 0.5], [0.5, 0.5]],
        "outer_right": [[0.5, 1], [0.5, 0.5]],
        "inner_left": [[1, 1], [1, 0.5]],
        "inner_right": [[1, 1], [0.5, 1]],
    }
    facing_north = by_shape[stated["shape"]]
    turned: list[list[float]] = np.rot90(facing_north, FACINGS.index(stated["facing"])).tolist()
    return turned


def built_heights(path: Path) -> Floats:
    """By z and x, at FINE columns to a block."""
    file = nbtlib.load(path)
    data = np.asarray(file["BlockData"]).astype(np.uint8).astype(int)
    ends = np.flatnonzero(data < 128)
    is_long = np.diff(ends, prepend=-1) > 1
    cells = np.where(is_long, data[ends - 1] & 127 | data[ends] << 7, data[ends])
    cells = cells.reshape([int(file[side]) for side in ("Height", "Length", "Width")])
    states = sorted(file["Palette"], key=lambda state: int(file["Palette"][state]))
    is_block = np.array([state != "minecraft:air" for state in states])[cells]
    layer = len(cells) - 1 - is_block[::-1].argmax(axis=0)
    tops = np.array([quarters(state) for state in states])[np.take_along_axis(cells, layer[None], 0)[0]]
    heights = (layer[:, :, None, None] + tops) * is_block.any(axis=0)[:, :, None, None]
    halves = heights.transpose(0, 2, 1, 3).reshape(2 * len(layer), -1)
    return np.asarray(halves.repeat(FINE // 2, axis=0).repeat(FINE // 2, axis=1), dtype=float)


def true_heights(triangles: Floats, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The height of the highest face over each column, and its pitch in degrees."""
    heights, pitches = np.zeros(shape), np.zeros(shape)
    for corners in triangles:
        normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
        if abs(normal[1]) < 1e-9:
            continue
        flat = corners[:, [2, 0]] * FINE
        low, high = np.clip(flat.min(axis=0), 0, shape).astype(int), np.clip(flat.max(axis=0) + 1, 0, shape).astype(int)
        window = np.s_[low[0] : high[0], low[1] : high[1]]
        columns = np.moveaxis(np.mgrid[window] + 0.5, 0, -1)
        weights = (columns - flat[0]) @ np.linalg.inv(flat[1:] - flat[0])
        height = corners[0, 1] + weights @ (corners[1:, 1] - corners[0, 1])
        is_top = (weights.min(axis=-1) >= -1e-9) & (weights.sum(axis=-1) <= 1 + 1e-9) & (height > heights[window])
        heights[window][is_top] = height[is_top]
        pitches[window][is_top] = math.degrees(math.atan2(math.hypot(normal[0], normal[2]), abs(normal[1])))
    return heights, pitches


def placed(path: Path, said: Any) -> Floats:
    """The triangles of an OBJ file, where Lancet says that it put them."""
    corners = np.array([[ring[0], *pair] for [ring] in read_faces(path) for pair in pairwise(ring[1:])])
    if said["model"]["up"] == "z":
        corners = corners[..., [0, 2, 1]] * [1, 1, -1]
    cos, sin = (part(math.radians(said["model"]["turn"])) for part in (math.cos, math.sin))
    corners = corners @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]) * said["model"]["scale"]
    return np.asarray(corners - corners.min(axis=(0, 1)) + said["offset"], dtype=float)


def by_block(fine: NDArray[Any]) -> NDArray[Any]:
    """With the columns of each block on the last two axes."""
    return fine.reshape(len(fine) // FINE, FINE, -1, FINE).transpose(0, 2, 1, 3)


def least_errors(truth: Floats) -> Floats:
    """For each block's columns, the error of the best cube, slab or stairs, even a corner with no neighbour."""
    shapes = ["straight", "outer_left", "inner_left"]
    stairs = [f"_stairs[facing={way},shape={shape}]" for way in FACINGS for shape in shapes]
    forms = [np.kron(quarters(state), np.ones((FINE // 2,) * 2)) for state in ["", "_slab[type=bottom]", *stairs]]
    truth = by_block(truth)
    floor = np.floor(truth.mean(axis=(2, 3), keepdims=True))
    errors = [np.abs(floor + step + form - truth).mean(axis=(2, 3)) for form in forms for step in (-1, 0, 1)]
    return np.asarray(np.min(errors, axis=0), dtype=float)


def roof_errors(lancet: str, model: Path, flags: list[object], folder: Path) -> Floats:
    """In cubic blocks: with all forms, with cubes, and the least possible. Only whole blocks of sloped roof count."""
    errors, least, out = [], [], folder / "roof.schem"
    for forms in ([], ["--cubes"]):
        said = json.loads(run(lancet, "voxelise", model, "--out", out, "--force", "--json", *flags, *forms)[1])
        built = built_heights(out)
        truth, pitches = true_heights(placed(model, said), built.shape)
        is_sloped = by_block((pitches >= SLOPED[0]) & (pitches <= SLOPED[1])).all(axis=(2, 3))
        # A step from one roof to another is a wall.
        is_sloped &= np.ptp(by_block(truth), axis=(2, 3)) < 2.7
        errors.append(by_block(np.abs(built - truth)).mean(axis=(2, 3))[is_sloped].sum())
        least.append(least_errors(truth)[is_sloped].sum())
    return np.array([*errors, least[0]])


def made_roofs(pitch: int) -> Iterator[str]:
    """A gabled, a hipped and a conical roof on walls, each with its eaves on four levels within a block."""
    ring = [(9 + 9 * math.cos(step * math.pi / 24), 9 + 9 * math.sin(step * math.pi / 24)) for step in range(48)]
    oblong = [(0.0, 0.0), (30.0, 0.0), (30.0, 18.0), (0.0, 18.0)]
    for outline, ridge in ((oblong, (0, 30)), (oblong, (9, 21)), (ring, (9, 9))):
        for eaves in (6.0, 6.25, 6.5, 6.75):
            top = eaves + 9 * math.tan(math.radians(pitch))
            lines = []
            for (x, z), (next_x, next_z) in zip(outline, outline[1:] + outline[:1]):
                wall = [(x, 0, z), (next_x, 0, next_z), (next_x, eaves, next_z), (x, eaves, z)]
                slope = [wall[3], wall[2], (ridge[next_x > 15], top, 9), (ridge[x > 15], top, 9)]
                lines += [f"v {a} {b} {c}" for a, b, c in wall + slope]
            faces = [f"f {first} {first + 1} {first + 2} {first + 3}" for first in range(1, len(lines), 4)]
            yield "\n".join([*lines, *faces, ""])


def roofs(lancet: str, models: Path, folder: Path) -> None:
    def show(label: str, errors: Floats) -> Floats:
        print(f"{label:28}{errors[0] / errors[1]:8.2f}{errors[2] / errors[1]:16.2f}")
        return errors

    def made(text: str) -> Floats:
        (folder / "roof.obj").write_text(text)
        return roof_errors(lancet, folder / "roof.obj", ["--scale", 1, "--up", "y", "--turn", 0], folder)

    print(f"{'error as a share of cubes':28}{'Lancet':>8}{'least possible':>16}")
    pitches = [show(f"{pitch}°", np.sum([*map(made, made_roofs(pitch))], axis=0)) for pitch in range(15, 61, 5)]
    show("all made roofs", np.sum(pitches, axis=0))
    real = [
        show(name, roof_errors(lancet, models / f"meshes/{name}.obj", ["--scale", scale], folder))
        for name, scale in REAL_ROOFS.items()
    ]
    show("all real roofs", np.sum(real, axis=0))


def speed(lancet: str, models: Path, folder: Path) -> None:
    print(f"{'seconds, and times ours':28}{'Lancet':>8}{'nucleation':>16}{'its calls alone':>16}{'by a shape':>16}")
    out = folder / "timed.schem"
    for model in (models / "meshes" / name for name in TIMED):
        longest = max(json.loads(run(lancet, "inspect", model, "--json")[1])["extent"])
        for size in (128, 256):
            rounds = []
            # In turns, as a shared machine's speed drifts.
            for _ in range(RUNS):
                out.unlink(missing_ok=True)
                ours = run(lancet, "voxelise", model, "--scale", size / longest, "--turn", 0, "--out", out)[0]
                process, calls = run(sys.executable, "-c", NUCLEATION, "model", model, size, out)
                by_shape = run(sys.executable, "-c", NUCLEATION, "shape", model, size, out)[1]
                rounds.append([ours, process, float(calls), float(by_shape)])
            ours, *theirs = map(statistics.median, zip(*rounds))
            print(f"{model.stem:23}{size:5}{ours:8.3f}" + "".join(f"{own:10.3f} {own / ours:4.1f}×" for own in theirs))


def refusals(lancet: str, models: Path, folder: Path) -> None:
    glb, laz = ((models / name).read_bytes() for name in ("meshes/pisa_tower.glb", "points/munich_4903339.laz"))
    vertices = b"".join(b"v %d.25 %d.5 1.125\n" % divmod(index, 1000) for index in range(1000)) * 2500
    faces = b"".join(b"f %d %d %d\n" % (index, index + 1, index + 1000) for index in range(10**6, 10**6 + 1000)) * 5000
    files: dict[str, Callable[[], list[bytes]]] = {
        "cut.glb": lambda: [glb[:-1000]],
        "cut.laz": lambda: [laz[:-1000]],
        "four-billion-facets.stl": lambda: [bytes(80), struct.pack("<I", 4 * 10**9), bytes(5000)],
        "cut-after-5M-faces.obj": lambda: [vertices, faces, b"f 1 2"],
        "nan-after-5M-faces.obj": lambda: [vertices, faces, b"v 0 nan 0\n"],
        "index-after-5M-faces.obj": lambda: [vertices, faces, b"f 1 2 99999999\n"],
        "51M-faces.obj": lambda: [vertices[:180].rsplit(b"\n", 1)[0], b"\n", *[b"f 1 2 3\n" * 10**6] * 51],
        "deep.gltf": lambda: [b'{"asset":{"version":"2.0"},"nodes":[{"extensions":{"a":' + b"[" * 10**6],
    }
    for name, parts in files.items():
        with (folder / name).open("wb") as file:
            file.writelines(parts())
        command = ["prlimit", f"--as={4 << 30}", lancet, "voxelise", name, "--height", "64", "--out", "no.schem"]
        start = time.perf_counter()
        ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        print(f"{time.perf_counter() - start:5.2f} s  {ended.stderr.splitlines()[-1]}")
        assert ended.returncode == 1 and not (folder / "no.schem").exists(), name
        (folder / name).unlink()


def main() -> None:
    lancet, models, *wanted = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for part in (roofs, speed, refusals):
            if not wanted or part.__name__ in wanted:
                part(str(Path(lancet).resolve()), Path(models), Path(folder))


if __name__ == "__main__":
    main()
