"""Copies a mesh out of Blender."""

from dataclasses import dataclass, field
from typing import Any, Optional

import numpy as np

from space import Array

# Of each type of attribute that can hold UVs or colours: the name of its value, and how many numbers that has.
ATTRIBUTE_FIELDS = {"FLOAT2": ("vector", 2), "FLOAT_VECTOR": ("vector", 3), "FLOAT_COLOR": ("color", 4),
                    "BYTE_COLOR": ("color", 4)}


@dataclass(eq=False)
class Shape:
    """A mesh with its modifiers applied. A corner is one vertex of one face."""

    name: str
    materials: list[Any]
    positions: Array  # By vertex.
    vertices: Array  # By corner.
    normals: Array  # By corner.
    triangles: Array  # Three corners each.
    slots: Array  # By triangle, an index into `materials`.
    uv_names: list[str]  # The one that renders comes first.
    attributes: dict[str, Array]  # By corner. The colours that render are also under "".
    second_uv_name: str = ""  # By the mesh's own list.
    marks: dict[str, Any] = field(default_factory=dict)  # Its custom properties.
    influences: Optional[tuple[Array, Array]] = None  # By vertex: four joints, and their weights.
    bones: list[str] = field(default_factory=list)  # For the joints from 1. Joint 0 is the object itself.
    targets: list[tuple[Array, Array]] = field(default_factory=list)  # What each adds to `positions` and `normals`.
    weights: list[float] = field(default_factory=list)  # Of the targets, at the start.

    def used_materials(self) -> list[Any]:
        return [self.materials[slot] for slot in np.unique(self.slots)]


def array_of(items: Any, name: str, width: int = 1, kind: Any = np.float32) -> Array:
    values = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def read_attributes(mesh: Any, vertices: Array) -> dict[str, Array]:
    attributes = {}
    for name in mesh.attributes.keys():
        attribute = mesh.attributes[name]
        if attribute.data_type not in ATTRIBUTE_FIELDS or name == "position" or name.startswith("."):
            continue
        values = array_of(attribute.data, *ATTRIBUTE_FIELDS[attribute.data_type])
        if attribute.domain == "POINT":
            attributes[name] = values[vertices]
        elif attribute.domain == "CORNER":
            attributes[name] = values
        elif attribute.domain == "FACE":
            attributes[name] = np.repeat(values, array_of(mesh.polygons, "loop_total", kind=np.int32), axis=0)
    for layer in mesh.uv_layers:
        if layer.name not in attributes:  # UVs are attributes since Blender 3.5.
            attributes[layer.name] = array_of(layer.data, "uv", 2)
    colors = [name for name, values in attributes.items() if values.shape[1] == 4]
    if colors:
        chosen = getattr(mesh.attributes, "default_color_name", "")
        attributes[""] = attributes[chosen if chosen in colors else colors[0]]
    return attributes


def read_shape(mesh: Any, name: str, materials: list[Any]) -> Shape:
    mesh.calc_loop_triangles()
    if hasattr(mesh, "calc_normals_split"):  # Before Blender 4.1.
        mesh.calc_normals_split()
        normals = array_of(mesh.loops, "normal", 3)
    else:
        normals = array_of(mesh.corner_normals, "vector", 3)
    vertices = array_of(mesh.loops, "vertex_index", kind=np.int32)
    slots = array_of(mesh.loop_triangles, "material_index", kind=np.int32).clip(0, len(materials) - 1)
    attributes = read_attributes(mesh, vertices)
    uv_names = [layer.name for layer in sorted(mesh.uv_layers, key=lambda layer: not layer.active_render)]
    return Shape(name, materials, array_of(mesh.vertices, "co", 3), vertices, normals,
                 array_of(mesh.loop_triangles, "loops", 3, np.int32), slots,
                 uv_names or [name for name in ("UVMap", "uv_map") if name in attributes], attributes,
                 mesh.uv_layers[1].name if len(mesh.uv_layers) > 1 else "")


def read_influences(shape: Shape, mesh: Any, item: Any, armature: Any) -> None:
    bones = armature.data.bones
    deforming = {group.index: group.name for group in item.vertex_groups
                 if group.name in bones and bones[group.name].use_deform}
    numbers: dict[int, int] = {}
    joints = np.zeros((len(mesh.vertices), 4), np.uint16)
    weights = np.zeros((len(mesh.vertices), 4), np.float32)
    for row, vertex in enumerate(mesh.vertices):
        held = sorted((entry.weight, entry.group) for entry in vertex.groups
                      if entry.group in deforming and entry.weight > 0)
        weights[row, 0] = 1
        for column, (weight, group) in enumerate(held[-4:]):
            joints[row, column] = numbers.setdefault(group, len(numbers) + 1)
            weights[row, column] = weight
    shape.influences = joints, weights / weights.sum(1, keepdims=True)
    shape.bones = [deforming[group] for group in numbers]
