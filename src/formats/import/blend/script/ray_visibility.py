"""Finds the nearest thing to an object that Cycles hides from some kinds of ray."""

import numpy as np

from hierarchy import Node
from lamps import Lamps
from materials import Materials
from output import Output
from space import Space

LARGEST_SHADE = 1.0  # Metres. The light that so small a thing bounces is not missed.


def inherits_no_shadow(node: Node) -> bool:
    """A mark applies to an object's children, but Cycles' own setting does not."""
    above = node.parent
    while above is not None and "cast_shadows" not in above.marks:
        above = above.parent
    return above is not None and not above.item.visible_shadow


def apply_ray_visibility(node: Node, materials: Materials, lamps: Lamps, space: Space, output: Output) -> None:
    item, shape = node.item, node.shape
    if shape is not None and item.visible_shadow and inherits_no_shadow(node):
        node.marks = {"cast_shadows": True, **node.marks}
    if shape is None or (item.visible_camera and item.visible_shadow):
        return
    looks = [look for material in shape.used_materials() if (look := materials.look_of(material))]
    glows = item.visible_diffuse and any(look.emission.any() for look in looks)
    low, high = shape.positions.min(0), shape.positions.max(0)
    size = (high - low) * np.linalg.norm(node.world[:3, :3], axis=0)
    subject = f'the object "{node.name}"'

    if not item.visible_camera:
        if glows and len(looks) == 1 and size[2] < 1e-4 * size[:2].min():  # A hidden plane that serves as a lamp.
            a, b, c = shape.positions[shape.vertices[shape.triangles]].transpose(1, 0, 2)
            filled = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 / (high - low)[:2].prod()
            for side in (-1, 1):
                lamps.add_area(node, looks[0].emission * filled, size[:2], side=side, place=(low + high) / 2)
            node.shape = None
        elif glows or item.visible_shadow:
            output.warn(subject, "it is hidden from the camera alone, but is shown, since it changes the light")
        else:
            node.shape = None
    elif "cast_shadows" not in node.marks:
        node.marks = {**node.marks, "cast_shadows": False}
        if item.visible_diffuse and size.max() * space.metres > LARGEST_SHADE:
            output.warn(subject, "it casts no shadow, and so bounces no light either")
