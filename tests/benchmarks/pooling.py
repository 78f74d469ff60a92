#!/usr/bin/env python3
"""Print the CPU time and memory that pooling many simulated ladder tables takes."""

import argparse
import csv
import random
import resource
import subprocess
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/slipfit"))
    parser.add_argument("--tables", type=int, default=1000)
    arguments = parser.parse_args()
    noise = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([arguments.program, "simulate", "ladder", "--set", "mu=0.2", "--fps", "240",
                        "-o", folder / "model"], check=True, stdout=subprocess.DEVNULL)
        with open(folder / "model/motion.csv", encoding="utf-8") as file:
            motion = list(csv.DictReader(file))
        (folder / "tables").mkdir()
        for number in range(arguments.tables):
            rows = "".join(f"{row['t']},{1e3 * float(row['xi']) + noise.gauss(0, 0.05):.3f}\n"
                           for row in motion[:-1])
            (folder / f"tables/{number}.csv").write_text("time_s,xi_mm\n" + rows)
        done = subprocess.run([arguments.program, "analyze", folder / "tables", "-o", folder / "out"],
                              check=True, capture_output=True, text=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(done.stdout.splitlines()[0])
    print(f"{arguments.tables} tables of {len(motion) - 1} rows: "
          f"{used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MiB")


if __name__ == "__main__":
    main()
