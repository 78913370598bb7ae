"""Makes clips of actions, by playing them: constraints and inverse kinematics are then in the keys."""

import functools
import math
from dataclasses import dataclass
from typing import Any, Iterator

import bpy
import numpy as np

from hierarchy import Node
from space import Array, undo

MOST_KEYS = 10_000

# For each action, the objects and shape keys that play it, with the slot that each uses since Blender 4.4.
Actions = dict[Any, dict[Any, Any]]
# What one clip plays: the action and the slot of each object or set of shape keys.
Cast = dict[Any, tuple[Any, Any]]


@dataclass
class Clip:
    name: str
    times: Array
    poses: dict[Node, Array]  # At each time, the node's matrix within its parent.
    weights: dict[Node, Array]  # At each time, those of the node's morph targets.


def bones_moved_by(action: Any) -> set[str]:
    if hasattr(action, "fcurves"):
        curves = action.fcurves
    else:
        curves = [curve for layer in action.layers for strip in layer.strips for bag in strip.channelbags
                  for curve in bag.fcurves]
    return {curve.data_path.split('"')[1] for curve in curves if curve.data_path.startswith('pose.bones["')}


def find_actions() -> Actions:
    """Those that are playing come first, then those in NLA tracks, and last any others that fit an armature."""
    actions: Actions = {}
    animated = [item for item in (*bpy.data.objects, *bpy.data.shape_keys) if item.animation_data]
    users = [(item, item.animation_data) for item in animated]
    users += [(item, strip) for item in animated for track in item.animation_data.nla_tracks for strip in track.strips]
    for item, user in users:
        if user.action:
            actions.setdefault(user.action, {}).setdefault(item, getattr(user, "action_slot", None))
    armatures = [item for item in bpy.data.objects if item.type == "ARMATURE"]
    for action in bpy.data.actions:
        if action not in actions and (bones := bones_moved_by(action)):
            actions[action] = {item: None for item in armatures if bones <= set(item.data.bones.keys())}
    return actions


def casts_of(actions: Actions, scene_name: str) -> dict[str, Cast]:
    """A clip for each action. Where several play at once in Blender, a first one has them all."""
    casts = {action.name: {item: (action, slot) for item, slot in players.items()}
             for action, players in actions.items()}
    playing = {item: (action, slot) for cast in casts.values() for item, (action, slot) in cast.items()
               if item.animation_data and item.animation_data.action == action}
    if len({action for action, _ in playing.values()}) < 2:
        return casts
    while scene_name in casts:
        scene_name += " (all)"
    return {scene_name: playing, **casts}


def unbind_skins(actions: Actions) -> dict[Any, Any]:
    """Turns off each Armature modifier that a skin will stand for, and returns the armature of each such object."""
    players = {item for items in actions.values() for item in items}
    armatures = {}
    for item in bpy.data.objects:
        for modifier in item.modifiers if item.type == "MESH" else ():
            if (modifier.type == "ARMATURE" and modifier.show_render and modifier.use_vertex_groups
                    and modifier.object in players and item not in armatures):
                modifier.show_render = False
                armatures[item] = modifier.object
    return armatures


def lineage(node: Node) -> Iterator[Node]:
    """The node and its parents, as far as they are in its scope."""
    yield node
    if node.parent and node.parent.scope is node.scope:
        yield from lineage(node.parent)


def play(item: Any, action: Any, slot: Any) -> None:
    player = item.animation_data or item.animation_data_create()
    player.use_tweak_mode = player.use_nla = False
    player.action = action
    if action and hasattr(player, "action_slot"):
        player.action_slot = slot or next(iter(player.action_suitable_slots), None)
    for bone in item.pose.bones if getattr(item, "pose", None) else ():
        bone.matrix_basis = np.identity(4)  # What the action has no keys for is at rest.


def weights_of(keys: Any, graph: Any) -> list[float]:
    return [block.value for block in keys.evaluated_get(graph).key_blocks[1:]]


def within_parents(nodes: list[Node], graph: Any) -> list[Array]:
    @functools.lru_cache(maxsize=None)
    def world_of(node: Node) -> Array:
        return node.world_in(graph)

    def parent_from_world(node: Node) -> Array:
        if node.parent is None:
            return np.identity(4)
        return undo(world_of(node.parent)) if node.parent.scope is node.scope else node.parent.inverse

    return [parent_from_world(node) @ world_of(node) for node in nodes]


def sample_clips(casts: dict[str, Cast], nodes: list[Node], engine: Any, graph: Any) -> Iterator[Clip]:
    """Leaves the scene in another pose."""
    shown: set[Node] = set()
    for node in reversed(nodes):
        if node.shape or node in shown:
            shown.update(other for other in (node, node.parent) if other)
    shown.update(above for node in nodes for joint, _ in node.skin for above in lineage(joint))
    movable = [node for node in nodes if node in shown and node.scope]
    for item in {item for players in casts.values() for item in players}:
        play(item, None, None)

    rate = graph.scene.render.fps / graph.scene.render.fps_base
    for name, players in casts.items():
        moved = [node for node in movable if any(above.item in players for above in lineage(node))]
        morphed = [node for node in movable if node.shape and node.shape.targets
                   and node.item.data.shape_keys in players]
        if not moved and not morphed:
            continue
        for item, (action, slot) in players.items():
            play(item, action, slot)
        first = min(action.frame_range[0] for action, _ in players.values())
        last = max(action.frame_range[1] for action, _ in players.values())
        frames = np.linspace(first, last, min(math.ceil(last - first) + 1, MOST_KEYS))
        poses, weights = [], []
        for frame in frames:
            engine.frame_set(math.floor(frame), frame % 1)
            poses.append(within_parents(moved, graph))
            weights.append([weights_of(node.item.data.shape_keys, graph) for node in morphed])
        for item in players:
            play(item, None, None)
        yield Clip(name, (frames - first) / rate, dict(zip(moved, map(np.array, zip(*poses)))),
                   dict(zip(morphed, map(np.array, zip(*weights)))))
