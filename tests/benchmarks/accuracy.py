#!/usr/bin/env python3
"""Print slipfit's errors on recordings with known truth, and on spoiled copies of them.

Each NAME.mp4 needs NAME.toml, NAME.truth.json and NAME.truth.csv beside it. Errors are taken from
release to detachment. Spoiled copies need the ffmpeg program.
"""

import argparse
import csv
import json
import math
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# ffmpeg's filter, and x264's constant rate factor.
SPOILS: dict[str, tuple[str, int]] = {
    "mirrored": ("hflip", 14),
    "upside-down": ("hflip,vflip", 14),
    "on-its-side": ("transpose=1", 14),
    "tilted": ("rotate=8*PI/180:fillcolor=gray", 14),
    "smaller": ("scale=trunc(iw*0.3)*2:-2", 14),
    "larger": ("scale=iw*1.5:-2", 14),
    "darker": ("colorchannelmixer=rr=0.35:gg=0.35:bb=0.35", 14),
    "blurred": ("gblur=sigma=1.5", 14),
    "tinted": ("colorchannelmixer=rr=0.7:bb=1.2", 14),
    "grey": ("hue=s=0", 14),
    "recompressed": ("null", 28),
    "occluded": ("drawbox=iw*0.5:0:iw*0.03:ih:0x806050:fill", 14),
}


@dataclass
class Errors:
    xi_rms_mm: float
    mu: float
    seen_share: float
    noise_per_sigma: float  # The scatter about a straight line, over the stated sigmas.
    scale: float  # Relative.


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(line for line in file if not line.startswith("#")))


def rms(values: list[float]) -> float:
    return math.sqrt(statistics.fmean(value * value for value in values))


def launch_errors(table: Path, true_xi_mm: list[float], frames: range, mu_error: float) -> Errors:
    rows = [row for row in read_rows(table) if row["xi_mm"] and int(row["frame"]) in frames]
    travel = [true_xi_mm[int(row["frame"])] - true_xi_mm[frames.start - 1] for row in rows]
    misses = [float(row["xi_mm"]) - true_xi_mm[int(row["frame"])] for row in rows]
    slope, offset = statistics.linear_regression(travel, misses)
    noise = [
        (miss - slope * gone - offset) / float(row["sigma_mm"])
        for row, gone, miss in zip(rows, travel, misses)
    ]
    return Errors(rms(misses), mu_error, len(rows) / len(frames), rms(noise), slope)


def measure(program: Path, video: Path, original: Path, folder: Path) -> list[Errors]:
    """Raises RuntimeError if slipfit refuses the video or miscounts its launches."""
    rig = original.with_suffix(".toml")
    command = [str(program), "analyze", str(video), "--rig", str(rig), "-o", str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(" ".join(done.stderr.split()))
    found = json.loads((folder / "results.json").read_text())["launches"]
    truths = json.loads(original.with_suffix(".truth.json").read_text())["launches"]
    if len(found) != len(truths):
        raise RuntimeError(f"{len(found)} launches of {len(truths)}")
    true_xi_mm = [float(row["xi_mm"]) for row in read_rows(original.with_suffix(".truth.csv"))]
    return [
        launch_errors(
            folder / launch["table"],
            true_xi_mm,
            range(math.ceil(truth["release_frame"]), math.ceil(truth["detach_frame"])),
            launch["parameters"]["mu"]["value"] - truth["mu"],
        )
        for launch, truth in zip(found, truths)
    ]


def spoiled_copy(original: Path, spoil: str, folder: Path) -> Path:
    filters, rate_factor = SPOILS[spoil]
    copy = folder / "spoiled.mp4"
    encoder = f"-c:v libx264 -preset superfast -crf {rate_factor} -pix_fmt yuv420p".split()
    command = ["ffmpeg", "-v", "error", "-i", str(original), "-vf", filters, *encoder, str(copy)]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
    return copy


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/slipfit"))
    parser.add_argument("--spoil", nargs="+", choices=[*SPOILS, "all"], default=[])
    arguments = parser.parse_args()
    spoils = list(SPOILS) if "all" in arguments.spoil else arguments.spoil

    print("| Recording | xi, mm RMS | Error in mu | Seen | Scale error | Noise / sigma |")
    print("|---|---|---|---|---|---|")
    table: list[Errors] = []
    refusals = 0
    for original in arguments.videos:
        for spoil in spoils or [""]:
            name = f"{original.stem} {spoil}".strip()
            with tempfile.TemporaryDirectory() as scratch:
                video = spoiled_copy(original, spoil, Path(scratch)) if spoil else original
                try:
                    launches = measure(arguments.program, video, original, Path(scratch) / "out")
                except RuntimeError as error:
                    print(f"| {name} | {error} |", flush=True)
                    refusals += 1
                    continue
            worst = max(launches, key=lambda errors: errors.xi_rms_mm)
            table.append(worst)
            print(
                f"| {name} | {worst.xi_rms_mm:.3f} | {worst.mu:+.5f} | {worst.seen_share:.0%} "
                f"| {worst.scale:+.3%} | {worst.noise_per_sigma:.1f} |",
                flush=True,
            )
    if table:
        xi_mm = [errors.xi_rms_mm for errors in table]
        print(f"\nxi: median {statistics.median(xi_mm):.3f} mm, worst {max(xi_mm):.3f} mm")
    return 1 if refusals else 0


if __name__ == "__main__":
    raise SystemExit(main())
