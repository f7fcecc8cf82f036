"""Builds from real models, checks the buildings, compares their plans with the surveys, and times large scans.

    models.py LANCET SHARED [--only WORD] [--keep FOLDER] [--judge FOLDER]

SHARED is the folder of reference files. The status is 1 if a building misses a target, but for the overlaps in
KNOWN_MISSES, which are still marked. Times are reported only.

--judge writes a sheet for each building, on which it stands over eight lettered sources. The key goes beside that
folder, and is not for the judge. Linux only.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from runpy import run_path
from string import ascii_uppercase

import numpy as np
from buildings import LAUNCHER, LEAST_FIT, is_sound, printed
from PIL import Image, ImageDraw
from surveys import Face, city_buildings, overlap, read_faces, write_scan

MOST_VOLUMES = 40
SCANNED = ["delft_nieuwe_kerk", "delft_courtyard", "zurich_turret_house"]
TIMED_TRIANGLES = [500_000, 5_000_000]
# docs/method/surveys.md has their overlaps.
KNOWN_MISSES = {"zurich_turret_house", "city-zurich-2", "city-zurich-3", "city-delft-5"}
# Of each city model, the largest buildings are taken.
CITY_BUILDINGS = 5
CHOICES, TILE = 8, (480, 360)


@dataclass
class Case:
    name: str
    source: Path
    flags: list[str] = field(default_factory=list)
    # The survey that the plan's solid is compared with, if there is one.
    truth: list[Face] = field(default_factory=list)
    least_overlap: float = 0.85
    # Whether no other case shows the same building.
    is_judged: bool = True


def box_volume(faces: list[Face]) -> float:
    return float(np.ptp(np.concatenate([face[0] for face in faces]), axis=0).prod())


def cases(models: Path, folder: Path, only: str) -> Iterator[Case]:
    for name in [*SCANNED, "abspy_church"]:
        mesh = models / "meshes" / f"{name}.obj"
        yield Case(name, mesh, ["--scale", "1"] if name in SCANNED else ["--height", "50"], read_faces(mesh))
    yield Case("engel_house", models / "meshes/engel_house.obj", ["--scale", "1"])
    for name, height in [("big_ben", 96), ("pisa_tower", 56), ("colosseum", 48), ("taj_mahal_draco", 73)]:
        yield Case(name, models / "meshes" / f"{name}.glb", ["--height", str(height)])

    kerk = models / "city/delft_nieuwe_kerk.city.json"
    yield Case("city-nieuwe_kerk", kerk, [], read_faces(kerk), is_judged=False)
    for city in [models / "city/zurich_houses.city.json", models / "city/delft_3dbag.city.jsonl"]:
        by_size = sorted(city_buildings(city), key=lambda own: -box_volume(own[1]))
        # These three are among the meshes.
        others = [own for own in by_size if not own[0].endswith(("0000209", "0000033", "d2f9a3cab1bb"))]
        for rank, (name, faces) in enumerate(others[:CITY_BUILDINGS], 1):
            yield Case(f"city-{city.name.split('_')[0]}-{rank}", city, ["--select", name], faces, is_judged=rank <= 2)

    munich = read_faces(models / "city/munich_4903339.gml")
    yield Case("laz-munich", models / "points/munich_4903339.laz", [], munich, 0.8)
    yield Case("map-keble_chapel", models / "osm/oxford.osm", ["--select", "Keble College Chapel"])
    yield Case("map-keble_college", models / "osm/oxford.osm", ["--select", "Keble College"], is_judged=False)
    yield Case("map-helsinki", models / "osm/helsinki_cathedral.osm", ["--select", "Helsinki Cathedral"])
    yield Case("map-lavra", models / "osm/trinity_lavra.osm", ["--select", "relation/6637079"])
    for seed, name in enumerate(SCANNED):
        if only in f"scan-{name}":
            faces, scan = read_faces(models / "meshes" / f"{name}.obj"), folder / f"{name}.ply"
            write_scan(faces, scan, 200_000, seed)
            yield Case(f"scan-{name}", scan, ["--scale", "1"], faces, 0.8, is_judged=False)


class Bench:
    def __init__(self, lancet: Path, shared: Path, folder: Path) -> None:
        self.lancet: list[str | Path] = [lancet, "--workspace", folder, "--json"]
        self.checker = run_path(str(shared / "bench/check_building.py"))
        self.shared = shared
        self.folder = folder

    def passes(self, case: Case) -> bool:
        plan, solid, built = (self.folder / f"{case.name}{end}" for end in (".toml", "-solid.schem", ".schem"))
        planned = printed(*self.lancet, "plan", case.source, *case.flags, "--out", plan, "--force")
        solid_origin = printed(*self.lancet, "plan", plan, "--out", solid, "--force")["offset"]
        origin = printed(*self.lancet, "build", plan, "--out", built, "--force")["offset"]
        massing = self.checker["read"](solid)
        figures = self.checker["measure"](self.checker["read"](built), None, massing, np.subtract(origin, solid_origin))
        figures |= {"volumes": planned["volumes"], "own": round(planned["overlap"], 3)}
        if case.truth:
            transform = np.array(planned["transform"])
            transform[:, 3] += solid_origin
            cells = self.checker["table"](massing, self.checker["shape"]) > 0
            figures["overlap"] = round(overlap(case.truth, transform, cells), 3)

        is_faithful = figures["fit"] >= LEAST_FIT and figures["volumes"] <= MOST_VOLUMES
        miss = f"  MISSED {case.least_overlap}" if figures.get("overlap", 1) < case.least_overlap else ""
        is_good = bool(is_sound(figures) and is_faithful and (not miss or case.name in KNOWN_MISSES))
        keys = ["volumes", "loose", "enclosed", "doors", "windows", "fit", "own", "overlap"]
        shown = "  ".join(f"{key} {figures[key]:<5g}" for key in keys if key in figures)
        print(f"{case.name:25} {shown}{miss}{'' if is_good else '  FAILED'}", flush=True)
        return is_good

    def time(self, count: int) -> None:
        scan = self.folder / "timed.ply"
        triangles = write_scan(read_faces(self.shared / "models/meshes/delft_nieuwe_kerk.obj"), scan, count, 0)
        command = [*self.lancet, "build", scan, "--scale", "1", "--out", self.folder / "timed.schem", "--force"]
        seconds, busy, megabytes = printed(sys.executable, "-c", LAUNCHER, *command)
        print(f"a scan of {triangles:,} triangles: {seconds:.1f} s, {busy:.1f} s of processor time, {megabytes:.0f} MB")

    def picture(self, build: Path, azimuth: int) -> Image.Image:
        camera = ["--fit", "--size", "{}x{}".format(*TILE), "--azimuth", str(azimuth), "--elevation", "28"]
        said = printed(*self.lancet, "render", build, *camera, "--views", "1", "--out", self.folder, "--force")
        with Image.open(said["files"][0]) as picture:
            return picture.convert("RGB")

    def source_picture(self, case: Case) -> Image.Image:
        """As a shell of one stone, so that its colours give nothing away."""
        shell = self.folder / f"{case.name}-source.schem"
        printed(*self.lancet, "voxelise", case.source, *case.flags, "--blocks", "stone", "--out", shell, "--force")
        return self.picture(shell, 325)

    def write_sheets(self, judged: list[Case], folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        sources = {case.name: self.source_picture(case) for case in judged}
        shuffler, key = random.Random(0), {}
        for number, name in enumerate(shuffler.sample(list(sources), len(sources)), 1):
            shown = [name, *shuffler.sample([other for other in sources if other != name], CHOICES - 1)]
            shuffler.shuffle(shown)
            views = [("built", self.picture(self.folder / f"{name}.schem", azimuth)) for azimuth in (325, 145)]
            tiles = [*zip((1, 2), views), *enumerate(zip(ascii_uppercase, (sources[other] for other in shown)), 4)]
            sheet = Image.new("RGB", (4 * TILE[0], 3 * TILE[1]), "white")
            for place, (label, picture) in tiles:
                left, top = place % 4 * TILE[0], place // 4 * TILE[1]
                sheet.paste(picture, (left, top))
                ImageDraw.Draw(sheet).text((left + 8, top + TILE[1] - 40), label, "black", font_size=32)
            sheet.save(folder / f"{number:02}.png")
            key[f"{number:02}.png"] = {"answer": ascii_uppercase[shown.index(name)], "building": name}
        folder.with_name(f"{folder.name}-key.json").write_text(json.dumps(key, indent=1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lancet", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", default="", help="those whose names hold this, such as city, map, scan or timed")
    parser.add_argument("--keep", type=Path, help="a folder for the plans and the schematics")
    parser.add_argument("--judge", type=Path, help="a folder for the sheets")
    given = parser.parse_args()
    if given.judge and given.only:
        parser.error("the sheets need every building, so leave out --only")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.lancet.resolve(), given.shared, given.keep or Path(scratch))
        bench.folder.mkdir(parents=True, exist_ok=True)
        chosen = [case for case in cases(given.shared / "models", bench.folder, given.only) if given.only in case.name]
        results = [bench.passes(case) for case in chosen]
        if given.judge:
            bench.write_sheets([case for case in chosen if case.is_judged], given.judge)
        for count in TIMED_TRIANGLES if given.only in "timed" else []:
            bench.time(count)
    print(f"{sum(results)} of {len(results)} pass the checks")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
