"""Measures buildings in learned styles against their examples, and draws sheets for a blind judge.

    likeness.py LANCET SHARED [--only WORD] [--keep FOLDER] [--judge FOLDER] [--sheet FILE]

SHARED is the folder of reference files. Each example is built on each plan, and measured by the independent checker.
Lancet's own chapel is rebuilt on its plan, and learning and building are timed. The status is 1 if a result is not
weather-tight, or a median is under its floor. Times are reported only. Linux only.

--judge writes FOLDER/pictures, where each result stands beside six lettered examples, with the judge's task, and
FOLDER/key.json, which is not for the judge. --sheet writes the picture for the docs, from Lancet's own buildings.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from buildings import LAUNCHER, is_sound, printed
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

EXAMPLES = [
    "gdmc2022-mightycode/houses/advanced/advancedhouse1",
    "gdmc2022-mightycode/houses/medium/mediumhouse1",
    "gdmc2022-mightycode/houses/medium/mediumhouse3",
    "gdmc2022-mightycode/houses/basic/basichouse1",
    "gdmc2022-mightycode/representatives/townhall/advancedtownhall",
    "gdmc2022-mightycode/representatives/barrack/advancedbarrack",
    "gdmc2022-mightycode/functionals/lumberjackhut/advancedlumberjackhut",
    "gdmc2022-mightycode/functionals/workshop/advancedworkshop",
    "goety-2/blighted_shack/house",
    "goety-2/dark_manor/dark_manor",
    "illager-expansion/illager_fort",
    "illager-expansion/sorcerer_hut",
    "illager-expansion/illusioner_tower/illusioner_tower-1",
    "soulslike-weaponry/cathedral_of_resurrection",
]
# The method was not developed on these, though they are by the same builders as eight of those.
OTHERS = [
    "gdmc2022-mightycode/houses/advanced/advancedhouse2",
    "gdmc2022-mightycode/houses/advanced/advancedhouse3",
    "gdmc2022-mightycode/houses/medium/mediumhouse2",
    "gdmc2022-mightycode/representatives/townhall/basictownhall",
    "gdmc2022-mightycode/representatives/townhall/mediumtownhall",
    "gdmc2022-mightycode/representatives/barrack/mediumbarrack",
    "gdmc2022-mightycode/functionals/shop/advancedshop",
    "gdmc2022-mightycode/functionals/weaverhouse/advancedweaverhouse",
    "gdmc2022-mightycode/functionals/workshop/mediumworkshop",
]
# Lancet's own stand in for large Gothic churches. They are left out of the medians.
CHURCHES = {"own-chapel": ["chapel", "--length", "100"], "own-cathedral": ["cathedral"], "own-college": ["quad"]}
PLANS = {name: str(Path(__file__).parent / "plans" / f"{name}.toml") for name in ["ell", "manor", "court"]}
TARGETS = {"familiar": 0.75, "materials": 0.85, "window_ratio": 0.7}
# Where a target is not reached, a median may not fall far below what is.
FLOORS = {"familiar": 0.54, "materials": 0.76}
SHOWN = [("chapel", "perpendicular"), ("church", "early-english"), ("house", "tudor"), ("castle", "early-english")]
LEAST_AGREEMENT, RUNS, CHOICES = 0.9, 3, "ABCDEF"
WHOLE = ["--fit", "--azimuth", "325", "--elevation", "20"]

TASK = """The top of each numbered picture shows one Minecraft building, whole and close up. It was made on a new plan, in the style of
one of the six lettered buildings under it.

Look at every picture. For each, on its own merits, answer:

1. Which of the six is it in the style of?
2. You are the builder of that one, and wanted a new building in your style. Would you paste this into your world and only
   touch it up (yes), or throw it away and start again (no)? Give the main reason.

Write VERDICT.md with a table: picture, letter, yes or no, reason.
"""


@dataclass
class Result:
    example: Path
    plan: str
    file: Path
    figures: dict[str, float]


class Bench:
    def __init__(self, lancet: Path, shared: Path, folder: Path) -> None:
        self.lancet: list[str | Path] = [lancet, "--workspace", folder, "--json"]
        self.shared = shared
        self.folder = folder
        sys.path.append(str(shared / "bench"))
        self.checker: Any = import_module("check_building")

    def build(self, name: str, *flags: str | Path) -> tuple[Path, list[int]]:
        out = self.folder / f"{name}.schem"
        return out, printed(*self.lancet, "build", *flags, "--out", out, "--force")["offset"]

    def converted(self, names: list[str], only: str) -> list[Path]:
        files = {name: self.folder / f"{Path(name).name}.schem" for name in names if only in Path(name).name}
        for name, file in files.items():
            printed(*self.lancet, "convert", self.shared / "builds" / f"{name}.nbt", file, "--force")
        return list(files.values())

    def examples(self, only: str) -> list[Path]:
        own = [self.build(name, *flags)[0] for name, flags in CHURCHES.items() if only in name]
        return self.converted(EXAMPLES, only) + own

    def result(self, example: Path, plan: str) -> Result:
        file, _ = self.build(f"{example.stem}-on-{plan}", PLANS[plan], "--like", example)
        figures = self.checker.measure(self.checker.read(file), self.checker.read(example))
        if figures["example_windows"] > 0:
            figures["window_ratio"] = figures["windows"] / figures["example_windows"]
        shown = "  ".join(f"{key} {figures[key]:<5.2f}" for key in [*TARGETS, "enclosed"] if key in figures)
        print(f"{file.stem:40} {shown}{'' if is_sound(figures) else '  NOT TIGHT'}", flush=True)
        return Result(example, plan, file, figures)

    def chapel_agreement(self, seed: int) -> float:
        """The share of the two buildings' outside cells that hold the same block, more than a block away from glass."""
        first = self.build("chapel", "chapel", "--seed", str(seed))
        second = self.build("chapel-again", "chapel", "--seed", str(seed), "--like", first[0])
        corner = np.maximum(first[1], second[1])
        builds = [(self.checker.read(file), corner - offset) for file, offset in (first, second)]
        size = np.max([np.add(cells.shape, shift) for (cells, _), shift in builds], 0)
        shapes, names = [], []
        for build, shift in builds:
            margins = list(zip(shift, size - shift - build[0].shape, strict=True))
            shapes.append(np.pad(self.checker.table(build, self.checker.shape), margins))
            names.append(np.pad(self.checker.table(build, lambda name, _: name), margins, constant_values="air"))
        tracery = ndimage.binary_dilation(np.char.find(names[0], "glass") >= 0, self.checker.CUBE)
        outside = (self.checker.skin(shapes[0] > 0) | self.checker.skin(shapes[1] > 0)) & ~tracery
        return float(((shapes[0] == shapes[1]) & (names[0] == names[1]))[outside].mean())

    def time(self) -> None:
        for length in ["50", "100"]:
            example, _ = self.build("timed", "chapel", "--length", length)
            out = self.folder / "timed-quad.schem"
            command = [*self.lancet, "build", "quad", "--like", example, "--out", out, "--force"]
            runs = [printed(sys.executable, "-c", LAUNCHER, *command) for _ in range(RUNS)]
            seconds, busy, megabytes = map(statistics.median, zip(*runs, strict=True))
            print(f"a quad like a chapel {length} long: {seconds:.2f} s, {busy:.2f} s of processor time, {megabytes:.0f} MB")

    def picture(self, file: Path, size: tuple[int, int], camera: list[str]) -> Image.Image:
        flags = ["--out", str(self.folder / "views"), "--force", "--views", "1", "--size", f"{size[0]}x{size[1]}"]
        with Image.open(printed(*self.lancet, "render", file, *flags, *camera)["files"][0]) as view:
            return view.convert("RGB")

    def close_up(self, file: Path, size: tuple[int, int]) -> Image.Image:
        width, height, length = printed(*self.lancet, "inspect", file)["size"]
        target = f"{round(0.35 * width)},{min(round(0.4 * height), 9)},{round(0.65 * length)}"
        return self.picture(file, size, ["--azimuth", "340", "--elevation", "8", "--distance", "34", "--target", target])

    def judge_sheets(self, results: list[Result], folder: Path) -> None:
        examples = {file: self.picture(file, (400, 330), WHOLE) for file in dict.fromkeys(own.example for own in results)}
        chance, key = random.Random(0), {}
        (folder / "pictures").mkdir(parents=True, exist_ok=True)
        for number, result in enumerate(chance.sample(results, len(results)), 1):
            others = chance.sample([file for file in examples if file != result.example], len(CHOICES) - 1)
            choices = chance.sample([result.example, *others], len(CHOICES))
            sheet = Image.new("RGB", (1200, 1130))
            sheet.paste(self.picture(result.file, (600, 470), WHOLE), (0, 0))
            sheet.paste(self.close_up(result.file, (600, 470)), (600, 0))
            for index, (letter, file) in enumerate(zip(CHOICES, choices, strict=True)):
                left, top = 400 * (index % 3), 470 + 330 * (index // 3)
                sheet.paste(examples[file], (left, top))
                ImageDraw.Draw(sheet).text((left + 10, top + 6), letter, "black", ImageFont.load_default(32))
            ImageDraw.Draw(sheet).line([(0, 470), (1200, 470)], "black", 4)
            sheet.save(folder / "pictures" / f"{number:02}.png")
            answer = CHOICES[choices.index(result.example)]
            key[f"{number:02}"] = {"answer": answer, "example": result.example.stem, "plan": result.plan}
        (folder / "pictures" / "TASK.md").write_text(TASK, encoding="utf-8")
        (folder / "key.json").write_text(json.dumps(key, indent=1), encoding="utf-8")

    def sheet(self, out: Path) -> None:
        """Each of Lancet's own buildings, followed by three in the style that is learned from it."""
        width, height, sources = 400, 280, ["quad", PLANS["court"], PLANS["manor"]]
        sheet = Image.new("RGB", (width * (len(sources) + 1), height * len(SHOWN)))
        for row, (template, style) in enumerate(SHOWN):
            example, _ = self.build("shown", template, "--style", style)
            likes = (self.build(f"shown-{index}", source, "--like", example)[0] for index, source in enumerate(sources))
            for column, file in enumerate([example, *likes]):
                sheet.paste(self.picture(file, (width, height), WHOLE), (column * width, row * height))
        sheet.save(out, quality=85)


def meets(name: str, values: list[float], target: float) -> bool:
    median = statistics.median(values) if values else target
    print(f"{name}: median {median:.2f} of {len(values)}, for a target of {target}{'' if median >= target else '  MISSED'}")
    return median >= FLOORS.get(name, target)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lancet", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", default="", help="the examples whose names hold this")
    parser.add_argument("--keep", type=Path, help="a folder for the schematics")
    parser.add_argument("--judge", type=Path)
    parser.add_argument("--sheet", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.lancet.resolve(), given.shared, given.keep or Path(scratch))
        bench.folder.mkdir(parents=True, exist_ok=True)
        results = [bench.result(example, plan) for example in bench.examples(given.only) for plan in PLANS]
        real = [result.figures for result in results if result.example.stem not in CHURCHES]
        met = [meets(key, [own[key] for own in real if key in own], target) for key, target in TARGETS.items()]
        met.append(all(is_sound(result.figures) for result in results))
        others = [bench.result(example, plan) for example in bench.converted(OTHERS, given.only) for plan in PLANS]
        for key in ["familiar", "materials"] if others else []:
            print(f"{key} of the other builds: median {statistics.median(own.figures[key] for own in others):.2f}")
        if given.judge:
            bench.judge_sheets([result for result in results if result.example.stem not in CHURCHES], given.judge)
        if given.sheet:
            bench.sheet(given.sheet)
        if given.only in "own-chapel":
            agreements = [bench.chapel_agreement(seed) for seed in range(5)]
            print("the chapels of seeds 0 to 4, rebuilt:", *(f"{share:.2f}" for share in agreements))
            met.append(meets("outside blocks that agree", agreements, LEAST_AGREEMENT))
            bench.time()
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
