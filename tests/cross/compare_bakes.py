#!/usr/bin/env python3
"""Checks that another build of the command reads, bakes and exports levels as this machine's does.

Usage: compare_bakes.py FOLDER SCONCE OTHER_COMMAND...
SCONCE draws both results. They are left in FOLDER.
"""

import json
import struct
import subprocess
import sys
from array import array
from pathlib import Path

LEVELS = Path(__file__).resolve().parent.parent / "data/scene-v1"
WIDTH, HEIGHT = 160, 100
MOST_DIFFERENCE = 0.01


def run(*words: str | Path) -> bytes:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout


def colours_of(exr: Path) -> list[float]:
    """Sconce's EXRs end with plain rows. Each has 8 bytes of header, and then the planes A, B, G and R."""
    plane = struct.calcsize(f"{WIDTH}f")
    row = 8 + 4 * plane
    rows = exr.read_bytes()[-HEIGHT * row:]
    return [value for y in range(HEIGHT) for value in array("f", rows[y * row + 8 + plane:(y + 1) * row])]


def results_of(command: list[str], sconce: str, level: Path, folder: Path) -> tuple[object, dict[str, list[float]]]:
    """What `info` says of the level, and a picture of each thing that the command makes of it."""
    for target in "desktop", "mobile":
        run(*command, "bake", level, "-o", folder / target, "--target", target, "--atlas", "128", "--samples", "16",
            "--no-cache")
    run(*command, "export", folder / "desktop", "-o", folder / "export.glb")
    pictures = {}
    for name in "desktop", "mobile", "export.glb":
        picture = folder / f"{name}.exr"
        run(sconce, "render", folder / name, "-o", picture, "--size", f"{WIDTH}x{HEIGHT}")
        pictures[name] = colours_of(picture)
    return json.loads(run(*command, "info", level, "--json"), parse_float=lambda text: round(float(text), 3)), pictures


def compare(level: Path, folder: str, sconce: str, *other: str) -> None:
    our_info, ours = results_of([sconce], sconce, level, Path(folder, level.stem, "ours"))
    their_info, theirs = results_of(list(other), sconce, level, Path(folder, level.stem, "theirs"))
    if their_info != our_info:
        sys.exit(f"info gives {their_info}, and not {our_info}")
    for name, picture in ours.items():
        difference = sum(abs(a - b) for a, b in zip(picture, theirs[name], strict=True)) / sum(picture)
        print(f"{level.name}, {name}: the pictures differ by {difference:.3%}")
        if not difference <= MOST_DIFFERENCE:
            sys.exit(f"that is more than {MOST_DIFFERENCE:.0%}")


if __name__ == "__main__":
    for scene in "rooms.json", "every-key.json":
        compare(LEVELS / scene, *sys.argv[1:])
