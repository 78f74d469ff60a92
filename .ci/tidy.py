#!/usr/bin/env python3
"""Runs clang-tidy on every source of a build, on all cores.

usage: tidy.py BUILD_DIR

Most of clang-tidy's time goes into the libraries' headers, so a source that passed is remembered
in the user's cache folder, and checked again only when it, a header that it includes, its command,
the configuration or clang-tidy has changed.
"""
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT: Path = Path(__file__).resolve().parent.parent
PASSED: Path = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "slipfit-tidy"


def output_of(command: list[str], folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def fingerprint(entry: dict[str, str], tool: str) -> str:
    command = shlex.split(entry["command"])
    output = command.index("-o")
    del command[output : output + 2]
    folder = Path(entry["directory"])
    included = shlex.split(output_of([*command, "-M"], folder).replace("\\\n", " "))[1:]
    parts = [tool, entry["command"].replace(str(ROOT), "")]
    parts += [digest_of(folder / name) for name in included]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def passes(entry: dict[str, str], build: str, tool: str) -> bool:
    mark = PASSED / fingerprint(entry, tool)
    if mark.exists():
        return True
    done = subprocess.run(
        ["clang-tidy", "--quiet", "-p", build, entry["file"]], capture_output=True, text=True
    )
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False
    mark.touch()
    return True


def main(build: str) -> int:
    entries: list[dict[str, str]] = json.loads(Path(build, "compile_commands.json").read_text())
    tool = output_of(["clang-tidy", "--version"]) + digest_of(ROOT / ".clang-tidy")
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: passes(entry, build, tool), entries))
    print(f"clang-tidy: {sum(results)} of {len(results)} sources are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
