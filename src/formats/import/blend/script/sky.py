"""Makes a sky of the world, and a sun of its Sky Texture's disc."""

import math
from typing import Any, Optional

import numpy as np
from mathutils import Vector

from output import Json, Output
from shader_nodes import Socket, mapping_of, surface_of
from space import Array, direction
from studio import Studio
from textures import Textures

WIDEST_IMAGE = 4096
SKIES_WITH_DISCS = ("NISHITA", "SINGLE_SCATTERING", "MULTIPLE_SCATTERING")


def see_as_diffuse_light(surface: Socket) -> None:
    """Artists show the camera one world, and light the scene with another. The light is what must be right."""
    for source in [source for source in surface.upstream() if source.kind == "LIGHT_PATH"]:
        tree = source.node.id_data
        value = tree.nodes.new("ShaderNodeValue").outputs[0]
        value.default_value = source.raw.name in ("Is Diffuse Ray", "Is Reflection Ray", "Ray Depth", "Diffuse Depth")
        for sink in [link.to_socket for link in source.raw.links]:
            tree.links.new(value, sink)


def chosen_shader(socket: Socket) -> Socket:
    shader = socket.source()
    share = shader.inputs()[0].constant() if shader.kind == "MIX_SHADER" else None
    return chosen_shader(shader.inputs()[1 + int(share[0])]) if share is not None and share[0] in (0, 1) else shader


def image_sky(pixels: Array, output: Output) -> Json:
    while pixels.shape[1] > WIDEST_IMAGE:
        rows, columns = pixels.shape[0] // 2, pixels.shape[1] // 2
        pixels = pixels[:2 * rows, :2 * columns].reshape(rows, 2, columns, 2, -1).mean((1, 3))
    height, width, _ = pixels.shape
    rgba = np.ones((height, width, 4), "<f4")
    rgba[..., :3] = pixels[..., :3].clip(0)
    return {"image": {"file": output.write(rgba.tobytes()), "width": width, "height": height}}


def turn_of(environment: Socket) -> Optional[float]:
    """The sky's rotation in degrees, if an Environment Texture is only turned about the vertical."""
    matrix, source = mapping_of(environment["Vector"])
    if (source.kind, source.raw.name) != ("TEX_COORD", "Generated") and source.kind:
        return None
    angle = math.atan2(matrix[1, 0], matrix[0, 0])
    turn = np.identity(4)
    turn[:2, :2] = (math.cos(angle), -math.sin(angle)), (math.sin(angle), math.cos(angle))
    upright = np.allclose(matrix, turn, atol=1e-4) and not any(environment.node.texture_mapping.rotation)
    return -math.degrees(angle) if upright and environment.node.projection == "EQUIRECTANGULAR" else None


def plain_sky(shader: Socket, textures: Textures, output: Output) -> Optional[Json]:
    """For one colour or one image, which need no render."""
    if shader.kind not in ("BACKGROUND", "EMISSION") or (strength := shader["Strength"].constant()) is None:
        return None
    keys = {"intensity": max(strength[0], 0)}
    if (color := shader["Color"].constant()) is not None:
        return {**keys, "color": list(color.clip(0))}
    source = shader["Color"].source()
    if source.kind == "TEX_ENVIRONMENT" and (rotation := turn_of(source)) is not None:
        if picture := textures.picture_of(source.node.image):
            return {**keys, "rotation": rotation, **image_sky(picture.linear(), output)}
    return None


def take_sun(world: Any, node: Any, studio: Studio) -> list[Json]:
    """Turns off a Sky Texture's disc, which a panorama is too coarse for, and measures the light that this takes."""
    level = math.cos(node.sun_elevation)
    towards = Vector((level * math.sin(node.sun_rotation), level * math.cos(node.sun_rotation),
                      math.sin(node.sun_elevation)))
    angle = max(node.sun_size, 1e-3) * 1.1
    light = studio.world_irradiance(world, towards, angle)
    node.sun_disc = False
    light = (light - studio.world_irradiance(world, towards, angle)).clip(0).astype(float)
    if not light.any():
        return []
    return [{"name": "sun", "type": "directional", "color": list(light / light.max()), "intensity": light.max(),
             "direction": direction(-np.array(towards)), "angle": math.degrees(node.sun_size)}]


def read_world(world: Any, studio: Studio, textures: Textures, output: Output) -> Json:
    if world is None:
        return {}
    surface = surface_of(world)
    if surface is None:
        return {"sky": {"color": list(world.color)}}
    if surface["Volume"].raw.is_linked:
        output.warn("the world", "its volume is left out")
    see_as_diffuse_light(surface)
    nodes = list({source.node: None for source in surface.upstream()})
    pictures = [textures.picture_of(node.image) for node in nodes if node.type in ("TEX_ENVIRONMENT", "TEX_IMAGE")]
    if not nodes or not all(picture and textures.decodes(picture) for picture in pictures):
        return {}
    if sky := plain_sky(chosen_shader(surface), textures, output):
        return {"sky": sky}
    suns = [sun for node in nodes if node.type == "TEX_SKY" and node.sky_type in SKIES_WITH_DISCS and node.sun_disc
            for sun in take_sun(world, node, studio)]
    # A photograph's sun is a few of its pixels, which it takes more samples to find.
    pixels = studio.world_panorama(world, *((1024, 8) if pictures else (512, 1)))
    even = np.allclose(pixels, pixels[0, 0], rtol=1e-3)
    return {"sky": {"color": pixels[0, 0].tolist()} if even else image_sky(pixels, output), "lights": suns}
