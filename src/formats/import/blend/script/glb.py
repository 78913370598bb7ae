"""Writes the nodes, meshes, skins, cameras and clips as glTF. A material's name there is its key in level.json."""

import functools
import hashlib
import json
import math
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any, Optional

import bpy
import numpy as np
from mathutils import Matrix

from clips import Clip
from hierarchy import Node, marks_of
from materials import Look, Materials
from meshes import Shape
from output import Json
from space import Y_UP, Array, Space

COMPONENT_TYPES = {"uint16": 5123, "uint32": 5125, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def split_poses(matrices: Array) -> dict[str, Array]:
    translations, rotations, scales = zip(*(Matrix(matrix).decompose() for matrix in matrices))
    for before, rotation in zip(rotations, rotations[1:]):
        if before.dot(rotation) < 0:
            rotation.negate()
    return {"translation": np.array(translations), "rotation": np.roll(rotations, -1, 1), "scale": np.array(scales)}


def uv_sets(shape: Shape, look: Look) -> dict[str, Array]:
    """Those that the material reads, and then the mesh's others, of which `lightmap_uvs` may ask for one."""
    if not shape.uv_names and not all(name and name in shape.attributes for name in look.uv_names):
        return {}
    names = [name if name and name in shape.attributes else shape.uv_names[0] for name in look.uv_names]
    names += [name for name in shape.uv_names if name not in names]
    sets = dict(zip(("TEXCOORD_0", "TEXCOORD_1"), names))
    if shape.second_uv_name not in ("", sets.get("TEXCOORD_1")):
        sets["_SECOND_UV_MAP"] = shape.second_uv_name  # For a bake that keeps it.
    return {key: shape.attributes[name][:, :2] * (1, -1) + (0, 1) for key, name in sets.items()}


def extras_of(marks: Json) -> Json:
    return {"extras": marks} if marks else {}


def lens_of(camera: Any, metres: float) -> Json:
    # The frame's corners account for the sensor's fit and the picture's shape.
    corners = np.array(camera.view_frame(scene=bpy.context.scene))
    width, height = np.ptp(corners[:, :2], axis=0).tolist()
    near = camera.clip_start * metres
    clip = {"znear": near, "zfar": max(camera.clip_end * metres, 2 * near)}
    if camera.type == "ORTHO":
        shape: Json = {"type": "orthographic",
                       "orthographic": {"xmag": metres * width / 2, "ymag": metres * height / 2, **clip}}
    else:
        fov = 2 * math.atan2(height / 2, -corners[0, 2])
        shape = {"type": "perspective", "perspective": {"yfov": fov, "aspectRatio": width / height, **clip}}
    return {"name": camera.name, **shape, **extras_of(marks_of(camera))}


class GlbWriter:
    def __init__(self, nodes: list[Node], materials: Materials, space: Space) -> None:
        self._numbers = {node: number for number, node in enumerate(nodes)}
        self._materials, self._space = materials, space
        self._lists: dict[str, list[Json]] = defaultdict(list)
        self._buffer = bytearray()
        self._accessors: dict[tuple[str, int, bytes], int] = {}
        self._meshes: dict[str, int] = {}
        self._mesh_of = functools.lru_cache(maxsize=None)(self._add_mesh)

    def add_node(self, node: Node) -> None:
        entry: Json = {"name": node.name, "matrix": self._rest_of(node).T.ravel().tolist(), **extras_of(node.marks)}
        if node.shape and (mesh := self._mesh_of(node.shape)) is not None:
            entry["mesh"] = mesh
            if node.skin:
                binds = np.array([self._space.matrix(bind).T.ravel() for _, bind in node.skin])
                entry["skin"] = self._add("skins", {"joints": [self._numbers[joint] for joint, _ in node.skin],
                                                    "inverseBindMatrices": self._accessor(binds)})
        number = self._add("nodes", entry)
        if node.parent:
            self._lists["nodes"][self._numbers[node.parent]].setdefault("children", []).append(number)

    def add_clip(self, clip: Clip) -> None:
        samplers: list[Json] = []
        channels = []

        def add_channel(node: Node, path: str, values: Array) -> None:
            channels.append({"sampler": len(samplers), "target": {"node": self._numbers[node], "path": path}})
            samplers.append({"input": self._accessor(clip.times), "output": self._accessor(values)})

        for node, poses in clip.poses.items():
            entry = self._lists["nodes"][self._numbers[node]]
            parts = split_poses(np.array([self._rest_of(node), *self._space.matrix(poses)]))
            for path, values in parts.items():
                if np.allclose(values, values[0], atol=1e-4):
                    continue
                if entry.pop("matrix", None):  # glTF animates no matrix.
                    entry.update({key: part[0].tolist() for key, part in parts.items()})
                add_channel(node, path, values[1:])
        for node, weights in clip.weights.items():
            if "mesh" in self._lists["nodes"][self._numbers[node]]:
                add_channel(node, "weights", weights.ravel())
        if channels:
            self._add("animations", {"name": clip.name, "samplers": samplers, "channels": channels})

    def add_camera(self, node: Node, lens: Json) -> None:
        """Call it after the clips. Changing the axes has turned the node, so that it looks down its Y."""
        entry = self._lists["nodes"][self._numbers[node]]
        turn = np.identity(4)
        turn[:3, :3] = Y_UP
        if "matrix" in entry and "children" not in entry and "spawn" not in node.marks:
            entry["matrix"] = (self._rest_of(node) @ turn).T.ravel().tolist()
        else:
            child = {"name": f"{node.name} lens", "matrix": turn.T.ravel().tolist()}
            entry.setdefault("children", []).append(self._add("nodes", child))
            entry = child
        entry["camera"] = self._add("cameras", lens)

    def save(self, path: Path) -> None:
        self._buffer += bytes(4)  # A buffer must not be empty.
        document = {"asset": {"version": "2.0"}, "buffers": [{"byteLength": len(self._buffer)}], **self._lists,
                    "materials": [{"name": key, **extras_of(marks)} for key, marks in self._materials.marks.items()]}
        text = json.dumps(document, ensure_ascii=False).encode(errors="replace")
        text += b" " * (-len(text) % 4)
        with path.open("wb") as file:
            file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self._buffer)))
            file.write(struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self._buffer), b"BIN"))
            file.write(self._buffer)

    def _rest_of(self, node: Node) -> Array:
        return self._space.matrix(node.parent.inverse @ node.world if node.parent else node.world)

    def _add(self, kind: str, entry: Json) -> int:
        self._lists[kind].append(entry)
        return len(self._lists[kind]) - 1

    def _accessor(self, values: Array, kind: str = "float32") -> int:
        """Equal values share one."""
        content = values.astype(kind).tobytes()
        key = kind, len(values), hashlib.sha256(content).digest()
        if key not in self._accessors:
            view = self._add("bufferViews", {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(content)})
            self._buffer += content
            self._accessors[key] = self._add("accessors", {
                "bufferView": view, "componentType": COMPONENT_TYPES[kind], "count": len(values),
                "type": ELEMENT_TYPES[values[0].size]})
        return self._accessors[key]

    def _add_mesh(self, shape: Shape) -> Optional[int]:
        """Copies that come out alike share a mesh, though Blender applies the modifiers of each by itself."""
        looks = {slot: self._materials.look_of(shape.materials[slot]) for slot in np.unique(shape.slots)}
        primitives = [self._primitive(shape, shape.triangles[shape.slots == slot].ravel(), look)
                      for slot, look in looks.items() if look]
        key = json.dumps([primitives, shape.weights, shape.marks])
        if primitives and key not in self._meshes:
            self._meshes[key] = self._add("meshes", {"name": shape.name, "primitives": primitives,
                                                     "weights": shape.weights, **extras_of(shape.marks)})
        return self._meshes.get(key)

    def _primitive(self, shape: Shape, corners: Array, look: Look) -> Json:
        vertices = shape.vertices[corners]
        # Normals are rounded so that the corners of faces in one plane agree.
        columns = {"POSITION": self._space.points(shape.positions[vertices]),
                   "NORMAL": (shape.normals[corners] @ Y_UP.T).round(4)}
        for key, uvs in uv_sets(shape, look).items():
            columns[key] = np.nan_to_num(uvs[corners], posinf=0, neginf=0)
        if look.colors in shape.attributes and shape.attributes[look.colors].shape[1] >= 3:
            columns["COLOR_0"] = shape.attributes[look.colors][corners, :3].clip(0, 1)
        if shape.influences:
            columns["JOINTS_0"], columns["WEIGHTS_0"] = (values[vertices] for values in shape.influences)
        targets = [{"POSITION": self._space.points(offsets[vertices]), "NORMAL": (turns[corners] @ Y_UP.T).round(4)}
                   for offsets, turns in shape.targets]
        rows = np.hstack([values for group in (columns, *targets) for values in group.values()]).astype(np.float32)
        rows += 0  # -0 becomes 0.
        _, firsts, indices = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True)
        attributes, *morphs = ({name: self._accessor(values[firsts], "uint16" if name == "JOINTS_0" else "float32")
                                for name, values in group.items()} for group in (columns, *targets))
        return {"material": look.number, "indices": self._accessor(indices, "uint32"), "attributes": attributes,
                "targets": morphs}


def write_glb(path: Path, nodes: list[Node], clips: list[Clip], materials: Materials, lenses: dict[Any, Json],
              space: Space) -> None:
    writer = GlbWriter(nodes, materials, space)
    for node in nodes:
        writer.add_node(node)
    for clip in clips:
        writer.add_clip(clip)
    for node in nodes:
        if node.item.type == "CAMERA":
            writer.add_camera(node, lenses[node.item.data])
    writer.save(path)
