"""Checks whole buildings with the independent checker, and times a chapel and a cathedral as whole processes.

    buildings.py LANCET CHECKER [--only WORD] [--keep FOLDER]

CHECKER is bench/check_building.py among the reference files. It measures every template in every style, and every shape of
shapes.py. The status is 1 if any misses a target. Times are the median of five runs, and are reported only. Linux only.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shapes import SHAPES

LEAST_FIT, LEAST_ENCLOSED, RUNS = 0.95, 0.5, 5
TIMED = [["chapel"], ["cathedral", "--length", "150"]]

# A child's peak memory starts from its parent's, so a small process starts it.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print([time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024])
sys.exit(status != 0)
"""


def printed(*command: str | Path) -> Any:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))}\n{done.stderr}")
    return json.loads(done.stdout)


class Bench:
    def __init__(self, lancet: Path, checker: Path, folder: Path, only: str) -> None:
        self.lancet: list[str | Path] = [lancet, "--workspace", folder, "--json"]
        self.checker: list[str | Path] = [sys.executable, checker]
        self.folder = folder
        self.only = only

    def templates(self) -> Iterator[tuple[str, dict[str, float]]]:
        listed = printed(*self.lancet, "styles")
        for template in listed["templates"]:
            for style in listed["styles"]:
                if self.only in (name := f"template-{template['name']}-{style['name']}"):
                    out = self.folder / f"{name}.schem"
                    printed(*self.lancet, "build", template["name"], "--style", style["name"], "--out", out, "--force")
                    yield name, printed(*self.checker, out)

    def shapes(self) -> Iterator[tuple[str, dict[str, float]]]:
        for name, make in SHAPES.items():
            if self.only in (name := f"shape-{name}"):
                shape, massing, out = make(), self.folder / f"{name}.schem", self.folder / f"{name}-built.schem"
                shape.write(massing)
                built = printed(*self.lancet, "build", massing, *shape.flags, "--out", out, "--force")
                fitted = printed(*self.checker, out, "--massing", massing, "--offset=" + ",".join(map(str, built["offset"])))
                # A hollow shape has no core to be enclosed, so that is measured on the building's own outline.
                yield name, fitted | {"enclosed": max(fitted["enclosed"], printed(*self.checker, out)["enclosed"])}

    def time(self, source: list[str]) -> None:
        command = [*self.lancet, "build", *source, "--out", self.folder / "timed.schem", "--force"]
        runs = [printed(sys.executable, "-c", LAUNCHER, *command) for _ in range(RUNS)]
        seconds, busy, megabytes = map(statistics.median, zip(*runs))
        print(f"{' '.join(source):36} {seconds:.2f} s, {busy:.2f} s of processor time, {megabytes:.0f} MB")


def is_sound(figures: dict[str, float]) -> bool:
    return figures["loose"] == 0 and figures["enclosed"] > LEAST_ENCLOSED and figures["doors"] > 0


def passes(name: str, figures: dict[str, float]) -> bool:
    is_good = is_sound(figures) and figures.get("fit", 1) >= LEAST_FIT
    shown = "  ".join(f"{key} {figures[key]:<5g}" for key in ["loose", "enclosed", "doors", "fit", "stray"] if key in figures)
    print(f"{name:36} {shown}{'' if is_good else '  MISSED'}", flush=True)
    return is_good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lancet", type=Path)
    parser.add_argument("checker", type=Path)
    parser.add_argument("--only", default="", help="those whose names hold this, such as shape, tudor or timed")
    parser.add_argument("--keep", type=Path, help="a folder for the schematics")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(given.lancet.resolve(), given.checker, given.keep or Path(scratch), given.only)
        bench.folder.mkdir(parents=True, exist_ok=True)
        results = [passes(*measured) for group in (bench.templates(), bench.shapes()) for measured in group]
        for source in TIMED if given.only in "timed" else []:
            bench.time(source)
    print(f"{sum(results)} of {len(results)} meet the targets")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
