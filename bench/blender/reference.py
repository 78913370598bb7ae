"""Renders with Cycles what `sconce render --show lighting` should give for the bake of a .blend file.

    blender --background FILE.blend --python bench/blender/reference.py -- LIGHT.exr WxH SAMPLES [unchanged]

As in a bake, each Principled BSDF becomes a diffuse surface or thin glass, unless `unchanged` is given.
It needs Blender 3 or 4.
"""

import sys
from typing import Any

import bpy


def make_diffuse(tree: Any, principled: Any) -> None:
    def node(kind: str, *inputs: Any) -> Any:
        made = tree.nodes.new(kind)
        for socket, given in zip(made.inputs, inputs):
            if given.is_output or given.is_linked:
                tree.links.new(given if given.is_output else given.links[0].from_socket, socket)
            else:
                socket.default_value = given.default_value
        return made.outputs[0]

    def value(*names: str) -> Any:
        return next(principled.inputs[name] for name in names if name in principled.inputs)

    sinks = [link.to_socket for link in principled.outputs[0].links]
    shader = node("ShaderNodeMixShader", value("Transmission Weight", "Transmission"),
                  node("ShaderNodeBsdfDiffuse", value("Base Color")),
                  node("ShaderNodeBsdfTransparent", value("Base Color")))
    glow = node("ShaderNodeEmission", value("Emission Color", "Emission"), value("Emission Strength"))
    shader = node("ShaderNodeMixShader", value("Alpha"), node("ShaderNodeBsdfTransparent"),
                  node("ShaderNodeAddShader", shader, glow))
    for sink in sinks:
        tree.links.new(shader, sink)


def main() -> None:
    path, size, samples, *options = sys.argv[sys.argv.index("--") + 1:]
    for material in bpy.data.materials if "unchanged" not in options else ():
        for node in list(material.node_tree.nodes) if material.use_nodes else ():
            if node.type == "BSDF_PRINCIPLED":
                make_diffuse(material.node_tree, node)

    scene = bpy.context.scene
    render, cycles = scene.render, scene.cycles
    render.engine, render.filepath, render.resolution_percentage = "CYCLES", path, 100
    render.resolution_x, render.resolution_y = map(int, size.split("x"))
    render.image_settings.file_format = "OPEN_EXR"
    cycles.samples = int(samples)
    cycles.max_bounces = cycles.diffuse_bounces = cycles.transparent_max_bounces = 16
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_indirect = cycles.light_sampling_threshold = 0
    cycles.filter_width = 0.01  # The middle of each pixel, as without MSAA.

    layer = scene.view_layers[0]
    layer.use_pass_diffuse_direct = layer.use_pass_diffuse_indirect = scene.use_nodes = True
    nodes, links = scene.node_tree.nodes, scene.node_tree.links
    total = nodes.new("CompositorNodeMixRGB")
    total.blend_type = "ADD"
    for name, socket in zip(("DiffDir", "DiffInd"), total.inputs[1:]):
        links.new(nodes["Render Layers"].outputs[name], socket)
    links.new(total.outputs[0], nodes["Composite"].inputs["Image"])
    bpy.ops.render.render(write_still=True)


main()
