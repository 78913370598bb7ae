"""Gives each lamp the light that it has in the Cycles of the Blender that is running."""

import functools
import math
from typing import Any, Callable

import bpy
import numpy as np

from hierarchy import Node, marks_of
from output import Json, Output
from shader_nodes import surface_of
from space import LUMINANCE, Array, Space, direction
from studio import Studio

# Blender 4 made an area lamp's watts exact, and took a cosine out of a spot's fade.
BEFORE_4 = bpy.app.version < (4, 0)
PROFILE_COLUMNS, PROFILE_ROWS = 72, 91
NARROWEST_SPREAD = math.radians(150)  # Of what is still taken as an area light.


def cones_for(edge: float, fade: Callable[[Array], Array]) -> tuple[Json, float]:
    """The spot that ends at the angle `edge` and sends out as much light as `fade`, a function of the cosine, and
    the solid angle that this light would fill."""
    cone = 1 - math.cos(edge)
    flux = cone * float(fade(1 - cone * np.linspace(0.001, 0.999, 500)).mean())
    ramp = min(1.5 * (cone - flux), cone)  # Sconce's fade, a square, loses two thirds of its ramp.
    inner = min(math.acos(min(1 - cone + ramp, 1)), edge)
    return ({"type": "spot", "inner_cone": math.degrees(inner), "outer_cone": math.degrees(edge)},
            2 * math.pi * (cone - ramp * 2 / 3))


def spot_cones(lamp: Any, stretch: float) -> Json:
    edge = math.atan(math.tan(min(lamp.spot_size / 2, math.pi / 2)) * stretch)

    def fade(cosine: Array) -> Array:
        ramp = ((cosine - math.cos(edge)) / max((1 - math.cos(edge)) * lamp.spot_blend, 1e-9)).clip(0, 1)
        return np.asarray(ramp ** 2 * (3 - 2 * ramp) * (cosine if BEFORE_4 else 1))

    return cones_for(edge, fade)[0]


class Lamps:
    def __init__(self, space: Space, studio: Studio, output: Output) -> None:
        self.described: list[Json] = []
        self._space, self._studio, self._output = space, studio, output
        self._nodes_of = functools.lru_cache(maxsize=None)(self._read_nodes)

    def add(self, node: Node) -> None:
        lamp = node.lamp
        axes = node.world[:3, :3].T
        scale = np.linalg.norm(axes, axis=1)
        if lamp.cycles.is_portal and lamp.type == "AREA" or not node.item.visible_diffuse or not scale.all():
            return
        self._warn_of_losses(node)
        tint, profile = self._nodes_of(lamp)
        color = (np.array(lamp.color) * tint * lamp.energy * 2 ** getattr(lamp, "exposure", 0)).clip(0)
        if getattr(lamp, "use_temperature", False):
            color *= lamp.temperature_color
        normalized = getattr(lamp, "normalize", True)
        metres = self._space.metres

        if lamp.type == "SUN":
            disc = 1 if normalized or lamp.angle == 0 else math.pi * math.sin(lamp.angle / 2) ** 2
            self._add(node, color * disc, {"type": "directional", "angle": min(math.degrees(lamp.angle), 180)})
        elif lamp.type == "AREA":
            size = np.array([lamp.size, lamp.size if lamp.shape in ("SQUARE", "DISK") else lamp.size_y]) * scale[:2]
            is_round = lamp.shape in ("DISK", "ELLIPSE")
            size = size.clip(1e-4 / metres)
            area = size.prod() * (math.pi / 4 if is_round else 1)
            radiance = color / (4 if BEFORE_4 else math.pi) / (area if normalized else 1)
            if lamp.spread >= NARROWEST_SPREAD:
                self.add_area(node, radiance, size, is_round)
            else:
                self._add_beam(node, radiance * math.pi * area, size * (0.87 if is_round else 1))
        else:
            radius = lamp.shadow_soft_size
            ball = 1 if normalized else 4 * math.pi * radius ** 2 or 4
            keys = spot_cones(lamp, math.sqrt(scale[0] * scale[1]) / scale[2]) if lamp.type == "SPOT" else {}
            self._add(node, color * ball / (4 * math.pi) * metres ** 2,
                      {"type": "point", "radius": radius * metres, **keys, **profile})

    def add_area(self, node: Node, radiance: Array, size: Array, is_round: bool = False, side: int = -1,
                 place: Any = (0, 0, 0)) -> None:
        """It lies along the node's X and Y, and shines towards one `side` of its Z."""
        self._add(node, radiance, {"type": "area", "size": list(size * self._space.metres), "round": is_round},
                  side, place)

    def _add_beam(self, node: Node, flux: Array, size: Array) -> None:
        """An area lamp with a narrow spread, as a grid of spots."""
        self._output.warn(f'the lamp "{node.name}"', "a narrow spread makes it a few spots")
        edge = max(node.lamp.spread / 2, math.radians(5))

        def fade(cosine: Array) -> Array:  # Cycles' grid of louvres.
            return np.asarray(cosine - np.sqrt(1 - cosine ** 2) / math.tan(edge))

        keys, solid_angle = cones_for(edge, fade)
        metres = self._space.metres
        counts = np.ceil(size * metres / 0.4).clip(1, 3).astype(int)
        cell = size / counts
        scale = np.linalg.norm(node.world[:3, :2], axis=0)
        for index in np.ndindex(*counts):
            place = ((np.array(index) + 0.5) * cell - size / 2) / scale
            self._add(node, flux / solid_angle / counts.prod() * metres ** 2,
                      {**keys, "radius": min(cell.min() * metres / 2, 0.05)}, place=(*place, 0))

    def _add(self, node: Node, color: Array, keys: Json, side: int = -1, place: Any = (0, 0, 0)) -> None:
        if not color.any():
            return
        switch = node
        while "mode" not in switch.marks and switch.parent:
            switch = switch.parent
        switch = switch if "mode" in switch.marks else node
        marks = [marks_of(node.lamp)] if node.lamp else []
        forward = node.world[:3, 2] * side
        if not forward.any():
            forward = np.cross(node.world[:3, 0], node.world[:3, 1]) * side
        self.described.append({
            "name": switch.name, "color": list(color / color.max()), "intensity": float(color.max()),
            "position": list(self._space.points((node.world @ (*place, 1))[:3])), "direction": direction(forward),
            "tangent": direction(np.cross(np.cross(forward, node.world[:3, 0]), forward)), **keys,
            "marks": [*marks, *{id(other): other.marks for other in (switch, node)}.values()]})

    def _warn_of_losses(self, node: Node) -> None:
        warn = functools.partial(self._output.warn, f'the lamp "{node.name}"')
        if node.lamp.energy < 0:
            warn("negative light is left out")
        if not (node.lamp.use_shadow and getattr(node.lamp.cycles, "cast_shadow", True)):
            warn("it casts shadows, as every lamp does")
        linking = getattr(node.item, "light_linking", None)
        if linking and (linking.receiver_collection or linking.blocker_collection):
            warn("light linking is ignored")

    def _read_nodes(self, lamp: Any) -> tuple[Array, Json]:
        """What the lamp's nodes multiply its colour by, and the profile that they give it, as an IES node does."""
        surface = surface_of(lamp)
        if surface is None:
            return np.ones(3), {}
        shader = surface.source()
        if shader.kind == "EMISSION":
            color, strength = shader["Color"].constant(), shader["Strength"].constant()
            if color is not None and strength is not None:
                return color * strength, {}
        panorama = self._studio.lamp_panorama(lamp, (2 * PROFILE_COLUMNS, 2 * (PROFILE_ROWS - 1))).astype(float)
        brightness = panorama @ LUMINANCE
        peak = brightness.max()
        if brightness.min() > 0.95 * peak or peak == 0 or lamp.type not in ("POINT", "SPOT"):
            return panorama[len(panorama) * 3 // 4:].mean((0, 1)), {}
        # From straight down, and from +X round through +Y, with a sample at the corner where four pixels meet.
        pixels = np.pad(np.roll(brightness[::-1, ::-1], 1 - PROFILE_COLUMNS, 1), ((1, 1), (0, 0)), "edge")
        profile = pixels.reshape(PROFILE_ROWS, 2, PROFILE_COLUMNS, 2).mean((1, 3)) / peak
        file = self._output.write(profile.astype("<f4").tobytes())
        return (panorama.sum((0, 1)) / brightness.sum() * peak,
                {"profile": {"file": file, "width": PROFILE_COLUMNS, "height": PROFILE_ROWS}})
