"""Writes buildings of any number of rooms, for measuring what doors and lamps cost."""

import itertools
from pathlib import Path
from typing import Any

from levels import Point, write_quads, write_scene

PITCH, HEIGHT, WALL = 4.0, 3.0, 0.2
DOOR_WIDTH, DOOR_HEIGHT = 1.2, 2.2


def box(low: Point, high: Point) -> list[list[Point]]:
    quads: list[list[Point]] = []
    for axis, far in itertools.product(range(3), (0, 1)):
        corners = [(far, 0, 0), (far, 1, 0), (far, 1, 1), (far, 0, 1)][::1 if far else -1]
        picks = [[(low, high)[corner[k - axis]][k] for k in range(3)] for corner in corners]
        quads.append([(x, y, z) for x, y, z in picks])
    return quads


def hollow(low: Point, high: Point) -> list[list[Point]]:
    return [quad[::-1] for quad in box(low, high)]


def lamp(number: int, position: Point, switchable: bool) -> dict[str, Any]:
    return {"name": f"lamp {number}", "type": "point", "position": position, "intensity": 8, "radius": 0.05,
            "mode": "switchable" if switchable else "baked"}


def building(folder: Path, name: str, quads: list[list[Point]], lights: list[dict[str, Any]],
             doors: list[dict[str, Any]]) -> Path:
    walls = {"model": write_quads(folder / f"{name}.obj", quads), "material": "plaster"}
    return write_scene(folder / f"{name}.json", camera={"position": [1, 1.6, 1], "look_at": [4, 1, 2]}, lights=lights,
                       materials={"plaster": {"color": [0.6, 0.6, 0.6]}}, objects=[walls, *doors])


def rooms(folder: Path, columns: int, rows: int, switchable: bool = False, moving_doors: bool = True) -> Path:
    """Each has a lamp, and a door to each room beside it."""
    quads = hollow((0, 0, 0), (PITCH * columns, HEIGHT, PITCH * rows))
    leaf = write_quads(folder / "leaf.obj", box((-0.03, 0, -DOOR_WIDTH / 2), (0.03, DOOR_HEIGHT, DOOR_WIDTH / 2)))
    lights: list[dict[str, Any]] = []
    doors: list[dict[str, Any]] = []
    near, far = (PITCH - DOOR_WIDTH) / 2, (PITCH + DOOR_WIDTH) / 2
    for column, row in itertools.product(range(columns), range(rows)):
        x, z = PITCH * column, PITCH * row
        lights.append(lamp(len(lights), (x + 1.5, 2.5, z + 2.7), switchable))
        for start, end, bottom in ((0, near, 0.0), (near, far, DOOR_HEIGHT), (far, PITCH, 0.0)):
            quads += box((x - WALL / 2, bottom, z + start), (x + WALL / 2, HEIGHT, z + end)) if column else []
            quads += box((x + start, bottom, z - WALL / 2), (x + end, HEIGHT, z + WALL / 2)) if row else []
        for inner, position, turn in ((column, [x, 0, z + PITCH / 2], 0), (row, [x + PITCH / 2, 0, z], 90)):
            if inner:
                motion = {"door": {"slide": [0, DOOR_HEIGHT, 0]}} if moving_doors else {}
                doors.append({"name": f"door {len(doors)}", "model": leaf, "material": "plaster", "position": position,
                              "rotation": [0, turn, 0], **motion})
    return building(folder, f"rooms-{columns}x{rows}-{switchable:d}{moving_doors:d}", quads, lights, doors)


def tower(folder: Path, storeys: int, switchable: bool) -> Path:
    """One sealed room on another, with a lamp in each."""
    floors = [(HEIGHT + WALL) * storey for storey in range(storeys)]
    quads = [quad for y in floors for quad in hollow((0, y, 0), (PITCH, y + HEIGHT, PITCH))]
    lights = [lamp(i, (1.5, y + 2.5, 2.7), switchable) for i, y in enumerate(floors)]
    return building(folder, f"tower-{storeys}-{switchable:d}", quads, lights, [])
