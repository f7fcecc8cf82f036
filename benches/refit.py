"""Times `refit` on a church of at least 50 windows, as a whole process.

    refit.py LANCET

Times are the median of five runs, and are reported only. Linux only.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from buildings import LAUNCHER, RUNS, printed

CHURCH = ["church", "--style", "decorated", "--length", "220"]
LEAST_WINDOWS = 50


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lancet: list[str | Path] = [Path(sys.argv[1]).resolve(), "--workspace", folder, "--json"]
        printed(*lancet, "build", *CHURCH, "--out", folder / "church.schem")
        for flags in [[], ["--vary"]]:
            command = [*lancet, "refit", folder / "church.schem", "--style", "flowing", *flags]
            command += ["--out", folder / "new.schem", "--force"]
            windows = len(printed(*command)["windows"])
            if windows < LEAST_WINDOWS:
                sys.exit(f"only {windows} windows were refitted")
            runs = [printed(sys.executable, "-c", LAUNCHER, *command) for _ in range(RUNS)]
            seconds, busy, megabytes = map(statistics.median, zip(*runs))
            label = " ".join(["refit", *flags])
            print(f"{label:14} {windows} windows, {seconds:.2f} s, {busy:.2f} s of processor time, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
