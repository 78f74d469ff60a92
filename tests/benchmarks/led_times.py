#!/usr/bin/env python3
"""Print the errors of the release and detachment times, on recordings with known truth.

Each NAME.mp4 needs NAME.toml and NAME.truth.json beside it.
"""

import argparse
import json
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

CONTACTS = ("release_frame", "detach_frame")


def errors_of(program: Path, video: Path) -> list[float]:
    """In frames, for both contacts of each launch."""
    truths = json.loads(video.with_suffix(".truth.json").read_text())["launches"]
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "analyze", video, "--rig", video.with_suffix(".toml"), "-o", folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        found = json.loads((Path(folder) / "results.json").read_text())["launches"]
    if len(found) != len(truths) or any(row[key] is None for row in found for key in CONTACTS):
        raise SystemExit(f"{video}: a launch or an LED was not found")
    return [row[key] - truth[key] for row, truth in zip(found, truths) for key in CONTACTS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/slipfit"))
    arguments = parser.parse_args()
    errors: list[float] = []
    for video in arguments.videos:
        own = errors_of(arguments.program, video)
        print(video.stem, *(f"{error:+.2f}" for error in own), flush=True)
        errors += own
    rms = math.sqrt(statistics.fmean(error**2 for error in errors))
    print(
        f"{len(errors)} switches: mean {statistics.fmean(errors):+.2f}, RMS {rms:.2f}, "
        f"worst {max(map(abs, errors)):.2f} frames"
    )


if __name__ == "__main__":
    main()
