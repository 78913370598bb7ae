"""Reduces an input of a shader to what Sconce has: a factor, times a map, times vertex colours."""

import math
from dataclasses import dataclass, replace
from typing import Any, Optional

import numpy as np

from shader_nodes import Socket, mapping_of
from space import LUMINANCE, Array, undo
from studio import Studio
from textures import Picture, Textures

LARGEST_SWATCH = 1024
PATTERN_SWATCH = 512
AVERAGE_SWATCH = 32
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror", "EXTEND": "clamp", "CLIP": "clamp"}


@dataclass(frozen=True, eq=False)
class Placement:
    uv_name: str  # Empty for the UVs that the mesh renders with.
    matrix: Array  # From (u, v, 1) to the image's, with V up.
    wrap: str = "repeat"
    nearest: bool = False


@dataclass(frozen=True, eq=False)
class Map:
    picture: Picture
    placement: Placement
    channel: Optional[int] = None  # None for its colour.

    def values(self) -> Array:
        pixels = self.picture.linear()
        return pixels[..., :3] if self.channel is None else pixels[..., [self.channel] * 3]


@dataclass(frozen=True, eq=False)
class Paint:
    factor: Array
    map: Optional[Map] = None
    colors: Optional[str] = None  # The name of a colour attribute.
    loss: str = ""  # What could not be kept.

    @property
    def number(self) -> float:
        return float(self.factor @ LUMINANCE)

    def mean(self) -> Array:
        return np.asarray(self.factor * self.map.values().mean((0, 1))) if self.map else self.factor

    def times(self, factor: Any) -> "Paint":
        return replace(self, factor=self.factor * factor)

    def inverse(self) -> "Paint":
        """One minus this."""
        if self.map is None:
            return replace(self, factor=1 - self.factor)
        picture = Picture(self.map.picture.name, pixels=1 - self.map.values() * self.factor)
        return Paint(np.ones(3), Map(picture, self.map.placement))


def flat(value: Any) -> Paint:
    return Paint(np.resize(np.array(value, float), 3))


def uv_name_of(source: Socket) -> Optional[str]:
    if source.kind == "UVMAP":
        return str(source.node.uv_map)
    if source.kind == "ATTRIBUTE" and source.raw.name == "Vector":
        return str(source.node.attribute_name)
    return "" if source.kind == "TEX_COORD" and source.raw.name == "UV" else None


def color_name_of(source: Socket) -> Optional[str]:
    if source.kind == "ATTRIBUTE" and source.raw.name == "Color" and source.node.attribute_type == "GEOMETRY":
        return str(source.node.attribute_name)
    return str(source.node.layer_name) if source.kind == "VERTEX_COLOR" and source.raw.name == "Color" else None


def placement_of(image: Socket) -> Optional[Placement]:
    """None for an Image Texture node that does not follow UVs."""
    matrix, source = mapping_of(image["Vector"])
    name = uv_name_of(source) if source.kind else ""
    if name is None or image.node.projection != "FLAT":
        return None
    flattened = matrix[np.ix_((0, 1, 3), (0, 1, 3))]
    return Placement(name, flattened, WRAPS[image.node.extension], image.node.interpolation == "Closest")


def multiplied_by(source: Socket) -> list[Socket]:
    """The two inputs of a node that only multiplies them."""
    if source.kind == "MATH" and source.node.operation == "MULTIPLY" and not source.node.use_clamp:
        return source.inputs()[:2]
    mixes_colors = source.kind == "MIX_RGB" or (source.kind == "MIX" and source.node.data_type == "RGBA")
    if mixes_colors and source.node.blend_type == "MULTIPLY":
        share, *colors = source.inputs()
        if (constant := share.constant()) is not None and constant[0] == 1:
            return colors
    return []


class Painter:
    def __init__(self, studio: Studio, textures: Textures) -> None:
        self._studio, self._textures = studio, textures

    def paint(self, material: Any, socket: Socket) -> Paint:
        images = [source for source in socket.upstream() if source.kind == "TEX_IMAGE"]
        if not all([self._textures.picture_of(image.node.image) for image in images]):
            return flat(getattr(socket.raw, "default_value", 0.8))  # As if nothing were linked to it.
        return self._exact(socket) or self._rendered(material, socket, images)

    def _exact(self, socket: Socket) -> Optional[Paint]:
        source = socket.source()
        if (constant := socket.constant()) is not None:
            return Paint(constant)
        if (colors := color_name_of(source)) is not None:
            return Paint(np.ones(3), colors=colors)
        if source.kind == "TEX_IMAGE":
            picture, placement = self._textures.picture_of(source.node.image), placement_of(source)
            if picture and placement:
                return Paint(np.ones(3), Map(picture, placement, 3 if source.raw.name == "Alpha" else None))
        if source.kind == "SEPRGB" or (source.kind == "SEPARATE_COLOR" and source.node.mode == "RGB"):
            whole = self._exact(source.inputs()[0])
            if whole and whole.map and whole.map.channel is None:
                channel = list(source.node.outputs).index(source.raw)
                return Paint(np.full(3, whole.factor[channel]), replace(whole.map, channel=channel))
        if factors := multiplied_by(source):
            one, other = (self._exact(factor) for factor in factors)
            if one and other and not (one.map and other.map):
                return Paint(one.factor * other.factor, one.map or other.map,
                             other.colors if one.colors is None else one.colors)
        return None

    def _rendered(self, material: Any, socket: Socket, images: list[Socket]) -> Paint:
        """One repeat of the largest image with all that the nodes do to it, or a pattern over UVs, or an average."""
        sources = list(socket.upstream())
        uv_names = {name for source in sources if (name := uv_name_of(source)) is not None}
        color_names = {name for source in sources if (name := color_name_of(source)) is not None}
        placed = [(image.node.image.size[:], place) for image in images if (place := placement_of(image))]
        placed = placed or [((PATTERN_SWATCH,) * 2, Placement(name, np.identity(3))) for name in sorted(uv_names)]
        (width, height), placement = max(placed, key=lambda entry: int(math.prod(entry[0])),
                                         default=((AVERAGE_SWATCH,) * 2, None))
        size = min(max(width, 4), LARGEST_SWATCH), min(max(height, 4), LARGEST_SWATCH)
        uv_from_swatch = undo(placement.matrix) if placement else np.identity(3)
        pixels = self._studio.swatch(material, socket, size, uv_from_swatch, uv_names, color_names)

        colors = None if images else min(color_names, default=None)
        loss = "what its nodes do to vertex colours is lost" if color_names else ""
        if np.ptp(pixels, axis=(0, 1)).max() < 1 / 255:
            return Paint(pixels.mean((0, 1), dtype=float), colors=colors, loss=loss)
        if placement is None:
            loss = "a pattern that does not follow UVs becomes its average; bake it to an image to keep it"
            return Paint(pixels.mean((0, 1), dtype=float), colors=colors, loss=loss)
        if any(source.kind.startswith("TEX_") and source.kind not in ("TEX_IMAGE", "TEX_COORD") for source in sources):
            loss = "one square of its procedural pattern is repeated"
        peak = max(float(pixels.max()), 1)
        picture = Picture(f"{material.name} {socket.raw.name}", pixels=pixels / peak)
        return Paint(np.full(3, peak), Map(picture, placement), colors, loss)
