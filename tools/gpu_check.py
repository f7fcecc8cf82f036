"""Checks Lancet on this host's GPU: agreement with the CPU, speed beside PyTorch's, a training and a short dream.

`tools/gpu-check` packs this with the binary. It needs PyTorch and no network. A check that fails does not stop the
others, and all of them end within the time that is given.
"""

import argparse
import importlib.metadata
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The baseline's guide gets random weights of the same shape, as `lancet bench --random-weights` gives Lancet's.
OFFLINE_BASELINE = """
import runpy, sys
from transformers import SiglipVisionConfig, SiglipVisionModel
SiglipVisionModel.from_pretrained = lambda name: SiglipVisionModel(SiglipVisionConfig())
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""
# No one command may take more than this share of the time.
LONGEST_COMMAND = 0.3


class CheckFailed(Exception):
    pass


@dataclass
class Host:
    kit: Path
    out: Path
    device: str
    guide: str
    seconds: float
    deadline: float

    def run(self, command: Sequence[str | Path]) -> str:
        torch = importlib.util.find_spec("torch")
        assert torch and torch.origin
        libraries = [str(Path(torch.origin).with_name("lib")), *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
        environment = os.environ | {"LD_LIBRARY_PATH": ":".join(filter(None, libraries)), "RUST_BACKTRACE": "1"}
        limit = min(self.deadline - time.monotonic(), LONGEST_COMMAND * self.seconds)
        try:
            ended = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=limit, check=False)
        except subprocess.TimeoutExpired as late:
            raise CheckFailed("it ran out of time") from late
        if ended.returncode:
            raise CheckFailed(f"status {ended.returncode}\n{ended.stdout}{ended.stderr[-3000:]}")
        return ended.stdout

    def lancet(self, *arguments: str | Path) -> str:
        return self.run([self.kit / "lancet", "--workspace", self.kit / "workspace", "--device", self.device, *arguments])

    @property
    def is_gpu(self) -> bool:
        return self.device != "torch"

    def steps(self, on_gpu: int) -> str:
        """A rehearsal takes a tenth as many."""
        return str(on_gpu if self.is_gpu else on_gpu // 10)


def agreement(host: Host) -> None:
    print(host.lancet("doctor", "--agreement"), end="")


def training(host: Host) -> None:
    picture: list[str | Path] = ["--picture", host.out / "samples.png"]
    print(host.lancet("train", "--steps", host.steps(300)), end="")
    print(host.lancet("sample", "--raw", "--count", "4", "--out", host.kit / "samples", *picture), end="")


def dream(host: Host) -> None:
    build = host.out / "castle.schem"
    options = ["--guide", host.guide, "--steps", host.steps(60)]
    print(host.lancet("dream", "a medieval castle", *options, "--out", build), end="")
    print(host.lancet("render", build, "--views", "1", "--out", host.out), end="")


def benchmark(host: Host) -> None:
    def show(name: str, step: dict[str, Any], baseline: dict[str, Any] | None) -> None:
        ratio = f"{baseline['step_s'] / step['step_s']:7.1f}x" if baseline else ""
        print(f"{name:38}{step['guide_s']:8.4f}{step['render_s']:9.4f}{step['step_s']:9.4f}{ratio}")

    script = host.kit / "paper_step.py"
    has_baseline = script.exists() and importlib.util.find_spec("transformers")
    if not has_baseline:
        print("There is no baseline: it needs transformers here, and the reference files where this was packed.")
    print(f"{'seconds':38}{'guide':>8}{'the rest':>9}{'step':>9}")
    # A rehearsal takes the smallest alone.
    for size, views in [(32, 1), (32, 4), (100, 1)][: 3 if host.is_gpu else 1]:
        shape = ["--size", str(size), "--views", str(views), "--repeats", "5" if host.is_gpu else "1"]
        name, baseline = f"size {size}, views {views}", None
        if has_baseline:
            where = ["--device", host.device if host.is_gpu else "cpu", "--threads", str(os.cpu_count())]
            baseline = json.loads(host.run([sys.executable, "-c", OFFLINE_BASELINE, script, *shape, *where]))
            show(f"{name}, PyTorch", baseline, baseline)
        # Half precision is very slow on most CPUs.
        for variant in ["", "--exact", "--preset paper"] if host.is_gpu else ["--exact"]:
            step = host.lancet("--json", "bench", "--random-weights", "--tensors", *shape, *variant.split())
            show(f"{name} {variant}", json.loads(step), baseline)


def passes(check: Callable[[Host], None], host: Host) -> bool:
    print(f"\n## {check.__name__}", flush=True)
    start = time.monotonic()
    try:
        check(host)
    except CheckFailed as fault:
        print(f"FAILED: {fault}")
        return False
    print(f"Passed in {time.monotonic() - start:.0f} s")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", help="cuda, cuda:N, or torch to rehearse on the CPU")
    parser.add_argument("--guide", help="a folder or a name on the hub [default: a tiny one with random weights]")
    parser.add_argument("--out", type=Path, help="a new or empty folder for the pictures [default: a temporary one]")
    parser.add_argument("--seconds", type=float, default=570, help="the time for all of it")
    options = parser.parse_args()
    out = options.out or Path(tempfile.mkdtemp(prefix="gpu-check-"))
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(sys.argv[0]) as packed:
        kit = Path(folder)
        packed.extractall(kit)
        (kit / "lancet").chmod(0o755)
        (kit / "workspace").mkdir()
        built_for = (kit / "torch-version").read_text().strip()
        here = importlib.metadata.version("torch").partition("+")[0]
        if here != built_for:
            sys.exit(f"This was built for PyTorch {built_for}. Pack it again with: TORCH_VERSION={here} tools/gpu-check")
        guide = options.guide or str(kit / "tiny-siglip")
        host = Host(kit, out, options.device, guide, options.seconds, time.monotonic() + options.seconds)
        print(f"PyTorch {here}, on {host.device}. The pictures go to {out}")
        results = [passes(check, host) for check in (agreement, training, dream, benchmark)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
