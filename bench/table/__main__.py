"""Measures Sconce's speed on Sponza beside Cycles, Embree and Godot, and how a bake's cost grows.

    python3 bench/table [ROW...]

It needs a build with the tests, the public scenes and race tools that SCONCE_DATA names, and a quiet machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import Bench
from rows import ROWS


def main() -> int:
    parser = argparse.ArgumentParser("bench/table", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", metavar="ROW", nargs="*", help=f"any of {', '.join(ROWS)} [all]")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder [build]")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}; the rows are {', '.join(ROWS)}")
    shared = Path(os.environ.get("SCONCE_DATA", "../shared"))
    if not (shared / "cases").is_dir():
        print("skipped: SCONCE_DATA does not name the shared data")
        return 0

    status = 0
    print("| Work | Result | Goal |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.build.resolve(), shared.resolve(), Path(scratch))
        for name in arguments.rows or ROWS:
            try:
                for line in ROWS[name](bench):
                    print(f"| {' | '.join(line)} |", flush=True)
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"| {name} | failed: {error} | |", flush=True)
                status = 1
    return status


sys.exit(main())
