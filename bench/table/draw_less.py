"""Measures how a frame's cost grows with the rooms that are out of sight."""

import itertools
import json
import math
import statistics
from pathlib import Path
from typing import Any

import buildings
from commands import Bench, Lines, run
from levels import write_quads, write_scene

RUNS = 3


def ball(folder: Path) -> str:
    """Of 2,000 triangles."""
    rings, steps = 25, 40

    def point(ring: int, step: int) -> tuple[float, float, float]:
        down, around = math.pi * ring / rings, 2 * math.pi * (step % steps) / steps
        return 0.4 * math.sin(down) * math.cos(around), 0.4 * math.cos(down), 0.4 * math.sin(down) * math.sin(around)

    return write_quads(folder / "ball.obj", [[point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j)]
                                             for i, j in itertools.product(range(rings), range(steps))])


def furnished(folder: Path, side: int, doors: bool) -> Path:
    """A square of rooms as one mesh, with two balls in each."""
    scene: dict[str, Any] = json.loads(buildings.rooms(folder, side, side).read_text())
    model = ball(folder)
    balls = [{"model": model, "material": "plaster", "position": [buildings.PITCH * i + x, 1, buildings.PITCH * j + z]}
             for i, j in itertools.product(range(side), repeat=2) for x, z in ((3.2, 0.8), (3.2, 3.2))]
    scene["objects"] = scene["objects"][:None if doors else 1] + balls
    return write_scene(folder / f"furnished-{side}-{doors:d}.json", **scene)


def hidden_rooms(bench: Bench) -> Lines:
    def frame(side: int, doors: bool) -> dict[str, float]:
        options = "--quality draft --no-cache --samples 4 --texels-per-metre 4"
        level = bench.bake(furnished(bench.scratch, side, doors), "furnished", options).folder
        command = bench.sconce, "render", level, "-o", bench.scratch / "rooms.png", "--frames", 20
        frames = [json.loads(run(*command).output.splitlines()[-1]) for _ in range(RUNS)]
        return {key: statistics.median(each[key] for each in frames) for key in frames[0]}

    for doors, joins in ((True, "shut doors"), (False, "open doorways")):
        few, many = frame(2, doors), frame(10, doors)
        ratio = f"{many['frame_ms'] / few['frame_ms']:.2f} times ({few['frame_ms']:.1f} to {many['frame_ms']:.1f} ms)"
        counts = [f"{few[key]:.0f} to {many[key]:.0f} {key.replace('_', ' ')}" for key in ("triangles", "draw_calls")]
        yield f"A frame in 100 rooms against one in 4, with {joins}", ", ".join([ratio, *counts]), "1.5 times"
