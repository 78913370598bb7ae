"""Finds all that a render would show, as a tree of nodes."""

import functools
import math
from dataclasses import dataclass, field
from typing import Any, Optional

import bpy
import numpy as np

from meshes import Shape, read_influences, read_shape
from output import Json, Output, Refusal
from space import Array, undo

UNUSED_ID = 2 ** 31 - 1
# A curve or a text comes twice: as itself, and as an instance of its mesh. These two did not always.
MESH_TYPES = {"MESH", *(kind for kind, since in (("SURFACE", (3, 2)), ("META", (3, 4))) if bpy.app.version < since)}
UNREAD_TYPES = {"CURVES": "hair is left out", "POINTCLOUD": "points are left out", "VOLUME": "volumes are left out"}


@dataclass(eq=False)
class Scope:
    """The scene itself, or one instance of a collection."""

    holder: Optional["Node"]
    offset: Array
    nodes: dict[tuple[Any, str], "Node"] = field(default_factory=dict)


@dataclass(eq=False)
class Node:
    item: Any  # The object, as it is in the file.
    parent: Optional["Node"]
    scope: Optional[Scope]  # None for a particle or the like, which keeps its place on its parent.
    bone: str = ""
    world: Array = field(default_factory=lambda: np.identity(4))
    marks: Json = field(default_factory=dict)
    shape: Optional[Shape] = None
    skin: list[tuple["Node", Array]] = field(default_factory=list)  # Joints, and their inverse bind matrices.
    lamp: Any = None

    @property
    def name(self) -> str:
        return self.bone or str(self.item.name)

    @functools.cached_property
    def inverse(self) -> Array:
        return undo(self.world)

    def world_in(self, graph: Any) -> Array:
        assert self.scope is not None
        item = self.item.evaluated_get(graph)
        world: Array = self.scope.offset @ np.array(item.matrix_world)
        if self.bone:
            world = world @ np.array(item.pose.bones[self.bone].matrix)
        return world


def plain(value: Any) -> Any:
    """A custom property as JSON, or None."""
    if isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if hasattr(value, "to_dict"):
        return {key: plain(entry) for key, entry in value.items()}
    return [plain(entry) for entry in value] if isinstance(value, list) or hasattr(value, "to_list") else None


@functools.lru_cache(maxsize=None)
def marks_of(item: Any) -> Json:
    return {key: plain(value) for key, value in item.items() if not key.startswith(("_", "cycles"))}


class Hierarchy:
    def __init__(self, armatures: dict[Any, Any], most_triangles: int, most_parts: int, output: Output) -> None:
        """`armatures` has the one that moves each skinned object."""
        self.nodes: list[Node] = []  # Parents come first.
        self._armatures = armatures
        self._most_triangles, self._most_parts = most_triangles, most_parts
        self._output = output
        self._graph: Any = None
        self._triangles = 0
        self._scene = Scope(None, np.identity(4))
        self._scopes: dict[Node, Scope] = {}
        self._instances: dict[tuple[Node, tuple[int, ...]], Node] = {}
        self._shapes: dict[tuple[Any, ...], Shape] = {}

    def read(self, graph: Any) -> None:
        self._graph = graph
        for entry in graph.object_instances:
            item = entry.object
            node = self._place_instance(entry) if entry.is_instance else self._place(item.original, self._scene)
            if item.type == "LIGHT":
                node.lamp = item.data.original
            elif item.type in MESH_TYPES and entry.show_self:
                self._add_shape(node, item)
            elif item.type in UNREAD_TYPES and item.original.type == item.type:
                self._output.warn(f'the object "{node.name}"', UNREAD_TYPES[item.type])
        for item in {node.item: None for node in self.nodes}:
            if any(system.settings.render_type == "PATH" for system in item.particle_systems):
                self._output.warn(f'the object "{item.name}"', UNREAD_TYPES["CURVES"])

    def _add(self, node: Node) -> Node:
        self.nodes.append(node)
        if len(self.nodes) > self._most_parts:
            raise Refusal(f"is over the limit of {self._most_parts // 10 ** 6} million placed parts")
        return node

    def _place(self, item: Any, scope: Scope, bone: str = "") -> Node:
        """The node of an object or one of its bones, below those of its parents, even if they are hidden."""
        if (item, bone) not in scope.nodes:
            parent = scope.holder
            if bone:
                above = item.pose.bones[bone].parent
                parent = self._place(item, scope, above.name if above else "")
            elif item.parent is not None:
                on_bone = item.parent_type == "BONE" and item.parent.pose and item.parent_bone in item.parent.pose.bones
                parent = self._place(item.parent, scope, item.parent_bone if on_bone else "")
            node = scope.nodes[item, bone] = self._add(Node(item, parent, scope, bone))
            node.world = node.world_in(self._graph)
            node.marks = {} if bone else marks_of(item)
        return scope.nodes[item, bone]

    def _place_instance(self, entry: Any) -> Node:
        # Blender lists instances flatly, but an instance's ID ends in that of the instance which holds it.
        root = self._place(entry.parent.original, self._scene)
        path = tuple(number for number in entry.persistent_id if number != UNUSED_ID)
        depth = next((depth for depth in range(1, len(path)) if (root, path[depth:]) in self._instances), len(path))
        holder = self._instances.get((root, path[depth:]), root)
        item = entry.object.original
        if depth == 1 and holder.item.instance_type == "COLLECTION":
            if holder not in self._scopes:
                shift = np.identity(4)
                shift[:3, 3] = -holder.item.instance_collection.instance_offset
                self._scopes[holder] = Scope(holder, holder.world @ shift)
            node = self._place(item, self._scopes[holder])
        else:
            marks = {} if item == holder.item else marks_of(item)
            node = self._add(Node(item, holder, None, world=np.array(entry.matrix_world), marks=marks))
        self._instances[root, path] = node
        return node

    def _add_shape(self, node: Node, item: Any) -> None:
        override = self._graph.view_layer.material_override
        materials = [override or (slot.material and slot.material.original) for slot in item.material_slots]
        armature = self._armatures.get(node.item) if node.scope else None
        key = (item.data.as_pointer(), armature and node.item, *materials)
        if key not in self._shapes:
            mesh = item.data if item.type == "MESH" else item.to_mesh()
            if mesh is None or not mesh.polygons:
                return
            self._shapes[key] = read_shape(mesh, node.name, materials or [override])
            self._shapes[key].marks = marks_of(item.data.original)
            if armature:
                read_influences(self._shapes[key], mesh, item, armature)
        shape = node.shape = self._shapes[key]
        self._triangles += len(shape.triangles)
        if self._triangles > self._most_triangles:
            raise Refusal(f"is over the limit of {self._most_triangles // 10 ** 6} million triangles")
        if armature and node.scope:
            armature_from_mesh = self._place(armature, node.scope).inverse @ node.world
            node.skin = [(node, np.identity(4))]
            for bone in shape.bones:
                rest = np.array(armature.data.bones[bone].matrix_local)
                node.skin.append((self._place(armature, node.scope, bone), np.linalg.inv(rest) @ armature_from_mesh))
