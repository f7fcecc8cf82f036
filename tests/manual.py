"""Runs every `lancet` line in the manual's shell examples: manual.py LANCET SHARED [PAGE]...

Each page gets a new home folder, with stand-ins for the files that the examples name, and its lines run in order.
Runs are cut to a few steps, with a tiny guide. A line that needs a GPU is left to `tools/gpu-check`.
"""

import io
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any

import nbtlib

CHECKOUT = Path(__file__).resolve().parent.parent
LANCET, SHARED = (Path(argument).resolve() for argument in sys.argv[1:3])
GUIDE = str(CHECKOUT / "tests/fixtures/tiny-siglip")
# What a page takes its reader to have done.
EARLIER = {"curating.md": ["import", "chapel.schem", "--find", "--dataset", "chapel", "--builder", "Ada L"]}
# It stands for `lancet` alone, which the README opens to review what was found.
REVIEW = ["accept", "--where", "reviewed=false"]
Point = tuple[int, int, int]


def lancet(home: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "HF_HUB_OFFLINE": "1"}
    return subprocess.run([LANCET, *arguments], cwd=home, env=environment, capture_output=True, text=True, check=False)


def section(y: int, blocks: dict[int, Any]) -> Any:
    """A chunk's cube of 16, from its blocks by their index."""
    palette = [nbtlib.Compound(Name=nbtlib.String("minecraft:air"))]
    palette += {block.snbt(): block for block in blocks.values()}.values()
    bits = max(4, (len(palette) - 1).bit_length())
    longs = [0] * -(-4096 // (64 // bits))
    for cell, block in blocks.items():
        longs[cell // (64 // bits)] |= palette.index(block) << cell % (64 // bits) * bits
    data = nbtlib.LongArray([value - (value >> 63 << 64) for value in longs])
    return nbtlib.Compound(Y=nbtlib.Byte(y), block_states=nbtlib.Compound(palette=nbtlib.List(palette), data=data))


def write_world(folder: Path, structure: Path, corners: list[Point]) -> None:
    """A world that holds nothing but a copy of the structure at each corner."""
    source = nbtlib.load(structure)
    chunks: dict[tuple[int, int], dict[int, dict[int, Any]]] = defaultdict(lambda: defaultdict(dict))
    for corner in corners:
        for block in source["blocks"]:
            x, y, z = (start + int(offset) for start, offset in zip(corner, block["pos"]))
            chunks[x >> 4, z >> 4][y >> 4][y % 16 << 8 | z % 16 << 4 | x % 16] = source["palette"][block["state"]]
    regions: dict[str, bytearray] = defaultdict(lambda: bytearray(8192))
    for (x, z), sections in chunks.items():
        chunk = nbtlib.File({"DataVersion": source["DataVersion"], "xPos": nbtlib.Int(x), "zPos": nbtlib.Int(z)})
        chunk["sections"] = nbtlib.List([section(y, blocks) for y, blocks in sections.items()])
        chunk.write(stored := io.BytesIO())
        packed, region = zlib.compress(stored.getvalue()), regions[f"r.{x >> 5}.{z >> 5}.mca"]
        sectors = (len(packed) + 5) // 4096 + 1
        struct.pack_into(">I", region, 4 * (x % 32 + z % 32 * 32), len(region) // 4096 << 8 | sectors)
        region += (struct.pack(">IB", len(packed) + 1, 2) + packed).ljust(sectors * 4096, b"\0")
    (folder / "region").mkdir(parents=True)
    for name, region in regions.items():
        (folder / "region" / name).write_bytes(region)
    nbtlib.File({"Data": nbtlib.Compound(DataVersion=source["DataVersion"])}).save(folder / "level.dat", gzipped=True)


def furnish(home: Path) -> None:
    for line in [
        "build chapel --length 45 --out chapel.schem --picture photo.jpg",
        "build hall --length 45 --out hall.schem",
        "build tower --out my-tower.schem",
        "build house --out house.nbt",
        "plan hall --out shape.schem",
        "convert shape.schem outline.schem --box 0,0,0,30,0,12",
        "dream castle --out castle.schem --size 8 --steps 2 --guide " + shlex.quote(GUIDE),
    ]:
        lancet(home, *shlex.split(line)).check_returncode()
    shutil.rmtree(home / "models")
    write_world(home / "saves/Oxford", home / "house.nbt", [(125, 62, -38), (-210, 63, 88)])
    game = home / ".minecraft"
    for world in ["Oxford", "Flatland"]:
        shutil.copytree(home / "saves/Oxford", game / "saves" / world)
    instance = home / "curseforge/minecraft/Instances/Oxford"
    (instance / "mods").mkdir(parents=True)
    (instance / "mods/worldedit-mod-7.3.10.jar").touch()
    (game / "launcher_profiles.json").write_text('{"profiles": {}}')
    (instance / "minecraftinstance.json").write_text('{"name": "Oxford", "gameVersion": "1.21.4"}')
    (game / "config/worldedit/schematics").mkdir(parents=True)
    for source, names in {
        home / "chapel.schem": ["my-chapel.schem", ".minecraft/config/worldedit/schematics/chapel.schem"],
        home / "shape.schem": ["my-shape.schem"],
        home / "photo.jpg": ["mill.jpg"],
        SHARED / "formats/files/pymclevel/house.schematic": ["old.schematic", "chapel.schematic"],
        SHARED / "models/osm/oxford.osm": ["map.osm"],
        SHARED / "models/meshes/delft_nieuwe_kerk.obj": ["nieuwe-kerk.obj"],
        SHARED / "models/meshes/pisa_tower.glb": ["statue.glb"],
    }.items():
        for name in names:
            shutil.copy(source, home / name)
    (home / "prompts.txt").write_text("a windmill\na teapot\n")
    corners = ["0 0 0", "20 0 0", "0 20 0", "0 0 20"]
    faces = ["".join(f"vertex {corner}\n" for corner in corners if corner != left_out) for left_out in corners]
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{face}endloop\nendfacet\n" for face in faces)
    (home / "dome.stl").write_text(f"solid dome\n{facets}endsolid dome\n")


def examples(page: Path) -> list[list[str]]:
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)).replace("\\\n", "")
    lines = [shlex.split(line, comments=True) for line in blocks.splitlines()]
    return [words[1:] or REVIEW for words in lines if words[:1] == ["lancet"] and "cuda" not in words]


def shortened(words: list[str], home: Path) -> list[str]:
    words = [GUIDE if word.startswith("openai/") else word for word in words]
    words = [str(home) + word[1:] if word.startswith("~/") else word for word in words]
    is_guided = words[0] == "dream" or (words[0] == "build" and {"--prompt", "--image"} & set(words))
    words += ["--steps", "3"] if (is_guided or words[0] == "train") and "--steps" not in words else []
    return words + (["--guide", GUIDE] if is_guided and "--guide" not in words else [])


def failures(page: Path, furnished: Path) -> int:
    lines, failed = examples(page), 0
    written = [words[words.index("--out") + 1] for words in lines if "--out" in words]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(shutil.copytree(furnished, folder, dirs_exist_ok=True))
        # A stand-in makes way for a file that the page itself writes.
        for name in written:
            if (home / name).is_file():
                (home / name).unlink()
        if page.name in EARLIER:
            lancet(home, *EARLIER[page.name]).check_returncode()
        for words in lines:
            ended = lancet(home, *shortened(words, home))
            if ended.returncode:
                failed += 1
                print(f"{page.name}: lancet {shlex.join(words)}\n    {ended.stderr.strip()}", flush=True)
    print(f"{page.name}: {len(lines) - failed} of {len(lines)} ran", flush=True)
    return failed


def main() -> int:
    pages = [Path(name) for name in sys.argv[3:]] or [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
    with tempfile.TemporaryDirectory() as folder:
        furnish(Path(folder))
        return min(1, sum(failures(page, Path(folder)) for page in pages if examples(page)))


if __name__ == "__main__":
    sys.exit(main())
