"""Draws windows for a blind judge: raw samples, great windows, samples of tuned models, and the finder's proposals.

    window_sheets.py LANCET SHARED FOLDER [--seed N] [--against LANCET] [--steps N] [--only SET...]

None is left out. FOLDER/pictures gets numbered sheets, and the questions as TASK.md. FOLDER/key.json says what each
number is, and is not for the judge. With --against, another release's raw and great windows are shuffled in.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from buildings import printed
from PIL import Image, ImageDraw

COUNT, PROPOSALS, MOST_TAUGHT = 24, 100, 3
TUNED = ["cathedral_of_resurrection", "dark_manor", "illusioner_tower-1", "labyrinth_entrance", "advancedtownhall", "room_1"]
AZIMUTHS = {"south": 0, "east": 90, "north": 180, "west": 270}
# The columns and rows of a sheet.
GRIDS = {"raw": (6, 2), "great": (3, 2), "tuned": (2, 3), "found": (5, 4)}
TASK = """These are Minecraft windows and arches. Judge each numbered picture by itself, as a builder with a sharp eye who
recreates Oxford colleges. Write VERDICT.md with one line for each, such as `raw 7: yes`, and after a `no` a few words of
reason. End with the commonest faults of each set. Skip a set that has no sheets.

- `raw-*.png` and `great-*.png` are flat elevations, without glass. Is it worth pasting into a Gothic or Tudor building,
  as it is or with a block or two touched up?
- `tuned-*.png` show real windows from a build on the left, and on the right a new one that is meant to be wider. Is the new
  one sound (whole, glazed if they are, with no holes or noise), and would you take it for a window of that same build?
- `found-*.png` show boxes that were cut from builds, each from both sides. Is it a real window or arch (a blind arch counts),
  and not a slice through a room, a roof or furniture?
"""

Tile = tuple[str, Image.Image]


def side_by_side(images: list[Image.Image]) -> Image.Image:
    whole = Image.new("RGB", (sum(image.width for image in images), max(image.height for image in images)))
    for place, image in enumerate(images):
        whole.paste(image, (sum(other.width for other in images[:place]), 0))
    return whole


class Lancet:
    def __init__(self, binary: Path, work: Path) -> None:
        self.binary, self.work = binary.resolve(), Path(tempfile.mkdtemp(dir=work))

    def __call__(self, *arguments: object) -> Any:
        return printed(self.binary, "--workspace", self.work, "--threads", "1", "--json", *map(str, arguments))

    def view(self, file: Path, azimuth: int, size: str, *flags: str) -> Image.Image:
        camera = ["--views", "1", "--fit", "--size", size, "--azimuth", str(azimuth), "--elevation", "8"]
        drawn = self("render", file, "--out", self.work / "views", "--force", *camera, *flags)
        return Image.open(drawn["files"][0]).convert("RGB")

    def proposal(self, build: Path, found: Any, turn: int, size: str) -> Image.Image:
        return self.view(build, (AZIMUTHS[found["facing"]] + turn) % 360, size, "--box", ",".join(map(str, found["box"])))

    def samples(self, widths: range, seed: int) -> Iterator[Tile]:
        for number in range(COUNT):
            width, picture = widths[number % len(widths)], self.work / "sample.png"
            flags = ["--raw", "--count", 1, "--width", width, "--seed", seed + number]
            self("sample", *flags, "--out", self.work / "samples", "--picture", picture, "--force")
            yield f"{self.binary.name} width {width} seed {seed + number}", Image.open(picture).convert("RGB")

    def tuned(self, build: Path, seed: int, steps: int | None) -> Iterator[Tile]:
        """Tunes on the finder's best windows of `build`, and draws some that are 2 wider than any of them."""
        groups = {found["group"]: found for found in reversed(self("find", build)["windows"]) if found["kind"] == "window"}
        taught = [groups[group] for group in sorted(groups)[:MOST_TAUGHT]]
        for found in taught:
            box = ",".join(map(str, found["box"]))
            self("import", build, "--dataset", "own", "--box", box, "--facing", found["facing"], "--label", "split=train")
        width = 2 + max(window["labels"]["width"] for window in self("list", "--dataset", "own")["windows"])
        self("train", "--preset", "tune", "--seed", seed, *(["--steps", steps] if steps else []))
        real = side_by_side([self.proposal(build, found, 15, "150x330") for found in taught])
        flags = ["--raw", "--count", COUNT // len(TUNED), "--width", width, "--seed", seed]
        for file in self("sample", *flags, "--out", self.work / "samples")["files"]:
            new = self.view(Path(file), 15, "280x330")
            yield f"{build.stem} width {width}", side_by_side([real, Image.new("RGB", (12, 1)), new])

    def proposals(self, builds: list[Path], seed: int) -> Iterator[Tile]:
        every = [(build, found) for build in builds for found in self("find", build)["windows"]]
        print(f"{len(every)} proposals in {len(builds)} builds")
        for build, found in random.Random(seed).sample(every, PROPOSALS):
            views = [self.proposal(build, found, turn, "150x220") for turn in (15, 205)]
            yield f"{build.stem} {found['box']}", side_by_side(views)


def write_sheets(name: str, tiles: list[Tile], folder: Path) -> None:
    columns, rows = GRIDS[name]
    width, height = (max(image.size[axis] for _, image in tiles) + 24 for axis in (0, 1))
    for first in range(0, len(tiles), columns * rows):
        sheet = Image.new("RGB", (columns * width, rows * height))
        for place, (_, image) in enumerate(tiles[first : first + columns * rows]):
            left, top = place % columns * width, place // columns * height
            sheet.paste(image, (left, top + 22))
            ImageDraw.Draw(sheet).text((left, top), f"{name} {first + place + 1}", fill="yellow", font_size=18)
        sheet.save(folder / f"{name}-{first // (columns * rows) + 1}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ["lancet", "shared", "folder"]:
        parser.add_argument(name, type=Path)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--only", nargs="+", choices=GRIDS, default=list(GRIDS))
    arguments = parser.parse_args()
    seed, pictures = arguments.seed, arguments.folder / "pictures"
    pictures.mkdir(parents=True, exist_ok=True)
    (pictures / "TASK.md").write_text(TASK, encoding="utf-8")
    builds = sorted((arguments.shared / "builds").resolve().rglob("*.nbt"))
    key: dict[str, object] = {}

    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        releases = [Lancet(binary, work) for binary in [arguments.lancet, arguments.against] if binary]
        taught = [next(build for build in builds if build.stem == name) for name in TUNED]
        sets = {
            "raw": (tile for lancet in releases for tile in lancet.samples(range(5, 10), seed)),
            "great": (tile for lancet in releases for tile in lancet.samples(range(13, 24), seed)),
            "tuned": (tile for own in taught for tile in Lancet(arguments.lancet, work).tuned(own, seed, arguments.steps)),
            "found": releases[0].proposals(builds, seed),
        }
        for name in arguments.only:
            tiles = list(sets[name])
            random.Random(seed).shuffle(tiles)
            write_sheets(name, tiles, pictures)
            key |= {f"{name} {number}": source for number, (source, _) in enumerate(tiles, 1)}
            (arguments.folder / "key.json").write_text(json.dumps(key, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
