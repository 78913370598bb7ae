"""Has Cycles work out what a node tree gives, by rendering it alone in a small scene."""

import functools
import math
from pathlib import Path
from typing import Any, Optional

import bmesh
import bpy
import numpy as np
from mathutils import Euler

from shader_nodes import Socket, exit_of, with_identifier
from space import Array

TOWARDS_X = Euler((math.pi / 2, 0, -math.pi / 2))  # Gives a panorama the layout of an environment texture.


def pixels_of(image: Any) -> Array:
    """RGBA as Blender holds it, top row first."""
    width, height = image.size
    values = np.empty(width * height * image.channels, np.float32)
    image.pixels.foreach_get(values)
    pixels = np.ones((height, width, 4), np.float32)
    pixels[..., :max(image.channels, 3)] = values.reshape(height, width, image.channels)[::-1]
    return np.nan_to_num(pixels, copy=False, posinf=0, neginf=0)


def glowing_with(material: Any, socket: Socket) -> Any:
    """A copy of the material that emits what one of its shaders' inputs is given."""
    material = material.copy()
    tree = material.node_tree
    sink = (tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE")).inputs["Surface"]
    for link in [link for socket in sink.node.inputs for link in socket.links]:
        tree.links.remove(link)
    for original, identifier in socket.groups:
        group = tree.nodes[original.name]
        tree.links.new(with_identifier(group.outputs, identifier), sink)
        tree = group.node_tree = group.node_tree.copy()
        sink = with_identifier(exit_of(tree).inputs, identifier)
    emission = tree.nodes.new("ShaderNodeEmission")
    source = with_identifier(tree.nodes[socket.node.name].inputs, socket.raw.identifier).links[0].from_socket
    tree.links.new(source, emission.inputs["Color"])
    tree.links.new(emission.outputs[0], sink)
    return material


class Studio:
    def __init__(self, folder: Path) -> None:
        self._picture = str(folder / "studio.exr")

    def swatch(self, material: Any, socket: Socket, size: tuple[int, int], uv_from_swatch: Array,
               uv_names: set[str], color_names: set[str]) -> Array:
        """An input of one of the material's shaders, over a square whose vertex colours are white."""
        corners = np.array([(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)], float)
        mesh = bpy.data.meshes.new("swatch")
        mesh.from_pydata((corners * 2 - 1).tolist(), [], [(0, 1, 2, 3)])
        for name in sorted(uv_names | {""}):
            mesh.uv_layers.new(name=name).data.foreach_set("uv", (corners @ uv_from_swatch[:2].T).ravel())
        for name in color_names - uv_names:
            mesh.attributes.new(name or "Color", "FLOAT_COLOR", "CORNER").data.foreach_set("color", [1] * 16)
        mesh.materials.append(glowing_with(material, socket))
        camera = self._camera("ORTHO")
        camera.location.z, camera.data.ortho_scale = 2, 2
        return self._render(camera, [bpy.data.objects.new("swatch", mesh)], size, square=True)

    def lamp_panorama(self, lamp: Any, size: tuple[int, int]) -> Array:
        """What a lamp's nodes multiply its light by in each direction, laid out as an environment texture."""
        lamp = lamp.copy()
        lamp.type = "POINT"
        lamp = lamp.type_recast()
        lamp.color, lamp.energy, lamp.shadow_soft_size = (1, 1, 1), 4 * math.pi ** 2, 0
        if hasattr(lamp, "exposure"):
            lamp.exposure, lamp.use_temperature, lamp.normalize = 0, False, True
        items = [bpy.data.objects.new("lamp", lamp), self._white_ball]
        return self._render(self._camera("PANO", TOWARDS_X), items, size)

    def world_panorama(self, world: Any, width: int, samples: int) -> Array:
        return self._render(self._camera("PANO", TOWARDS_X), [], (width, width // 2), world, samples)

    def world_irradiance(self, world: Any, towards: Any, angle: float) -> Array:
        """The light from a narrow square of the sky."""
        camera = self._camera("PERSP", towards.to_track_quat("-Z", "Y").to_euler())
        camera.data.lens = camera.data.sensor_width / 2 / math.tan(angle / 2)
        radiance: Array = self._render(camera, [], (32, 32), world, 4).mean((0, 1))
        return radiance * (2 * math.tan(angle / 2)) ** 2

    @functools.cached_property
    def _scene(self) -> Any:
        scene = bpy.data.scenes.new("studio")
        scene.render.engine, scene.render.filepath = "CYCLES", self._picture
        scene.render.resolution_percentage = 100
        picture = scene.render.image_settings
        picture.file_format = "OPEN_EXR"
        picture.color_depth, picture.exr_codec = "32", "NONE"
        cycles = scene.cycles
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.max_bounces = cycles.light_sampling_threshold = 0
        return scene

    @functools.cached_property
    def _white_ball(self) -> Any:
        material = bpy.data.materials.new("white")
        material.use_nodes = True
        tree = material.node_tree
        diffuse = tree.nodes.new("ShaderNodeBsdfDiffuse")
        diffuse.inputs["Color"].default_value = (1, 1, 1, 1)
        tree.links.new(diffuse.outputs[0], tree.get_output_node("ALL").inputs["Surface"])
        mesh, ball = bpy.data.meshes.new("ball"), bmesh.new()
        bmesh.ops.create_icosphere(ball, subdivisions=5, radius=1)
        ball.to_mesh(mesh)
        mesh.materials.append(material)
        return bpy.data.objects.new("ball", mesh)

    def _camera(self, kind: str, rotation: Any = (0, 0, 0)) -> Any:
        camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
        camera.data.type, camera.rotation_euler = kind, rotation
        settings = camera.data if hasattr(camera.data, "panorama_type") else camera.data.cycles  # Before Blender 4.
        settings.panorama_type = "EQUIRECTANGULAR"
        return camera

    def _render(self, camera: Any, items: list[Any], size: tuple[int, int], world: Optional[Any] = None,
                samples: int = 1, square: bool = False) -> Array:
        scene = self._scene
        for item in list(scene.collection.objects):
            scene.collection.objects.unlink(item)
        for item in (camera, *items):
            scene.collection.objects.link(item)
        scene.camera, scene.world, scene.cycles.samples = camera, world, samples
        if world:
            world.cycles_visibility.camera = True
            world.cycles.sampling_method = "NONE"  # It lights nothing here, and its table is slow to make.
        scene.cycles.filter_width = 0.01 if samples == 1 else 1
        render = scene.render
        render.resolution_x, render.resolution_y = size
        render.pixel_aspect_x, render.pixel_aspect_y = (max(size) / side if square else 1 for side in size)
        bpy.ops.render.render(write_still=True, scene=scene.name)
        image = bpy.data.images.load(self._picture)
        pixels = pixels_of(image)[..., :3].clip(0)
        bpy.data.images.remove(image)
        return pixels
