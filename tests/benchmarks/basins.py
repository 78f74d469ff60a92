#!/usr/bin/env python3
"""Time `slipfit basins` on one core, and check its map against an independent solver's.

The time is the whole command's processor time, its start and its report included, and the least
of several runs. The exit status is 1 if the map differs or a cell takes more than 2 ms.
"""

import argparse
import csv
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "tests/data/model/pendulum_basin.csv"
LIMIT_MS = 2.0
RUNS = 3


def cells_in(path: Path) -> list[tuple[float, float, str, int]]:
    with path.open(newline="") as file:
        return [
            (float(row["phi0"]), float(row["rate0"]), row["class"], int(row["half_turns"]))
            for row in csv.DictReader(file)
        ]


def processor_time_s(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime) - (before.ru_utime + before.ru_stime)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "build/slipfit"))
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "basins", "--threads", "1", "-o", folder]
        least_s = min(processor_time_s(command) for _ in range(RUNS))
        cells = cells_in(Path(folder) / "basins.csv")
    expected = cells_in(REFERENCE)
    alike = sum(cell == other for cell, other in zip(cells, expected))
    cell_ms = 1e3 * least_s / len(cells)
    print(f"{alike} of {len(expected)} cells match; {cell_ms:.2f} ms a cell (limit {LIMIT_MS:g})")
    return 0 if cells == expected and cell_ms <= LIMIT_MS else 1


if __name__ == "__main__":
    sys.exit(main())
