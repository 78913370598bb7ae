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


def placements(folder: Path, count: int) -> Path:
    """A bumpy prop of 5,000 triangles and four materials, turned, scaled, mirrored and sunk a little in a floor."""
    steps = 50
    lines = ["mtllib prop.mtl", "s 1"]
    for row in range(steps + 1):
        for column in range(steps):
            down, around = math.pi * (row + 0.5) / (steps + 1), 2 * math.pi * column / steps
            radius = 0.4 + 0.04 * math.sin(5 * around) * math.sin(down) ** 2 + 0.04 * math.cos(4 * down)
            ring = radius * math.sin(down)
            lines.append(f"v {ring * math.cos(around):.6f} {radius * math.cos(down):.6f} {ring * math.sin(around):.6f}")
    for row in range(steps):
        lines.append(f"usemtl band{4 * row // steps}")
        for column in range(steps):
            here, beside = row * steps + column + 1, row * steps + (column + 1) % steps + 1
            lines.append(f"f {here} {beside} {beside + steps} {here + steps}")
    (folder / "prop.obj").write_text("\n".join(lines))
    (folder / "prop.mtl").write_text("\n".join(f"newmtl band{i}\nKd 0.8 {0.2 + 0.15 * i:.2f} 0.3" for i in range(4)))

    side = math.ceil(math.sqrt(count))
    floor: list[Point] = [(-1, 0, side), (side, 0, side), (side, 0, -1), (-1, 0, -1)]
    objects: list[dict[str, Any]] = [{"model": write_quads(folder / f"floor-{count}.obj", [floor])}]
    chance = random.Random(1)
    for i in range(count):
        size = chance.uniform(0.8, 1.2)
        objects.append({"name": f"prop {i}", "model": "prop.obj", "position": [i % side, 0.35 * size, i // side],
                        "rotation": [0, chance.uniform(0, 360), 0], "scale": [size if i % 2 else -size, size, size]})
    camera = {"position": [side / 2, side, 1.5 * side], "look_at": [side / 2, 0, side / 2]}
    sun = {"type": "directional", "direction": [0.6, -1, -0.3], "intensity": 4}
    return write_scene(folder / f"placements-{count}.json", camera=camera, sky={"color": [0.4, 0.55, 0.8]},
                       lights=[sun], objects=objects)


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
