"""Draws buildings for a blind judge: Lancet's and real ones, shuffled, each whole and close up.

    blind_sheets.py LANCET FOLDER [--seed N] [--count N] [--real BUILD...]

Templates and the Gothic styles are taken in turn, with the seeds from --seed on, and none is left out. FOLDER/pictures gets one
numbered picture for each building. FOLDER/key.json says which is which, and is not for the judge.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from buildings import printed
from PIL import Image

STYLES = ["early-english", "decorated", "perpendicular", "tudor", "oxford"]
WHOLE, CLOSE = (640, 720), (860, 720)
# The distance of the close view, for each block of the height or of half the front, whichever is more.
NEARNESS = 1.25
# Of a taller building, the close view shows only a part.
TALLEST = 44


def draw(lancet: list[str | Path], build: Path, work: Path) -> Image.Image:
    width, height, length = printed(*lancet, "inspect", build)["size"]
    distance = NEARNESS * max(min(height, TALLEST), width / 2, 24)
    target = f"{round(0.4 * width)},{round(0.4 * height)},{round(0.8 * length)}"
    cameras = {
        WHOLE: ["--fit", "--azimuth", "325", "--elevation", "20"],
        CLOSE: ["--azimuth", "345", "--elevation", "8", "--distance", str(distance), "--target", target],
    }
    sheet = Image.new("RGB", (WHOLE[0] + CLOSE[0], WHOLE[1]))
    for left, (size, camera) in zip((0, WHOLE[0]), cameras.items(), strict=True):
        flags = ["--out", str(work), "--force", "--views", "1", "--size", f"{size[0]}x{size[1]}", *camera]
        with Image.open(printed(*lancet, "render", build, *flags)["files"][0]) as view:
            sheet.paste(view, (left, 0))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lancet", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--count", type=int, default=24)
    parser.add_argument("--real", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        lancet: list[str | Path] = [arguments.lancet.resolve(), "--workspace", work, "--json"]
        templates = [template["name"] for template in printed(*lancet, "styles")["templates"]]
        builds = [path.resolve() for path in arguments.real]
        for index in range(arguments.count):
            template, style = templates[index % len(templates)], STYLES[index % len(STYLES)]
            seed = str(arguments.seed + index)
            builds.append(work / f"{template}-{style}-{seed}.schem")
            printed(*lancet, "build", template, "--style", style, "--seed", seed, "--out", builds[-1])
        random.Random(arguments.seed).shuffle(builds)

        (arguments.folder / "pictures").mkdir(parents=True, exist_ok=True)
        for number, build in enumerate(builds, 1):
            draw(lancet, build, work).save(arguments.folder / "pictures" / f"{number:02}.png")
        key = {f"{number:02}": build.stem for number, build in enumerate(builds, 1)}
        (arguments.folder / "key.json").write_text(json.dumps(key, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
