"""Describes each material with the keys of a scene file. Mixed shaders become one surface."""

import functools
from dataclasses import dataclass, field, replace
from typing import Any, Iterator, Optional

import numpy as np

from hierarchy import marks_of
from output import Json, Output
from paints import Map, Paint, Painter, flat
from shader_nodes import Socket, surface_of
from space import LUMINANCE, Array
from textures import Picture, Textures, is_srgb

BLACK, WHITE = flat(0), flat(1)
FLIP_V = np.array([[1, 0, 0], [0, -1, 1], [0, 0, 1]])
METALS = ("BSDF_GLOSSY", "BSDF_ANISOTROPIC", "BSDF_METALLIC")
FROSTED_ROUGHNESS = 0.5


@dataclass
class Surface:
    """One shader node, or a mix of them."""

    kind: str
    weight: float = 1
    color: Paint = BLACK
    emission: Paint = BLACK
    metallic: Paint = BLACK
    roughness: Paint = WHITE
    transmission: Paint = BLACK
    opacity: Paint = WHITE
    normal: Paint = WHITE  # Its factor is the map's strength.
    translucency: float = 0
    translucent_color: Optional[Array] = None  # Where it is not the surface's own.


@dataclass
class Look:
    """What a mesh needs to know of its material."""

    number: int
    emission: Array  # On average.
    colors: Optional[str]  # The colour attribute that it shows.
    uv_names: list[str] = field(default_factory=list)


def weighted_sum(terms: list[tuple[float, Paint]]) -> Paint:
    """The heaviest map gives the pattern, and the sum of them all the average."""
    terms = [(weight, paint) for weight, paint in terms if paint.factor.any()]
    if len(terms) == 1:
        return terms[0][1].times(terms[0][0])
    total = sum((paint.mean() * weight for weight, paint in terms), np.zeros(3))
    varying = [term for term in terms if term[1].map or term[1].colors is not None]
    if not varying:
        return Paint(total)
    _, lead = max(varying, key=lambda term: term[0])
    return lead.times(total / np.maximum(lead.mean(), 1e-4))


def frosted_if_rough(surface: Surface) -> Surface:
    """Nothing can be seen through rough glass, so its transmission becomes translucency."""
    share = float(surface.transmission.mean()[0] * (1 - surface.metallic.mean()[0]))
    if share <= 0 or surface.roughness.map or surface.roughness.number < FROSTED_ROUGHNESS:
        return surface
    return replace(surface, kind="BSDF_PRINCIPLED", transmission=BLACK, translucency=min(share, 1))


def with_translucency(surface: Surface, body: list[Surface], gain: float) -> Surface:
    """Parts the colour that `body` reflects from the one that it passes. `gain` multiplies both."""
    passed = sum(part.weight * part.translucency for part in body)
    reflected = sum(part.weight for part in body) - passed
    if passed == 0 or reflected < 1e-6:
        return replace(surface, translucency=float(passed > 0))
    color = weighted_sum([(gain * part.weight * (1 - part.translucency) / reflected, part.color)
                          for part in body if part.translucency < 1])
    other = sum((part.color.mean() * (gain * part.weight * part.translucency / passed) for part in body), np.zeros(3))
    return replace(surface, color=color, translucency=passed / (passed + reflected),
                   translucent_color=None if np.allclose(other, color.mean()) else other)


def combined(parts: list[Surface]) -> Optional[Surface]:
    """None where nothing would be seen."""
    clear = [part for part in parts if part.kind == "BSDF_TRANSPARENT"]
    solid = [part for part in parts if part.kind != "BSDF_TRANSPARENT"]
    passed = sum(part.weight for part in clear)
    tint = weighted_sum([(part.weight / passed, part.color) for part in clear])
    if not solid and (not clear or tint.mean().min() > 0.99):
        return None
    if passed >= 0.5 and all(part.kind in (*METALS, "BSDF_GLASS") for part in solid):  # An architect's window pane.
        return Surface("BSDF_GLASS", color=tint, transmission=WHITE, roughness=solid[0].roughness if solid else BLACK)

    covered = max(sum(part.weight for part in solid) if clear else 1, 1e-6)
    emission = weighted_sum([(part.weight / covered, part.emission) for part in solid])
    lit = [part for part in solid if part.kind != "EMISSION"] or solid
    gloss = [part for part in lit if part.kind in METALS]
    coated = 0 < sum(part.weight for part in gloss) < sum(part.weight for part in lit) / 2
    body = [part for part in lit if part.kind not in METALS] if coated else lit
    total = sum(part.weight for part in body)
    main = max(lit, key=lambda part: part.weight)

    def average(name: str) -> Paint:
        return weighted_sum([(part.weight / total, getattr(part, name)) for part in body])

    plain = all(part.kind in ("BSDF_DIFFUSE", "BSDF_TRANSLUCENT", "EMISSION") for part in lit)
    mix = Surface("BSDF_DIFFUSE" if plain else "BSDF_PRINCIPLED", 1, average("color").times(total / covered), emission,
                  average("metallic"), gloss[0].roughness if gloss else average("roughness"),
                  average("transmission"), main.opacity.times(min(covered, 1)), main.normal)
    return with_translucency(mix, body, total / covered)


class ShaderReader:
    def __init__(self, material: Any, painter: Painter, output: Output) -> None:
        self._material, self._painter = material, painter
        self.warn = functools.partial(output.warn, f'the material "{material.name}"')

    def parts(self, socket: Socket, weight: float = 1) -> Iterator[Surface]:
        shader = socket.source()
        if weight < 1e-3 or not shader.kind:
            return
        if shader.kind == "MIX_SHADER":
            yield from self._mixed(shader, weight)
        elif shader.kind == "ADD_SHADER":
            for term in shader.inputs():
                yield from self.parts(term, weight)
        elif shader.raw.type != "SHADER":  # Blender shows a bare colour as emission.
            yield Surface("EMISSION", weight, emission=self._paint(socket))
        else:
            yield frosted_if_rough(self._single(shader, weight))

    def _paint(self, socket: Optional[Socket], default: Paint = BLACK) -> Paint:
        paint = self._painter.paint(self._material, socket) if socket else default
        if paint.loss:
            self.warn(paint.loss)
        return paint

    def _mixed(self, mix: Socket, weight: float) -> Iterator[Surface]:
        factor, first, second = mix.inputs()
        share = self._paint(factor)
        if share.map:
            for clear, solid in ((first, second), (second, first)):
                if clear.source().kind == "BSDF_TRANSPARENT":
                    opacity = share if clear is first else share.inverse()
                    yield from (replace(part, opacity=opacity) for part in self.parts(solid, weight))
                    return
            self.warn("shaders that an image mixes are mixed evenly")
        mean = min(max(float(share.mean() @ LUMINANCE), 0), 1)
        yield from self.parts(first, weight * (1 - mean))
        yield from self.parts(second, weight * mean)

    def _single(self, shader: Socket, weight: float) -> Surface:
        def paint(*names: str, default: Paint = BLACK) -> Paint:
            return self._paint(shader.find(*names), default)

        def emission(strength: Paint, *names: str) -> Paint:
            color = paint(*names) if strength.factor.any() else BLACK
            return strength.times(color.factor) if strength.map and not color.map else color.times(strength.mean())

        kind = shader.kind
        if kind in ("EMISSION", "BACKGROUND"):
            return Surface("EMISSION", weight, emission=emission(paint("Strength"), "Color"))
        surface = Surface(kind, weight, paint("Base Color", "Color"), normal=self._normal(shader.find("Normal")))
        if kind == "BSDF_PRINCIPLED":
            return replace(surface, metallic=paint("Metallic"), roughness=paint("Roughness"), opacity=paint("Alpha"),
                           transmission=paint("Transmission Weight", "Transmission"),
                           emission=emission(paint("Emission Strength"), "Emission Color", "Emission"))
        if kind in METALS:
            return replace(surface, metallic=WHITE, roughness=paint("Roughness"))
        if kind in ("BSDF_GLASS", "BSDF_REFRACTION"):
            return replace(surface, kind="BSDF_GLASS", transmission=WHITE, roughness=paint("Roughness"))
        if kind == "BSDF_TRANSLUCENT":
            return replace(surface, translucency=1)
        if kind not in ("BSDF_DIFFUSE", "BSDF_TRANSPARENT"):
            self.warn(f"its {shader.node.bl_label} is read as a diffuse surface")
            return replace(surface, kind="BSDF_DIFFUSE")
        return surface

    def _normal(self, socket: Optional[Socket]) -> Paint:
        source = socket.source() if socket else None
        if source is None or not source.kind:
            return WHITE
        if source.kind == "NORMAL_MAP" and source.node.space == "TANGENT":
            return Paint(self._paint(source["Strength"]).mean(), self._paint(source["Color"]).map)
        self.warn("bumps are left out, unless they are a tangent-space normal map")
        return self._normal(source.find("Normal")) if source.kind == "BUMP" else WHITE


class Materials:
    def __init__(self, painter: Painter, textures: Textures, output: Output) -> None:
        self.described: dict[str, Json] = {}
        self.marks: dict[str, Json] = {}  # The custom properties of each.
        self._painter, self._textures, self._output = painter, textures, output
        self.look_of = functools.lru_cache(maxsize=None)(self._add)

    def _surface_of(self, material: Any) -> Optional[Surface]:
        if material is None:
            return Surface("BSDF_DIFFUSE", color=flat(0.8))
        socket = surface_of(material)
        if socket is None:
            return Surface("BSDF_PRINCIPLED", color=flat(material.diffuse_color), metallic=flat(material.metallic),
                           roughness=flat(material.roughness))
        reader = ShaderReader(material, self._painter, self._output)
        if socket["Displacement"].raw.is_linked:
            reader.warn("its displacement is left out")
        if socket["Volume"].raw.is_linked:
            reader.warn("its volume is left out")
        elif not socket.source().kind:
            return Surface("BSDF_DIFFUSE")  # Black, as in Cycles.
        return combined(list(reader.parts(socket)))

    def _add(self, material: Any) -> Optional[Look]:
        """None for a material that hides its faces."""
        surface = self._surface_of(material)
        if surface is None or surface.opacity.number <= 0:
            return None
        look = Look(len(self.described), surface.emission.mean(), surface.color.colors)
        # Cycles lights both sides of every face, whatever Backface Culling says.
        keys: Json = {"name": material.name if material else "default", "double_sided": True,
                      "shading": "lambert" if surface.kind == "BSDF_DIFFUSE" else "pbr",
                      "color": list(surface.color.factor.clip(0, 1)), "emission": list(surface.emission.factor.clip(0)),
                      "normal_scale": surface.normal.number, "translucency": round(surface.translucency, 6)}
        if surface.translucent_color is not None:
            keys["translucent_color"] = list(surface.translucent_color.clip(0, 1))
        for name in ("metallic", "roughness", "transmission", "opacity"):
            keys[name] = min(max(round(getattr(surface, name).number, 6), 0), 1)
        for name in ("color", "emission", "metallic", "roughness", "transmission", "opacity", "normal"):
            if (paint := getattr(surface, name)).map and paint.factor.any():
                keys[f"{name}_map"] = self._describe(paint.map, name, look)
        self.described[str(look.number)] = keys
        self.marks[str(look.number)] = marks_of(material.original) if material else {}
        return look

    def _describe(self, source: Map, slot: str, look: Look) -> Json:
        place, picture = source.placement, source.picture
        if place.uv_name not in look.uv_names:
            look.uv_names.append(place.uv_name)
        srgb: Optional[bool] = slot in ("color", "emission")
        if srgb and source.channel is not None:
            picture = Picture(picture.name, pixels=source.values())
        elif slot == "normal" or (source.channel == 3 and not is_srgb(picture.image)):
            srgb = None
        elif source.channel == 3:
            srgb = True  # So that it is the texture that the colour map has.
        return {"image": self._textures.number_of(picture, srgb), "channel": "rgba"[source.channel or 0],
                "wrap": place.wrap, "filter": "nearest" if place.nearest else "linear",
                "uv_set": min(look.uv_names.index(place.uv_name), 1),
                "uv_matrix": list((FLIP_V @ place.matrix @ FLIP_V)[:2].T.ravel())}
