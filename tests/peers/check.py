"""Has nucleation and litemapy read what Lancet writes, and compares every cell and block entity.

    check.py LANCET SCHEMATIC...

Each schematic is written in all four formats, for an old and a new game version. The readers must agree with each
other about every cell, and with `lancet inspect` about the count of each block and a sample of whole states.
nucleation does not read structure files.
litemapy reads neither Sponge v3, varints of two bytes nor the keys of 26.3.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import litemapy
import nbtlib
import nucleation

LANCET, *SOURCES = sys.argv[1:]
AIR = {f"minecraft:{name}" for name in ["air", "cave_air", "void_air", "structure_void"]}
OUTPUTS = {"v2.schem": [], "v3.schem": ["--sponge", "3"], "a.litematic": [], "a.nbt": []}


def lancet(*arguments):
    return json.loads(subprocess.run([LANCET, "--json", *map(str, arguments)], capture_output=True, check=True).stdout)


def spell(name, properties):
    return name + (f"[{','.join(f'{key}={value}' for key, value in sorted(properties))}]" if properties else "")


def read_with_nucleation(path):
    """The states by position, and the positions of the block entities."""
    schematic = nucleation.Schematic.open(path)
    cells = {(block["x"], block["y"], block["z"]): spell(block["name"], block["properties"])
             for block in json.loads(schematic.get_non_air_blocks_json()) if block["name"] not in AIR}
    return cells, {tuple(entity["position"]) for entity in json.loads(schematic.get_all_block_entities_json())}


def read_with_litemapy(path):
    if path.suffix == ".litematic":
        [region] = litemapy.Schematic.load(str(path)).regions.values()
    else:
        convert = litemapy.Region.from_structure_nbt if path.suffix == ".nbt" else litemapy.Region.from_sponge_nbt
        region, _ = convert(nbtlib.load(path))
    cells = {place: spell(region[place].id, list(region[place].properties()))
             for place in region.block_positions() if region[place].id not in AIR}
    return cells, {tuple(map(int, entity.position)) for entity in region.tile_entities}


def check(source, version, folder):
    readings = {}
    for name, options in OUTPUTS.items():
        path = folder / name
        written = lancet("convert", source, path, "--game-version", version, *options)
        if name != "a.nbt":
            readings["nucleation", name] = read_with_nucleation(path)
        is_plain_sponge = name == "v2.schem" and nbtlib.load(path)["PaletteMax"] <= 128
        if is_plain_sponge or (path.suffix != ".schem" and version != "26.3"):
            readings["litemapy", name] = read_with_litemapy(path)

    cells, entities = readings["nucleation", "v2.schem"]
    for reader, reading in readings.items():
        assert reading == (cells, entities), f"{reader} differs on {source} for {version}"
    sample = random.Random(0).sample(sorted(cells), min(len(cells), 500))
    ours = lancet("inspect", "--stored", folder / "v2.schem", *(f"--at={x},{y},{z}" for x, y, z in sample))
    assert ours["at"] == [cells[place] for place in sample], source
    assert ours["blocks"] == Counter(state.split("[")[0] for state in cells.values()), source
    assert (len(cells), len(entities)) == (lancet("inspect", source)["non_air"], written["block_entities"]), source
    return len(readings)


with tempfile.TemporaryDirectory() as folder:
    count = sum(check(source, version, Path(folder)) for source in SOURCES for version in ["1.16.5", "26.3"])
assert count > 0
print(f"{count} readings of what Lancet made of {len(SOURCES)} files agree")
