"""Runs the programs that the table times."""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent.parent
Lines = Iterator[tuple[str, str, str]]  # What was measured, the result, and the goal.


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


@dataclass
class Bake:
    folder: Path
    seconds: float
    megabytes: float
    stage_seconds: dict[str, float]
    coverage: float


def run(*words: object) -> Run:
    """Runs a program to its end. What it prints is kept, and shown only if it fails."""
    start = time.perf_counter()
    command = [str(word) for word in words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        print(output, file=sys.stderr)
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command[0])
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


def numbers(pattern: str, text: str) -> list[float]:
    """What the pattern's one group matches, each time that it does."""
    return [float(found) for found in re.findall(pattern, text)]


@dataclass
class Bench:
    """Where things are."""

    build: Path
    shared: Path
    scratch: Path

    @property
    def sconce(self) -> Path:
        return self.build / "sconce"

    def case(self, name: str) -> Path:
        return self.shared / "cases" / f"{name}.json"

    def corridor(self) -> Path:
        """The scene file of the corridor game's first level, beside its art."""
        folder = self.scratch / "corridor-source"
        if not folder.exists():
            shutil.copytree(ROOT / "examples/corridor/level", folder)
            run(self.build / "examples/corridor/corridor_art", folder)
        return folder / "house.json"

    def tool(self, name: str, *arguments: object) -> str:
        return run(self.shared / "tools" / name, *arguments).output

    def bake(self, scene: Path, name: str, options: str) -> Bake:
        folder = self.scratch / name
        done = run(self.sconce, "bake", scene, "-o", folder, *options.split())
        report = json.loads((folder / "report.json").read_text())
        stages = {stage["name"]: stage["seconds"] for stage in report["stages"]}
        return Bake(folder, done.seconds, done.megabytes, stages, report["pages"][0]["coverage"])

    def error(self, level: Path, case: str) -> float:
        """The percentage by which a level's light differs from Cycles' picture of the case."""
        return self.error_from(level, self.case(case).with_suffix(".exr"))

    def error_from(self, level: Path, reference: Path) -> float:
        return numbers(r"error (\S+)%", self.tool("compare", self.lighting(level, reference), reference))[0]

    def lighting(self, level: Path, reference: Path) -> Path:
        """Draws a level's light at the size of the reference."""
        picture = self.scratch / f"{level.name}-lighting.exr"
        run(self.sconce, "render", level, "-o", picture, "--show", "lighting", "--size", exr_size(reference))
        return picture


def exr_size(path: Path) -> str:
    """The picture's WxH, from the four integers of its header's data window."""
    attribute = b"dataWindow\0box2i\0"
    header = path.read_bytes()
    left, top, right, bottom = struct.unpack_from("<4i", header, header.index(attribute) + len(attribute) + 4)
    return f"{right - left + 1}x{bottom - top + 1}"
