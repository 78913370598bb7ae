"""Makes morph targets of the shape keys that an action moves, each as it comes out of the modifiers."""

from typing import Any

from clips import Actions, play, weights_of
from hierarchy import Node
from meshes import Shape, read_shape
from output import Output


def read_morphs(actions: Actions, nodes: list[Node], engine: Any, graph: Any, output: Output) -> None:
    players = {item for items in actions.values() for item in items}
    owners = {node.shape: node.item for node in nodes
              if node.shape and node.scope and node.item.type == "MESH" and node.item.data.shape_keys in players}
    starts = {shape: weights_of(item.data.shape_keys, graph) for shape, item in owners.items()}
    for shape, item in owners.items():
        keys = item.data.shape_keys
        blocks = keys.key_blocks[1:]
        play(keys, None, None)

        def with_only(chosen: Any) -> Shape:
            for block in blocks:
                block.value = float(block == chosen)
            engine.frame_set(graph.scene.frame_current, 0)
            return read_shape(item.evaluated_get(graph).data, shape.name, shape.materials)

        base, *targets = (with_only(block) for block in (None, *blocks))
        for block, weight in zip(blocks, starts[shape]):
            block.value = weight
        if any((len(other.positions), len(other.normals)) != (len(shape.positions), len(shape.normals))
               for other in (base, *targets)):
            output.warn(f'the object "{item.name}"', "its shape keys stay still, as its modifiers change with them")
        elif targets:
            shape.positions, shape.normals, shape.weights = base.positions, base.normals, starts[shape]
            shape.targets = [(other.positions - base.positions, other.normals - base.normals) for other in targets]
