"""Makes the files that blend_test.cpp reads, in the folder that follows `--`."""

import math
import sys
from pathlib import Path
from typing import Any

import bpy

FOLDER = Path(sys.argv[-1])
IES = "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 3 5 1 2 0 0 0\n1 1 0\n0 90 180\n0 90 180 270 360\n" + "".join(
    f"50 {candela} 0\n" for candela in (100, 100, 20, 20, 100))


def add(name: str, data: Any = None, place: Any = (0, 0, 0), **marks: Any) -> Any:
    item = bpy.data.objects.new(name, data)
    item.location = place
    for key, value in marks.items():
        item[key] = value
    bpy.context.scene.collection.objects.link(item)
    return item


def quad(name: str, material: Any = None, place: Any = (0, 0, 0), **marks: Any) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [(0, 1, 2, 3)])
    mesh.uv_layers.new()
    mesh.materials.append(material)
    return add(name, mesh, place, **marks)


def node(tree: Any, kind: str, *inputs: Any, **settings: Any) -> Any:
    """Returns its first output. An input is a value, another node's output, or None."""
    made = tree.nodes.new(kind if "Node" in kind else "ShaderNode" + kind)
    for key, value in settings.items():
        setattr(made, key, value)
    for socket, given in zip(made.inputs, inputs):
        if isinstance(given, bpy.types.NodeSocket):
            tree.links.new(given, socket)
        elif given is not None:
            socket.default_value = given
    return made.outputs[0] if made.outputs else None


def shade(owner: Any, shader: Any) -> Any:
    """`shader` is given a function that adds a node."""
    owner.use_nodes = True
    tree = owner.node_tree
    surface = shader(lambda *inputs, **settings: node(tree, *inputs, **settings))
    tree.links.new(surface, tree.get_output_node("ALL").inputs[0])
    return owner


def group_with_output(kind: str, socket: str) -> Any:
    group = bpy.data.node_groups.new("Group", kind)
    if hasattr(group, "interface"):
        group.interface.new_socket("Out", in_out="OUTPUT", socket_type=socket)
    else:
        group.outputs.new(socket, "Out")
    return group


def lamp(name: str, kind: str, energy: float, **settings: Any) -> Any:
    data = bpy.data.lights.new(name, kind)
    for key, value in {"energy": energy, **settings}.items():
        setattr(data, key, value)
    return add(name, data, (2, 4, 6))


def add_lamps() -> None:
    lamp("Panel", "AREA", 24, shape="ELLIPSE", size=2, size_y=1).scale = (2, 3, 1)
    lamp("Sun", "SUN", 3, angle=math.radians(2))
    lamp("Spot", "SPOT", 16 * math.pi, spot_size=math.radians(60), spot_blend=0.5)["radius"] = "wide"
    lamp("Bulb", "POINT", 32 * math.pi, shadow_soft_size=0.2).parent = add("Hall", mode="switchable")
    lamp("Portal", "AREA", 10).data.cycles.is_portal = True
    lamp("Off", "POINT", 10).hide_render = True
    text = bpy.data.texts.new("lamp.ies")
    text.write(IES)
    shade(lamp("Measured", "POINT", 16 * math.pi).data,
          lambda n: n("Emission", n("Blackbody", 2700), n("TexIES", ies=text)))


def add_materials() -> None:
    image = bpy.data.images.new("red", 4, 4)
    image.pixels = [1, 0, 0, 1] * 16
    image.filepath_raw, image.file_format = str(FOLDER / "red.png"), "PNG"
    image.save()
    red, packed = (bpy.data.images.load(image.filepath_raw) for _ in range(2))
    packed.pack()
    packed.filepath = "//gone.png"
    group = group_with_output("ShaderNodeTree", "NodeSocketShader")
    checks = node(group, "TexChecker", None, (0.8, 0, 0, 1), (0, 0, 0.4, 1), 4)
    node(group, "NodeGroupOutput", node(group, "BsdfDiffuse", checks))
    shaders = {
        "Glow": lambda n: n("Emission", (1, 0.5, 0.25, 1), 4),
        "Glass": lambda n: n("MixShader", n("LightPath"), n("BsdfTransparent"), n("BsdfGlass", (0.5, 1, 1, 1), 0)),
        "Mixed": lambda n: n("MixShader", 0.25, n("BsdfDiffuse", (1, 0, 0, 1)), n("BsdfDiffuse", (0, 1, 0, 1))),
        "Leaf": lambda n: n("MixShader", 0.25, n("BsdfDiffuse", (1, 0, 0, 1)), n("BsdfTranslucent", (0, 1, 0, 1))),
        "Frosted": lambda n: n("BsdfGlass", (1, 1, 0, 1), 0.6),
        "Checks": lambda n: n("Group", node_tree=group),
        "Tiled": lambda n: n("BsdfPrincipled", n("TexImage", n("Mapping", n("UVMap"), (0.25, 0, 0), None, (2, 3, 1)),
                                                 image=red)),
        "Inverted": lambda n: n("BsdfDiffuse", n("Invert", 1, n("TexImage", image=packed))),
    }
    for name, shader in shaders.items():
        quad(name, shade(bpy.data.materials.new(name), shader))


def add_objects() -> None:
    smooth = quad("Smooth").modifiers.new("Smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 0, 2
    shadowless = quad("Shadowless")
    shadowless.visible_shadow = False
    quad("BelowShadowless").parent = shadowless
    quad("Hidden").hide_render = True
    rendered = quad("OnlyRendered", kind="detail")
    rendered.hide_viewport = True
    second = rendered.data.uv_layers.new()
    second.active_render = True
    second.data.foreach_set("uv", [0.25] * 8)
    add("Text", bpy.data.curves.new("Text", "FONT")).data.body = "I"
    add("Start", place=(2, 0, 0), spawn=1, loot={"items": ["a", "b"]})
    rendered.data["weight"] = 3
    bpy.data.materials["Glow"]["footstep"] = "hum"
    add("Map", bpy.data.cameras.new("Map")).data.type = "ORTHO"

    with bpy.data.libraries.load(str(FOLDER / "kit.blend"), link=True) as (_, linked):
        linked.collections = ["Gate"]
    for x in (10, 20):
        item = add("Gateway", place=(x, 0, 0))
        item.instance_type, item.instance_collection = "COLLECTION", linked.collections[0]

    pebble = quad("Pebble", place=(0, 0, 4))
    emitter = quad("Emitter")
    settings = emitter.modifiers.new("Pebbles", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.display_percentage = "HAIR", 10, 20
    settings.render_type, settings.instance_object, emitter.show_instancer_for_render = "OBJECT", pebble, False

    tree = group_with_output("GeometryNodeTree", "NodeSocketGeometry")
    node(tree, "NodeGroupOutput", node(tree, "GeometryNodeInstanceOnPoints", node(tree, "GeometryNodeMeshLine", 3),
                                       None, node(tree, "GeometryNodeMeshCube")))
    quad("Scattered").modifiers.new("Nodes", "NODES").node_group = tree


def add_animation() -> None:
    rig = add("Rig", bpy.data.armatures.new("Rig"), (0, 0, 2), kind="dynamic", animation="Lift")
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("Arm").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    body = quad("Body")
    body.parent = body.modifiers.new("Skin", "ARMATURE").object = rig
    body.vertex_groups.new(name="Arm").add([2, 3], 1, "REPLACE")
    bone = rig.pose.bones["Arm"]
    for name, height in (("Drop", -2), ("Lift", 4)):
        action = rig.animation_data_create().action = bpy.data.actions.new(name)
        action.use_fake_user = True
        for frame in (25, 1):
            bone.location.z = height * (frame > 1)
            bone.keyframe_insert("location", frame=frame)

    flag = quad("Flag", kind="dynamic")
    _, wave = flag.shape_key_add(), flag.shape_key_add()
    wave.data[0].co.z = 2
    for frame, wave.value in ((13, 1), (1, 0.25)):
        wave.keyframe_insert("value", frame=frame)
    flag.data.shape_keys.animation_data.action.name = "Wave"


def add_what_must_not_run() -> None:
    def touch(name: str) -> str:
        return f"open({str(FOLDER / name)!r}, 'w').close()"

    script = bpy.data.texts.new("script.py")
    script.write(touch("ran-script"))
    script.use_module = True
    add("Driven").driver_add("location", 0).driver.expression = touch("ran-driver") + " or 1"
    scene = bpy.context.scene
    style = bpy.data.texts.new("style.py")
    style.write(touch("ran-freestyle"))
    scene.render.use_freestyle, scene.view_layers[0].freestyle_settings.mode = True, "SCRIPT"
    scene.view_layers[0].freestyle_settings.modules.new().script = style


def save(name: str, world: Any, compress: bool = False) -> None:
    bpy.context.scene.world = shade(bpy.data.worlds.new("World"), world)
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / name), compress=compress)
    bpy.ops.wm.read_factory_settings(use_empty=True)


def make_kit() -> None:
    gate = bpy.data.collections.new("Gate")
    gate.use_fake_user, gate.instance_offset = True, (0, 0, 2)
    door, handle = quad("Door", place=(2, 0, 2), door=1, angle=-45), quad("Handle", place=(0, 0, 1))
    handle.parent = door
    for item in (door, handle):
        gate.objects.link(item)

    def sky(n: Any) -> Any:
        return n("Background", n("TexSky", sun_elevation=math.radians(30), sun_rotation=math.radians(90)), 0.1)

    save("kit.blend", sky, compress=True)


def make_level() -> None:
    scene = bpy.context.scene
    scene.unit_settings.scale_length, scene.view_settings.exposure = 0.5, 2
    scene.render.resolution_x, scene.render.resolution_y = 200, 100
    scene.camera = add("Camera", bpy.data.cameras.new("Camera"), (0, -8, 2))
    scene.camera.rotation_euler.x, scene.camera.data.lens = math.pi / 2, 9
    for add_some in (add_lamps, add_materials, add_objects, add_animation, add_what_must_not_run):
        add_some()
    bpy.context.view_layer.objects.active = bpy.data.objects["Mixed"]
    bpy.ops.object.mode_set(mode="EDIT")
    image = bpy.data.images.new("sky", 2, 2, float_buffer=True)
    image.pixels = [0, 0, 0, 1] * 2 + [8, 4, 2, 1] * 2
    image.pack()

    def world(n: Any) -> Any:
        turned = n("Mapping", n("TexCoord"), None, (0, 0, math.radians(30)))
        lighting = n("Background", n("TexEnvironment", turned, image=image), 3)
        return n("MixShader", n("LightPath"), lighting, n("Background"))

    save("level.blend", world)


bpy.ops.wm.read_factory_settings(use_empty=True)
make_kit()
make_level()
