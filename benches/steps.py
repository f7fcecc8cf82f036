#!/usr/bin/env python3
"""Time a dream's step beside the PyTorch baseline: steps.py LANCET [OPTIONS OF `lancet bench`]...

Needs Linux, torch, transformers and an idle machine. LANCET_SHARED names the folder of reference files.
"""
import json
import os
import subprocess
import sys
from pathlib import Path

ROUNDS = 3
BASELINE = [Path(os.environ["LANCET_SHARED"], "bench/paper_step.py"), "--repeats", "2"]
# Runs the baseline with its guide in bf16, which it has no option for.
IN_BF16 = """
import functools, runpy, sys, torch, transformers
model = transformers.SiglipVisionModel
model.from_pretrained = functools.partial(model.from_pretrained, dtype=torch.bfloat16)
del sys.argv[0]
runpy.run_path(sys.argv[0])
"""
# Without these instructions, bf16 is many times slower than f32.
HAS_BF16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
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
    baseline = run([sys.executable, *BASELINE, "--size", str(size)])
    show(f"PyTorch --size {size}", baseline, baseline)
    if HAS_BF16:
        show("with its guide in bf16", run([sys.executable, "-c", IN_BF16, *BASELINE, "--size", str(size)]), baseline)
    for variant in variants:
        options = ["--size", str(size), *variant.split(), *([] if "threads" in variant else ["--threads", "1"])]
        rounds = [run(BENCH + options) for _ in range(ROUNDS if size == 32 else 1)]
        show(" ".join(options), min(rounds, key=lambda timings: timings["step_s"]), baseline)
