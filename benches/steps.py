#!/usr/bin/env python3
"""Time a dream's step beside the PyTorch baseline: steps.py LANCET [OPTIONS OF `lancet bench`]...

Needs torch, transformers and an idle machine. LANCET_SHARED names the folder of reference files.
"""
import json
import os
import subprocess
import sys
from pathlib import Path

ROUNDS = 3
BASELINE = [sys.executable, Path(os.environ["LANCET_SHARED"], "bench/paper_step.py"), "--repeats", "2"]
BENCH = [sys.argv[1], "bench", "--json", *sys.argv[2:]]


def run(command):
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    printed = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return json.loads(printed) | {"gigabytes": usage.ru_maxrss / 1e6}


def show(name, timings, baseline):
    parts = (f"{timings[key]:7.3f} s ({baseline[key] / timings[key]:5.1f}x)" for key in ("guide_s", "render_s", "step_s"))
    print(f"{name:40}", *parts, f"{timings['gigabytes']:4.1f} GB", flush=True)


print(f"{'':40} {'guide':18} {'field and renderer':18} step")
for size, variants in [(32, ["", "--exact", "--preset paper", "--threads 2"]), (100, ["", "--preset paper"])]:
    baseline = run([*BASELINE, "--size", str(size)])
    show(f"PyTorch --size {size}", baseline, baseline)
    for variant in variants:
        options = ["--size", str(size), *variant.split(), *([] if "threads" in variant else ["--threads", "1"])]
        rounds = [run(BENCH + options) for _ in range(ROUNDS if size == 32 else 1)]
        show(" ".join(options), min(rounds, key=lambda timings: timings["step_s"]), baseline)
