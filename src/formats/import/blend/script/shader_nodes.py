"""Follows the links of a shader's node tree, through groups, reroutes and muted nodes."""

from dataclasses import dataclass
from typing import Any, Iterator, Optional

import numpy as np
from mathutils import Euler, Matrix

from space import Array, undo

# The group nodes that lead to a node, outermost first, each with the identifier of the output that it was entered by.
Groups = tuple[tuple[Any, str], ...]


def with_identifier(sockets: Any, identifier: str) -> Any:
    return next(socket for socket in sockets if socket.identifier == identifier)


def exit_of(group_tree: Any) -> Any:
    exits = [node for node in group_tree.nodes if node.type == "GROUP_OUTPUT"] if group_tree else []
    return max(exits, key=lambda node: bool(node.is_active_output), default=None)


@dataclass(frozen=True)
class Socket:
    raw: Any
    groups: Groups = ()

    @property
    def node(self) -> Any:
        return self.raw.node

    @property
    def kind(self) -> str:
        """The type of the node whose output this is. Empty for an input."""
        return str(self.node.type) if self.raw.is_output else ""

    def inputs(self) -> list["Socket"]:
        """Those of its node that are in use."""
        return [Socket(socket, self.groups) for socket in self.node.inputs if socket.enabled]

    def find(self, *names: str) -> Optional["Socket"]:
        """An input of its node, by any of the names that it has had."""
        return next((socket for socket in self.inputs() if socket.raw.name in names), None)

    def __getitem__(self, name: str) -> "Socket":
        """An input of its node, in use or not."""
        return Socket(next(socket for socket in self.node.inputs if socket.name == name), self.groups)

    def source(self) -> "Socket":
        """The output that feeds this input, or else the input that holds its value."""
        link = next((link for link in self.raw.links if link.is_valid and not link.is_muted), None)
        if link is None:
            return self
        node, output = link.from_node, link.from_socket
        if node.mute or node.type == "REROUTE":
            passed = [inner.from_socket for inner in node.internal_links if inner.to_socket == output]
            passed = node.inputs if node.type == "REROUTE" else passed
            return Socket(passed[0], self.groups).source() if passed and passed[0].is_linked else self
        if node.type == "GROUP":
            inner = exit_of(node.node_tree)
            groups = (*self.groups, (node, output.identifier))
            return Socket(with_identifier(inner.inputs, output.identifier), groups).source() if inner else self
        if node.type == "GROUP_INPUT" and self.groups:
            return Socket(with_identifier(self.groups[-1][0].inputs, output.identifier), self.groups[:-1]).source()
        return Socket(output, self.groups)

    def constant(self) -> Optional[Array]:
        """The three numbers of an input that is not computed."""
        source = self.source()
        if source.kind not in ("", "RGB", "VALUE"):
            return None
        return np.resize(np.array(getattr(source.raw, "default_value", 0), float), 3)

    def upstream(self) -> Iterator["Socket"]:
        """Each output that this input depends on."""
        seen: set[Socket] = set()
        waiting = [self]
        while waiting:
            source = waiting.pop().source()
            if source.kind and source not in seen:
                seen.add(source)
                waiting += source.inputs()
                yield source


def surface_of(owner: Any) -> Optional[Socket]:
    """The Surface input of a material, a lamp or a world. None if it has no nodes."""
    if owner.node_tree is None or not getattr(owner, "use_nodes", True):
        return None
    output = owner.node_tree.get_output_node("CYCLES") or owner.node_tree.get_output_node("EEVEE")
    return Socket(output.inputs["Surface"]) if output else None


def mapping_of(vector: Socket) -> tuple[Array, Socket]:
    """What the Mapping nodes before an input do to a point, and the source of that point."""
    matrix, source = np.identity(4), vector.source()
    while source.kind == "MAPPING" and source.node.vector_type != "NORMAL":
        shift, turn, scale = (source[name].constant() for name in ("Location", "Rotation", "Scale"))
        if shift is None or turn is None or scale is None:
            break
        step = np.array(Matrix.LocRotScale(None if source.node.vector_type == "VECTOR" else shift, Euler(turn), scale))
        matrix = matrix @ (undo(step) if source.node.vector_type == "TEXTURE" else step)
        source = source["Vector"].source()
    return matrix, source
