#pragma once

#include "bake/run/archive.hpp"
#include "sconce/baked_level.hpp"

// The public structs that go into keys and results.

namespace sconce::baking {

template <>
struct Fields<PackedTexture> {  // A bake's own textures have no source.
    static void pass(Archive& archive, PackedTexture& texture) {
        auto& [format, srgb, width, height, mips, source] = texture;
        archive(format, srgb, width, height, mips);
    }
};

SCONCE_FIELDS(MorphTarget, name, positions, normals);

template <>
struct Fields<Mesh> {  // A plan is made last, and no stage reads one.
    static void pass(Archive& archive, Mesh& mesh) {
        auto& [name, positions, normals, tangents, uvs, lightmapUvs, colors, joints, weights, indices, targets, plan] =
            mesh;
        archive(name, positions, normals, tangents, uvs, lightmapUvs, colors, joints, weights, indices, targets);
    }
};

SCONCE_FIELDS(Map, texture, uvSet, transform, wrapU, wrapV, nearest, channel);
SCONCE_FIELDS(Shader::Uniform, name, value);
SCONCE_FIELDS(Shader::Sampler, name, map, srgb);
SCONCE_FIELDS(Shader, file, source, uniforms, textures, reach);
SCONCE_FIELDS(Material, name, shading, color, emission, specular, shininess, gloss, reflectivity, metallic, roughness,
              transmission, alphaMode, opacity, alphaCutoff, doubleSided, normalScale, normalYDown, occlusionStrength,
              hideTiling, maps, translucency, translucentColor, emissionSwitch, shader);
SCONCE_FIELDS(Light, name, type, mode, color, intensity, level, position, direction, angle, radius, range, innerCone,
              outerCone, tangent, size, round, profile, castsShadow);
SCONCE_FIELDS(Sky, type, color, zenith, horizon, ground, image, intensity, rotation);
SCONCE_FIELDS(SunMask, edges, tint, sun);
SCONCE_FIELDS(Lightmap, encoding, scale, range, bias, light, chroma, direction, curves, tint, sunMask);
SCONCE_FIELDS(ProbeSettings, type, spacing, height, blur);
SCONCE_FIELDS(ProbeGrid, origin, spacing, probes);
SCONCE_FIELDS(LightPlane, bounds, light);
SCONCE_FIELDS(LightLayer, light, relay, doors, feeds, tiles, probes, probeLight);
SCONCE_FIELDS(CubemapLayer, layer, door, firstMip, tiles);
SCONCE_FIELDS(BakedCubemap, position, box, faces, layers, turn);
SCONCE_FIELDS(BakedLight, lightmaps, probeGrid, lightPlane, layers, cubemaps);
SCONCE_FIELDS(TargetTextures, target, lightmaps, materials);
SCONCE_FIELDS(PackedCodes, width, height, mips, scale, bytes);
SCONCE_FIELDS(PortablePage, light, direction);
SCONCE_FIELDS(Cubemap, position, box, turn);
SCONCE_FIELDS(BakeReport::Finding, kind, object, position, eye, advice);
SCONCE_FIELDS(Reflections, cubemaps, automatic, size, planarResolution);

}  // namespace sconce::baking
