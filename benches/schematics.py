"""Times `lancet inspect` as a whole process, with its peak memory, under a 4 GiB address-space cap.

    schematics.py LANCET [LARGE.schem]

It reads made-up files of growing size and hostile ones, and then LARGE.schem beside nucleation, whose time is
that of its loading call alone, in a new process. Each figure is the median of at least five runs. Linux only.
"""

import gzip
import json
import random
import statistics
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LANCET, *LARGE = sys.argv[1:]
RUNS = 5
SHORT, INT, BYTES, STRING, LIST, COMPOUND = 2, 3, 7, 8, 9, 10

# A child's peak memory starts from its parent's, so a small process starts it.
LAUNCHER = """
import os, resource, sys, time
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], {}, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024, os.waitstatus_to_exitcode(status))
"""
NUCLEATION = """
import nucleation, sys, time
data = open(sys.argv[1], "rb").read()
start = time.perf_counter()
loaded = nucleation.Schematic.from_schematic(data)
print(time.perf_counter() - start)
"""


def python(script, *arguments):
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, check=True).stdout


def launch(path):
    """Seconds, peak bytes and exit status."""
    return list(map(float, python(LAUNCHER, LANCET, "inspect", path).split()))


def inspect(label, path, cells=None, status=0):
    runs = [launch(path) for _ in range(RUNS)]
    assert all(run[2] == status for run in runs), f"{label}: {runs}"
    seconds, memory, _ = map(statistics.median, zip(*runs))
    print(f"{label:44}{seconds:7.3f} s{memory / 1e6:7.0f} MB" + (f"{memory / cells:6.1f} bytes a cell" if cells else ""))


def text(string):
    return struct.pack(">H", len(string)) + string.encode()


def tag(kind, name, payload):
    return bytes([kind]) + text(name) + payload


def ints(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


def listed(kind, payloads):
    return bytes([kind]) + ints(len(payloads)) + b"".join(payloads)


def save(path, *parts):
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.writelines([tag(COMPOUND, "", b""), *parts, b"\0"])
    return path


def sponge_head(side, length):
    palette = b"".join(tag(INT, f"mod:block_{number}", ints(number)) for number in range(100)) + b"\0"
    sides = b"".join(tag(SHORT, name, struct.pack(">h", side)) for name in ["Width", "Height", "Length"])
    return tag(INT, "Version", ints(2)) + sides + tag(COMPOUND, "Palette", palette) + tag(BYTES, "BlockData", ints(length))


with tempfile.TemporaryDirectory() as folder:
    file, rng = Path(folder) / "a.schem", random.Random(0)
    for side in [100, 216, 464, 512]:
        # No cell is air, and no row is of one block.
        rows = [bytes(rng.choices(range(100), k=side)) for _ in range(8)]
        save(file, sponge_head(side, side**3), *(b"".join(rng.choices(rows, k=side)) for _ in range(side)))
        inspect(f"Sponge, {side}³ full", file, side**3)
    subprocess.run([LANCET, "convert", file, file.with_suffix(".litematic")], capture_output=True, check=True)
    inspect("Litematica, 512³ full", file.with_suffix(".litematic"), 512**3)

    blocks = [tag(LIST, "pos", listed(INT, [ints(rng.randrange(4000)) for _ in "xyz"])) + tag(INT, "state", ints(0)) + b"\0"
              for _ in range(10_000)]
    save(file, tag(LIST, "size", listed(INT, [ints(4000)] * 3)), tag(LIST, "blocks", listed(COMPOUND, blocks)),
         tag(LIST, "palette", listed(COMPOUND, [tag(STRING, "Name", text("stone")) + b"\0"])))
    inspect("structure, 10,000 blocks in 4000³", file)

    zeros = [bytes(1 << 24)]
    for label, parts in {
        "an array of 2 GiB": [sponge_head(1, (1 << 31) - 1), *zeros * 8],
        "an array of 512 MiB for one cell": [sponge_head(1, 1 << 29), *zeros * 32],
        "2 GiB in small arrays": [tag(LIST, "a", bytes([BYTES]) + ints(128)), *[ints(1 << 24), *zeros] * 128],
        "67 million empty compounds": [tag(LIST, "a", bytes([COMPOUND]) + ints((1 << 26) - 1)), *zeros * 4],
    }.items():
        inspect(f"refusing {label}", save(file, *parts), status=1)

for path in LARGE:
    size = json.loads(subprocess.run([LANCET, "inspect", "--json", path], capture_output=True, check=True).stdout)["size"]
    inspect(Path(path).name, path, size[0] * size[1] * size[2])
    # In turns, as a shared machine's speed drifts.
    pairs = [(launch(path)[0], float(python(NUCLEATION, path))) for _ in range(3 * RUNS)]
    ours, theirs = (statistics.median(seconds) for seconds in zip(*pairs))
    print(f"{'the same in nucleation':44}{theirs:7.3f} s, which is {theirs / ours:.1f} times our {ours:.3f} s beside it")
