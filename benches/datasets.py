"""Times the dataset commands as whole processes, with 1,000 and 10,000 windows, and then `find`.

    datasets.py LANCET [BUILD]...

Each figure is the median of five runs. `find` reads walls of growing size, then each BUILD.
"""

import json
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from windows import STARTER, changed, write_windows

LANCET, *BUILDS = [str(Path(argument).resolve()) for argument in sys.argv[1:]]
RUNS = 5


def lancet(folder, *arguments):
    """Seconds, and the JSON."""
    start = time.perf_counter()
    printed = subprocess.run([LANCET, "--json", *arguments], cwd=folder, capture_output=True, check=True).stdout
    return time.perf_counter() - start, json.loads(printed)


def measure(label, folder, *arguments, before=lambda: None):
    runs = [(before(), lancet(folder, *arguments))[1] for _ in range(RUNS)]
    print(f"  {label:40}{statistics.median(seconds for seconds, _ in runs):8.3f} s")
    return runs[-1][1]


def datasets(count):
    print(f"{count} windows")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rng = write_windows(folder, count)

        def forget():
            shutil.rmtree(folder / "models", ignore_errors=True)

        def edit():
            (folder / "data/many/window-00000.toml").write_text(changed(STARTER[0], rng))

        assert len(measure("list, with nothing cached", folder, "list", before=forget)["windows"]) == count
        measure("list", folder, "list")
        measure("list, filtered and sorted", folder, "list", "--where", "height>=14", "--sort", "style")
        assert measure("patches, with nothing cached", folder, "patches", before=forget)["cut"] > 0.9 * count
        edit()
        print(f"  {'patches after an edit, the first time':40}{lancet(folder, 'patches')[0]:8.3f} s")
        assert measure("patches after an edit", folder, "patches", before=edit)["cut"] == 1
        assert len(measure("duplicates, with nothing cached", folder, "duplicates", before=forget)["groups"]) > count / 20
        measure("label", folder, "label", "window-00001", "rating=5")
        measure("report", folder, "report")
        measure("similar, with nothing cached", folder, "similar", "window-00001", before=forget)
        measure("similar", folder, "similar", "window-00001")
        measure("suggest", folder, "suggest")


def find(folder, path):
    cells = math.prod(lancet(folder, "inspect", path)[1]["size"])
    return len(measure(f"{Path(path).name[:22]}, {cells} cells", folder, "find", path)["windows"])


datasets(1_000)
datasets(10_000)
print("find")
with tempfile.TemporaryDirectory() as scratch:
    for windows, sections in [(8, 4), (16, 8), (32, 16)]:
        size = f"--windows {windows} --width 5 --height {16 * sections} --sections {sections} --buttress"
        lancet(scratch, "stitch", *size.split(), "--out", f"wall-{windows}.schem")
        assert find(scratch, f"wall-{windows}.schem") == windows * sections
    for build in BUILDS:
        find(scratch, build)
