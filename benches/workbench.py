"""Times the workbench in a pseudo-terminal of 120 by 36, as a whole process. Linux only.

    workbench.py LANCET [--build]

With --build it times only the Build screen.

A frame has arrived when the terminal is told to end its synchronised update. Each start is timed five times.
"""

import fcntl
import json
import os
import pty
import random
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from windows import write_windows

LANCET = str(Path(sys.argv[1]).resolve())
FRAME_END = b"\x1b[?2026l"
# What xterm answers when it has sixels, in cells of 10 by 20 pixels.
SIXEL_ANSWER = b"\x1b[?62;4c\x1b[6;20;10t\x1b[0n"
IDLE_SECONDS = 20
PICTURE_BYTES = 2000


class Workbench:
    def __init__(self, folder, graphics="blocks"):
        self.terminal, inside = pty.openpty()
        fcntl.ioctl(inside, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
        environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANCET_GRAPHICS": graphics}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [LANCET], cwd=folder, env=environment, stdin=inside, stdout=inside, stderr=inside, start_new_session=True
        )
        os.close(inside)
        if graphics != "blocks":
            self.read_until(b"\x1b[5n")
            os.write(self.terminal, SIXEL_ANSWER)
        self.read_until(FRAME_END)
        self.first_frame = time.perf_counter() - self.started

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def read_until(self, *marks):
        """Each in turn."""
        seen, deadline = b"", time.monotonic() + 20
        for mark in marks:
            while mark not in seen:
                assert time.monotonic() < deadline and select.select([self.terminal], [], [], 20)[0], f"no {mark} in {seen[-2000:]}"
                seen += os.read(self.terminal, 1 << 20)
            seen = seen.partition(mark)[2]

    def settle(self, quiet=0.03):
        while select.select([self.terminal], [], [], quiet)[0]:
            os.read(self.terminal, 1 << 20)

    def frames(self, mark):
        """Those that come until `mark` has been shown and all is quiet, each with the moment of its end."""
        frames, seen = [], b""
        while select.select([self.terminal], [], [], 0.3 if any(mark in frame for _, frame in frames) else 20)[0]:
            *whole, seen = (seen + os.read(self.terminal, 1 << 20)).split(FRAME_END)
            frames += [(time.perf_counter(), frame) for frame in whole]
        return frames

    def press(self, key, *marks):
        """Seconds to the frame. The marks tell it from one that a run caused, or one that says `working`."""
        self.settle()
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        self.read_until(*marks, FRAME_END)
        return time.perf_counter() - start

    def cpu_seconds(self):
        tasks = Path(f"/proc/{self.process.pid}/task")
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks.iterdir()) / 1e9


def lancet(folder, *arguments):
    return json.loads(subprocess.run([LANCET, "--json", *arguments], cwd=folder, capture_output=True, check=True).stdout)


def show(label, seconds):
    ordered = sorted(1000 * each for each in seconds)
    median, high = statistics.median(ordered), ordered[int(0.95 * len(ordered))]
    print(f"  {label:44}median {median:6.1f}   95% {high:6.1f}   worst {ordered[-1]:6.1f} ms   of {len(ordered)}")


def starts(label, folder, before=lambda: None):
    def once():
        before()
        with Workbench(folder) as bench:
            return bench.first_frame

    show(label, [once() for _ in range(5)])


def keys(folder):
    """While a run trains on every core."""
    run = subprocess.Popen([LANCET, "train", "--dataset", "starter", "--steps", "1000000"], cwd=folder, stderr=subprocess.DEVNULL)
    try:
        while not any(each["state"] == "running" and each["step"] for each in lancet(folder, "runs")["runs"]):
            time.sleep(0.2)
        rng = random.Random(0)
        for graphics in ["sixel", "blocks"]:
            with Workbench(folder, graphics) as bench:
                bench.press("1")
                time.sleep(1)
                show(f"moving in the gallery, in {graphics}", [bench.press(rng.choice("jjjklh\x06")) for _ in range(200)])
        with Workbench(folder) as bench:
            bench.press("1")
            time.sleep(1)
            show("typing a filter", [bench.press(key) for _ in range(5) for key in "/lights:2 style:none sort:-height\x15\r"])
            bench.press("2")
            show("changing the scale of live curves", [bench.press("L", mark) for _ in range(50) for mark in [b"log", b"linear"]])
            show("changing the screen", [bench.press(key, mark) for _ in range(50) for key, mark in [("1", b"dataset"), ("2", b"scale")]])
            for key in "1L\t":
                bench.press(key)
            show("labelling, with the write to disk", [bench.press(rng.choice("12345"), b"Labelled") for _ in range(60)])
    finally:
        run.kill()
        run.wait()


def building(folder):
    """A key on the Build screen, and the chapel that it asks for."""
    with Workbench(folder) as bench:
        os.write(bench.terminal, b"5")
        bench.read_until(b"zoom")
        bench.settle(2)
        to_key, to_draft, to_result = [], [], []
        changes = "rerarr" * 5
        for key in changes:
            bench.settle()
            start = time.perf_counter()
            os.write(bench.terminal, key.encode())
            bench.read_until("building…".encode(), FRAME_END)
            to_key.append(time.perf_counter() - start)
            frames = bench.frames(b"zoom")
            # A frame that changes the picture is far longer than one that changes a caption. With none, the last counts.
            to_draft.append(next((moment for moment, frame in frames if len(frame) > PICTURE_BYTES), frames[-1][0]) - start)
            to_result.append(frames[-1][0] - start)
        show("a key on the Build screen", to_key)
        show("from that key to the new chapel's picture", to_draft)
        show("and to that with the model's tracery", to_result)
        show("the same for another stone", [seconds for key, seconds in zip(changes, to_result) if key == "a"])


def idle(folder):
    with Workbench(folder) as bench:
        bench.settle(2)
        before = bench.cpu_seconds()
        assert not select.select([bench.terminal], [], [], IDLE_SECONDS)[0], "it drew while idle"
        print(f"  {'idle':44}{100 * (bench.cpu_seconds() - before) / IDLE_SECONDS:.3f}% of a core over {IDLE_SECONDS} s")


def long_run(folder):
    run = Path(folder, lancet(folder, "train", "--preset", "post", "--steps", "30")["runs"][0]["folder"])
    rng = random.Random(0)
    with open(run / "events.jsonl", "w") as events:
        for step in range(1, 1_000_001):
            losses = {"commitment": round(rng.random(), 8), "reconstruction": round(rng.random() + 1000 / (step + 300), 7)}
            print(json.dumps({"event": "step", "step": step, "seconds": round(step / 97, 4), "losses": losses}, separators=",:"), file=events)

    def once():
        with Workbench(folder) as bench:
            os.write(bench.terminal, b"2")
            bench.read_until(b"reconstruction", FRAME_END)
            return time.perf_counter() - bench.started

    show("from the start to a million events' curves", [once() for _ in range(5)])
    shutil.rmtree(run)


if "--build" in sys.argv[2:]:
    with tempfile.TemporaryDirectory() as name:
        building(Path(name))
    sys.exit()

for count in [0, 10_000]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"The starter set and {count} more windows")
        if count:
            write_windows(folder, count)
            lancet(folder, "list", "--dataset", "starter")
            starts("first frame, with nothing cached", folder, lambda: shutil.rmtree(folder / "models", ignore_errors=True))
        else:
            starts("first frame, in an empty folder", folder, lambda: [shutil.rmtree(inside) for inside in folder.iterdir()])
        # A file is not cached until it has lain still for a while.
        time.sleep(3)
        lancet(folder, "list")
        starts("first frame", folder)
        keys(folder)
        building(folder)
        idle(folder)
        if not count:
            long_run(folder)
