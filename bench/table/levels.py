"""Writes levels of any size, for measuring how a bake's cost grows."""

import json
import math
import random
from pathlib import Path
from typing import Any

Point = tuple[float, float, float]


def write_scene(path: Path, **keys: Any) -> Path:
    path.write_text(json.dumps({"version": 1, **keys}))
    return path


def write_quads(path: Path, quads: list[list[Point]]) -> str:
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for quad in quads for x, y, z in quad]
    lines += [f"f {4 * i + 1} {4 * i + 2} {4 * i + 3} {4 * i + 4}" for i in range(len(quads))]
    path.write_text("\n".join(lines))
    return path.name


def copies(folder: Path, case: Path, count: int) -> Path:
    """The case's first model, several times side by side."""
    scene = json.loads(case.read_text())
    model = str((case.parent / scene["objects"][0]["model"]).resolve())
    scene["objects"] = [{"model": model, "position": [0, 0, 40 * i]} for i in range(count)]
    return write_scene(folder / f"copies-{count}.json", **scene)


def lamps(folder: Path, case: Path, count: int) -> Path:
    """Sponza at night, with soft lamps scattered through its lower floor."""
    scene = json.loads(copies(folder, case, 1).read_text())
    chance = random.Random(1)
    places = [[chance.uniform(-12, 11), chance.uniform(0.5, 3), chance.uniform(-5, 4)] for _ in range(count)]
    lights = [{"type": "point", "position": place, "intensity": 100 / count, "radius": 0.05} for place in places]
    return write_scene(folder / f"lamps-{count}.json", objects=scene["objects"], lights=lights)


def lattice(folder: Path, faces: int) -> Path:
    """Three sets of crossing sheets, with holes in them: up to four faces share each edge."""
    side = round((faces / 2) ** (1 / 3))
    cells = [(x, y, z, axis) for x in range(side) for y in range(side) for z in range(side) for axis in range(3)]
    quads: list[list[Point]] = []
    for x, y, z, axis in random.Random(1).sample(cells, faces):
        corners = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
        quads.append([(x + c[axis - 2], y + c[axis - 1], z + c[axis]) for c in corners])
    return lit_model(folder, f"lattice-{faces}", quads)


def book(folder: Path, faces: int) -> Path:
    """Leaves that all share one edge."""
    angles = [2 * math.pi * i / faces for i in range(faces)]
    quads: list[list[Point]] = [
        [(0, 0, 0), (math.cos(a), 0, math.sin(a)), (math.cos(a), 1, math.sin(a)), (0, 1, 0)] for a in angles
    ]
    return lit_model(folder, f"book-{faces}", quads)


def lit_model(folder: Path, name: str, quads: list[list[Point]]) -> Path:
    model = write_quads(folder / f"{name}.obj", quads)
    return write_scene(folder / f"{name}.json", sky={"color": [1, 1, 1]}, objects=[{"model": model}])
