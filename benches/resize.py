"""Resizes real buildings and Lancet's own, and measures the results with an independent checker.

Usage: resize.py LANCET SHARED [FOLDER]. The results are kept in FOLDER, if one is given.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

LANCET = Path(sys.argv[1]).resolve()
SHARED = Path(sys.argv[2]).resolve()
REAL = [
    "advancedhouse1",
    "advancedhouse2",
    "advancedhouse3",
    "mediumhouse1",
    "mediumhouse2",
    "advancedtownhall",
    "mediumtownhall",
    "mediumbarrack",
    "dark_manor",
    "illager_fort",
]
TEMPLATES = ["hall", "house"]
CHANGES = ["+12,+0,+0", "+0,+6,+0", "+6,+0,+8", "-2,+0,-2"]


def run(*arguments: str | Path) -> Any:
    return json.loads(subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=False).stdout)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(file: Path, example: Path) -> Any:
    checked = run(sys.executable, SHARED / "bench/check_building.py", file, "--example", example)
    return checked | run(LANCET, "--json", "inspect", file)


def main(folder: Path) -> None:
    lancet: list[str | Path] = [LANCET, "--json", "--workspace", folder]
    pairs, seconds, refused = [], [], 0
    for name in REAL + TEMPLATES:
        original = folder / f"{name}.schem"
        if name in TEMPLATES:
            run(*lancet, "build", name, "--out", original, "--force")
        else:
            run(*lancet, "convert", next((SHARED / "builds").rglob(f"{name}.nbt")), original, "--force")
        before = measure(original, original)
        for change in CHANGES:
            out = folder / f"{name}_{change}.schem"
            start = cpu_seconds()
            result = run(*lancet, "resize", original, "--size", change, "--out", out, "--force")
            seconds.append(cpu_seconds() - start)
            if "error" in result:
                refused += 1
                print(f"{name:18}{change:11}{result['error'].split(': ', 1)[1]}")
                continue
            after = measure(out, original)
            pairs.append((before, after))
            keys = ["familiar", "materials", "enclosed", "loose"]
            print(f"{name:18}{change:11}" + "  ".join(f"{key} {before[key]} > {after[key]}" for key in keys))

    print(f"{len(pairs)} made, {refused} refused; the slowest took {max(seconds):.1f} s of CPU")
    for key in ["familiar", "materials"]:
        print(f"median {key}: {statistics.median(after[key] for _, after in pairs):.2f}")
    tight = [after["enclosed"] >= 0.8 * before["enclosed"] for before, after in pairs if before["enclosed"] > 0.2]
    print(f"of {len(tight)} with a closed original, {sum(tight)} enclose at least 80% of its share")
    print(f"more loose blocks than the original: {sum(after['loose'] > before['loose'] for before, after in pairs)}")
    changed = sum(before[key] != after[key] for before, after in pairs for key in ["block_entities", "entities"])
    print(f"changed counts of block entities or entities: {changed}")
    sys.exit(changed > 0)


with tempfile.TemporaryDirectory() as temporary:
    main(Path(sys.argv[3] if len(sys.argv) > 3 else temporary))
