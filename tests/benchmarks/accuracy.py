#!/usr/bin/env python3
"""Print slipfit's errors on recordings with known truth, and on spoiled copies of them.

Each NAME.mp4 needs NAME.toml beside it, and NAME.truth.json and NAME.truth.csv there or in the
folder given by --truth. Errors are taken from release to detachment; of several launches, each
column shows the worst. Spoiled copies need the ffmpeg program.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

# ffmpeg's filter, and x264's constant rate factor.
SPOILS: dict[str, tuple[str, int]] = {
    "mirrored": ("hflip", 14),
    "upside-down": ("hflip,vflip", 14),
    "on-its-side": ("transpose=1", 14),
    "tilted": ("rotate=8*PI/180:fillcolor=gray", 14),
    "smaller": ("scale=trunc(iw*0.3)*2:-2", 14),
    "larger": ("scale=iw*1.5:-2", 14),
    "darker": ("colorchannelmixer=rr=0.35:gg=0.35:bb=0.35", 14),
    "blurred": ("gblur=sigma=1", 14),
    "tinted": ("colorchannelmixer=rr=0.7:bb=1.2", 14),
    "grey": ("hue=s=0", 14),
    "recompressed": ("null", 28),
    "occluded": ("drawbox=iw*0.5:0:iw*0.03:ih:0x806050:fill", 14),
}


class Errors(NamedTuple):
    xi_rms_mm: float
    xi_per_u: float  # The RMS of each position's error over its stated uncertainty.
    unseen_frames: int
    release_frames: float
    detach_frames: float
    mu: float
    mu_per_u: float


COLUMNS = {
    "xi, mm RMS": ".3f",
    "xi / u": ".1f",
    "Empty frames": "d",
    "LED 1, frames": "+.2f",
    "LED 2, frames": "+.2f",
    "mu": "+.5f",
    "mu / u": "+.1f",
}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def rms(values: list[float]) -> float:
    return math.sqrt(statistics.fmean(value * value for value in values))


def launch_errors(
    launch: dict[str, Any], table: Path, truth: dict[str, float], true_xi_mm: list[float]
) -> Errors:
    frames = range(math.ceil(truth["release_frame"]), math.ceil(truth["detach_frame"]))
    rows = read_rows(table)
    scale_u = float(rows[0]["scale_u"])
    misses_mm: list[float] = []
    us_mm: list[float] = []
    for row in rows:
        frame = int(row["frame"])
        if row["xi_mm"] and frame in frames:
            travel_mm = true_xi_mm[frame] - true_xi_mm[frames.start - 1]
            misses_mm.append(float(row["xi_mm"]) - true_xi_mm[frame])
            us_mm.append(math.hypot(float(row["sigma_mm"]), scale_u * travel_mm))
    release, detach = (
        math.nan if launch[key] is None else launch[key] - truth[key]
        for key in ("release_frame", "detach_frame")
    )
    mu = launch["parameters"]["mu"]
    return Errors(
        rms(misses_mm),
        rms([miss / u for miss, u in zip(misses_mm, us_mm)]),
        len(frames) - len(misses_mm),
        release,
        detach,
        mu["value"] - truth["mu"],
        (mu["value"] - truth["mu"]) / mu["u"],
    )


def measure(program: Path, video: Path, rig: Path, truth_stem: Path, folder: Path) -> Errors:
    """Raises RuntimeError if slipfit refuses the video or miscounts its launches."""
    command = [str(program), "analyze", str(video), "--rig", str(rig), "-o", str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(" ".join(done.stderr.split()))
    found = json.loads((folder / "results.json").read_text())["launches"]
    truths = json.loads(Path(f"{truth_stem}.truth.json").read_text())["launches"]
    if len(found) != len(truths):
        raise RuntimeError(f"{len(found)} launches of {len(truths)}")
    true_xi_mm = [float(row["xi_mm"]) for row in read_rows(Path(f"{truth_stem}.truth.csv"))]
    each = [
        launch_errors(launch, folder / launch["table"], truth, true_xi_mm)
        for launch, truth in zip(found, truths)
    ]
    return Errors(*(max(column, key=abs) for column in zip(*each)))


def spoiled_copy(original: Path, spoil: str, folder: Path) -> Path:
    filters, rate_factor = SPOILS[spoil]
    copy = folder / "spoiled.mp4"
    encoder = f"-c:v libx264 -preset superfast -crf {rate_factor} -pix_fmt yuv420p -threads 1"
    command = ["ffmpeg", "-v", "error", "-i", str(original), "-vf", filters, *encoder.split()]
    subprocess.run([*command, str(copy)], check=True, stdin=subprocess.DEVNULL)
    return copy


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/slipfit"))
    parser.add_argument("--truth", type=Path)
    parser.add_argument("--spoil", nargs="+", choices=[*SPOILS, "all"], default=[])
    arguments = parser.parse_args()
    spoils = list(SPOILS) if "all" in arguments.spoil else arguments.spoil or [""]

    print_row("Recording", *COLUMNS)
    print_row(*["---"] * (1 + len(COLUMNS)))
    xi_mm: list[float] = []
    for original in arguments.videos:
        rig = original.with_suffix(".toml")
        truth_stem = (arguments.truth or original.parent) / original.stem
        for spoil in spoils:
            name = f"{original.stem} {spoil}".strip()
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                video = spoiled_copy(original, spoil, folder) if spoil else original
                try:
                    errors = measure(arguments.program, video, rig, truth_stem, folder / "out")
                except RuntimeError as error:
                    print_row(name, str(error))
                    continue
            xi_mm.append(errors.xi_rms_mm)
            print_row(name, *map(format, errors, COLUMNS.values()))
    if xi_mm:
        print(f"\nxi: median {statistics.median(xi_mm):.3f} mm, worst {max(xi_mm):.3f} mm")
    return 0 if len(xi_mm) == len(arguments.videos) * len(spoils) else 1


if __name__ == "__main__":
    raise SystemExit(main())
