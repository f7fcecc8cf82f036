"""Builds from sentences and from photos, times each search, and draws the results for a blind judge.

    prompts.py LANCET SHARED FOLDER [--seed N] [--only sentences|others|photos] [--count N]

SHARED is the folder of reference files. Its meshes, as fine shells of blocks against a plain sky, stand in for photos.
FOLDER/sentences, FOLDER/others and FOLDER/photos each get shuffled pictures and a TASK.md. FOLDER/key.json says which is
which, and is not for the judge. Every search has the default settings, and only its best building is drawn. The status
is 1 if one fails the independent checker, or lacks something that its sentence names. Times are reported only. Linux only.
"""

import argparse
import json
import random
import resource
import statistics
import sys
import time
from pathlib import Path
from string import ascii_uppercase

from blind_sheets import draw
from buildings import is_sound, printed
from PIL import Image, ImageDraw

# The last six name no template.
SENTENCES = [
    "a small village church of grey stone with a square tower and no spire",
    "a great gothic cathedral with two towers and a green copper roof",
    "a red brick Tudor manor house, three storeys high, with a slate roof",
    "a dark and sinister castle with round towers",
    "an Oxford college in honey-coloured stone around a quadrangle",
    "a white marble chapel, 60 blocks long, with stained glass",
    "a domed reading room like the Radcliffe Camera",
    "a lonely lighthouse on a stormy coast",
    "a cosy thatched cottage",
    "a Flemish town hall with a tall belfry",
    "a sultan's mosque in the desert",
    "a place where a farmer stores hay",
]
# Written before any of them was searched for, to see whether what suits the first twelve suits others.
OTHER_SENTENCES = [
    "a Georgian country house with a columned entrance",
    "a half-timbered coaching inn on a market street",
    "a Buddhist temple in the hills of Kyoto",
    "a row of canal houses in Amsterdam",
    "a museum of antiquities like the Ashmolean",
    "somewhere for monks to live and pray in the mountains",
]
# Each mesh, and the size to voxelise it at.
MESHES = {
    "big_ben.glb": 120,
    "pisa_tower.glb": 90,
    "colosseum.glb": 40,
    "taj_mahal_draco.glb": 80,
    "abspy_church.obj": 80,
    "delft_nieuwe_kerk.obj": 76,
    "delft_courtyard.obj": 40,
    "engel_house.obj": 36,
}
TILE = (480, 360)

SENTENCE_TASK = """Each numbered picture shows one Minecraft building, whole and close up. Each was made from one of these sentences.

{sentences}

Look at every picture. For each, on its own merits, answer:

1. Which sentence was it made from?
2. You are a demanding builder who recreates Oxford colleges. Having asked for that, would you paste this building into
   your world and only touch it up (yes), or throw it away and start again (no)? Give the main reason.

Write VERDICT.md with a table: picture, letter, yes or no, reason.
"""
PHOTO_TASK = """photos.png shows eight lettered buildings. Each numbered picture shows a Minecraft building made from one of them.

Look at every picture. For each, on its own merits, say which of the lettered buildings it was made from, and how sure you are.

Write VERDICT.md with a table: picture, letter, sure or unsure, reason.
"""


class Bench:
    def __init__(self, lancet: Path, shared: Path, folder: Path, seed: int, count: int | None) -> None:
        self.work = folder / "work"
        self.work.mkdir(parents=True, exist_ok=True)
        self.lancet: list[str | Path] = [lancet, "--workspace", self.work, "--json"]
        self.flags = ["--seed", str(seed), *(["--count", str(count)] if count else [])]
        self.shared = shared
        self.folder = folder
        self.seed = seed
        self.seconds: list[float] = []
        self.is_good = True

    def search(self, name: str, *flags: str | Path) -> Path:
        out = self.work / f"{name}.schem"
        start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
        found = printed(*self.lancet, "build", *flags, *self.flags, "--out", out, "--force")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.seconds.append(time.perf_counter() - start)
        processor = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        best = found["buildings"][0]
        is_good = is_sound(printed(sys.executable, self.shared / "bench/check_building.py", out)) and not best["unmet"]
        self.is_good &= bool(is_good)
        times = f"{self.seconds[-1]:5.1f} s, {processor:5.1f} s of processor"
        print(f"{name:22} {times}  {best['description']}{'' if is_good else '  FAILED'}", flush=True)
        return out

    def numbers(self, count: int) -> list[str]:
        return [f"{number:02}" for number in random.Random(self.seed).sample(range(1, count + 1), count)]

    def sentences(self, name: str, sentences: list[str]) -> dict[str, str]:
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        key = dict(zip(self.numbers(len(sentences)), ascii_uppercase, strict=False))
        for (number, letter), sentence in zip(key.items(), sentences, strict=True):
            best = self.search(f"{name}-{letter}", "--prompt", sentence)
            draw(self.lancet, best, self.work).save(folder / f"{number}.png")
        listed = "\n".join(f"- {letter}: {sentence}" for letter, sentence in zip(key.values(), sentences, strict=True))
        (folder / "TASK.md").write_text(SENTENCE_TASK.format(sentences=listed), encoding="utf-8")
        return key

    def photograph(self, mesh: str, height: int) -> Path:
        shell = self.work / f"{Path(mesh).stem}-shell.schem"
        source = self.shared / "models/meshes" / mesh
        printed(*self.lancet, "voxelise", source, "--height", str(height), "--out", shell, "--force")
        camera = ["--views", "1", "--fit", "--azimuth", "325", "--elevation", "14", "--size", "640x480"]
        return Path(printed(*self.lancet, "render", shell, "--out", self.work, "--force", *camera)["files"][0])

    def photos(self) -> dict[str, str]:
        folder = self.folder / "photos"
        folder.mkdir(exist_ok=True)
        key = dict(zip(self.numbers(len(MESHES)), ascii_uppercase, strict=False))
        sheet = Image.new("RGB", (4 * TILE[0], 2 * TILE[1]))
        for place, ((number, letter), (mesh, height)) in enumerate(zip(key.items(), MESHES.items(), strict=True)):
            photo = self.photograph(mesh, height)
            corner = (place % 4 * TILE[0], place // 4 * TILE[1])
            with Image.open(photo) as picture:
                sheet.paste(picture.resize(TILE), corner)
            ImageDraw.Draw(sheet).text((corner[0] + 8, corner[1] + 4), letter, fill="black", font_size=36)
            self.search(Path(mesh).stem, "--image", photo, "--picture", folder / f"{number}.png")
        sheet.save(folder / "photos.png")
        (folder / "TASK.md").write_text(PHOTO_TASK, encoding="utf-8")
        return key


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lancet", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--only", choices=["sentences", "others", "photos"])
    parser.add_argument("--count", type=int, help="buildings for each search to keep, which does not change its best")
    arguments = parser.parse_args()

    folder = arguments.folder.resolve()
    bench = Bench(arguments.lancet.resolve(), arguments.shared.resolve(), folder, arguments.seed, arguments.count)
    parts = {
        "sentences": lambda: bench.sentences("sentences", SENTENCES),
        "others": lambda: bench.sentences("others", OTHER_SENTENCES),
        "photos": bench.photos,
    }
    key = {name: part() for name, part in parts.items() if arguments.only in (None, name)}
    (folder / "key.json").write_text(json.dumps(key, indent=1), encoding="utf-8")
    print(f"median {statistics.median(bench.seconds):.1f} s, longest {max(bench.seconds):.1f} s")
    sys.exit(not bench.is_good)


if __name__ == "__main__":
    main()
