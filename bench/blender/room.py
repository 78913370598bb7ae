"""Builds a furnished study that is lit by a window, an area lamp and the world, and saves it.

    blender --background --factory-startup --python bench/blender/room.py -- ROOM.blend [sky]

The world is one colour, or with `sky` a Sky Texture with its sun.
"""

import math
import random
import sys
from typing import Any

import bpy
from mathutils import Vector

Triple = tuple[float, float, float]
WIDTH, DEPTH, HEIGHT = 5.0, 4.0, 2.7


def paint(name: str, color: Triple, roughness: float = 0.8) -> Any:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Roughness"].default_value = (*color, 1), roughness
    return material


def boards() -> Any:
    material = paint("Boards", (0.4, 0.25, 0.12), 0.45)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    bricks = nodes.new("ShaderNodeTexBrick")
    for name, value in {"Color1": (0.42, 0.25, 0.11, 1), "Color2": (0.3, 0.16, 0.07, 1), "Mortar": (0.1, 0.05, 0.02, 1),
                        "Scale": 1, "Mortar Size": 0.0008, "Brick Width": 0.25, "Row Height": 0.04}.items():
        bricks.inputs[name].default_value = value
    links.new(nodes.new("ShaderNodeTexCoord").outputs["UV"], bricks.inputs["Vector"])
    links.new(bricks.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    return material


def box(low: Triple, high: Triple, material: Any, bevel: float = 0) -> Any:
    bpy.ops.mesh.primitive_cube_add(size=1)
    item = bpy.context.object
    for vertex in item.data.vertices:
        vertex.co = [high[axis] if vertex.co[axis] > 0 else low[axis] for axis in range(3)]
    item.data.materials.append(material)
    if bevel:
        modifier = item.modifiers.new("Bevel", "BEVEL")
        modifier.width, modifier.segments = bevel, 3
    return item


def repeat(item: Any, count: int, step: Triple) -> Any:
    modifier = item.modifiers.new("Array", "ARRAY")
    modifier.count, modifier.use_relative_offset = count, False
    modifier.use_constant_offset, modifier.constant_offset_displace = True, step
    return item


def add(name: str, data: Any, place: Triple, degrees: Triple = (0, 0, 0)) -> Any:
    item = bpy.data.objects.new(name, data)
    item.location, item.rotation_euler = place, Vector(degrees) * math.pi / 180
    bpy.context.scene.collection.objects.link(item)
    return item


def build_shell(white: Any) -> None:
    plaster = paint("Plaster", (0.78, 0.76, 0.7))
    # The floor and the ceiling are single faces, and the ceiling shows the room its back.
    for height, material in ((0, boards()), (HEIGHT, white)):
        bpy.ops.mesh.primitive_plane_add(size=WIDTH + 0.4, location=(WIDTH / 2, DEPTH / 2, height))
        bpy.context.object.data.materials.append(material)
    box((-0.2, -0.2, 0), (WIDTH + 0.2, 0, HEIGHT), plaster)
    box((-0.2, 0, 0), (0, DEPTH, HEIGHT), plaster)
    box((WIDTH, 0, 0), (WIDTH + 0.2, DEPTH, HEIGHT), paint("Green", (0.3, 0.45, 0.36)))
    wall = box((-0.2, DEPTH, 0), (WIDTH + 0.2, DEPTH + 0.2, HEIGHT), plaster)
    opening = box((2, DEPTH - 1, 0.9), (4.2, DEPTH + 1, 2.3), plaster)
    opening.hide_render = True
    wall.modifiers.new("Window", "BOOLEAN").object = opening
    repeat(box((2, DEPTH + 0.1, 0.9), (2.05, DEPTH + 0.15, 2.3), white), 4, (2.15 / 3, 0, 0))
    box((1.95, DEPTH - 0.08, 0.86), (4.25, DEPTH + 0.1, 0.91), white, 0.008)


def furnish(white: Any) -> None:
    oak, cloth = paint("Oak", (0.5, 0.33, 0.17), 0.5), paint("Cloth", (0.5, 0.12, 0.08))
    box((2.3, 2.5, 0.72), (4, 3.3, 0.76), oak, 0.008)
    repeat(repeat(box((2.35, 2.55, 0), (2.41, 2.61, 0.72), oak), 2, (1.54, 0, 0)), 2, (0, 0.64, 0))
    chair = bpy.data.collections.new("Chair")
    for part in (box((-0.22, -0.22, 0.42), (0.22, 0.22, 0.47), cloth, 0.02),
                 box((-0.22, -0.24, 0.47), (0.22, -0.2, 0.9), cloth, 0.015),
                 repeat(repeat(box((-0.2, -0.2, 0), (-0.16, -0.16, 0.42), oak), 2, (0.36, 0, 0)), 2, (0, 0.36, 0))):
        part.users_collection[0].objects.unlink(part)
        chair.objects.link(part)
    for x, y, turn in ((2.8, 2.25, 10), (3.6, 2.3, -15), (2, 2.9, -80)):
        item = add("Chair", None, (x, y, 0), (0, 0, turn))
        item.instance_type, item.instance_collection = "COLLECTION", chair

    repeat(box((4.68, 0.6, 0.05), (5, 2.4, 0.08), white), 5, (0, 0, 0.45))
    repeat(box((4.67, 0.57, 0), (5, 0.6, 1.88), white), 2, (0, 1.83, 0))
    covers = [paint("Cover", color) for color in ((0.1, 0.2, 0.45), (0.7, 0.5, 0.1), (0.45, 0.1, 0.1), (0.7, 0.7, 0.6))]
    random.seed(1)
    for shelf in range(4):
        start = random.uniform(0.65, 1.5)
        for book in range(12):
            y, z = start + book * 0.06, 0.08 + shelf * 0.45
            box((4.75, y, z), (4.97, y + 0.055, z + random.uniform(0.22, 0.34)), random.choice(covers))
    box((3, 0.1, 0.1), (4.4, 0.9, 0.45), covers[0], 0.06)
    box((3, 0.05, 0.4), (4.4, 0.3, 0.85), covers[0], 0.08)
    bpy.ops.mesh.primitive_monkey_add(size=0.3, location=(3.4, 2.95, 0.89), rotation=(-0.5, 0, -0.8))
    bpy.ops.object.shade_smooth()
    bpy.context.object.modifiers.new("Smooth", "SUBSURF")
    bpy.context.object.data.materials.append(white)


def light(sky: bool) -> None:
    lamp = bpy.data.lights.new("Panel", "AREA")
    lamp.shape, lamp.size, lamp.size_y, lamp.energy, lamp.color = "RECTANGLE", 1.2, 0.5, 35, (1, 0.88, 0.72)
    add("Panel", lamp, (3, 1.5, HEIGHT - 0.05), (0, 0, 20))
    world = bpy.context.scene.world = bpy.data.worlds.new("World")
    world.use_nodes = True
    color, strength = world.node_tree.nodes["Background"].inputs[:2]
    color.default_value, strength.default_value = (0.7, 0.82, 1, 1), 0.1 if sky else 4
    if sky:
        texture = world.node_tree.nodes.new("ShaderNodeTexSky")
        texture.sun_elevation, texture.sun_rotation = math.radians(30), math.radians(-30)
        world.node_tree.links.new(texture.outputs[0], color)


def main() -> None:
    path, *options = sys.argv[sys.argv.index("--") + 1:]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    white = paint("White", (0.85, 0.85, 0.85), 0.5)
    build_shell(white)
    furnish(white)
    light("sky" in options)
    scene = bpy.context.scene
    scene.camera = add("Camera", bpy.data.cameras.new("Camera"), (0.4, 0.9, 1.5), (84, 0, -70))
    scene.camera.data.lens = 22
    bpy.ops.wm.save_as_mainfile(filepath=path)


main()
