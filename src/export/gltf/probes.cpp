// The runtime casts rays to learn which probes and suns a point sees. Other engines are given the answers instead.

#include <glm/ext/matrix_transform.hpp>

#include "assets/images/prefilter.hpp"
#include "bake/encode/portable.hpp"
#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "export/gltf/parts.hpp"
#include "formats/baked/light_records.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "scene/contents.hpp"
#include "scene/layer_image.hpp"
#include "scene/probe_light.hpp"
#include "scene/sky.hpp"

namespace sconce::exporting {
namespace {

constexpr int kSightSide = 4;  // Directions along an edge of the cube around a probe.
constexpr std::size_t kSightBytes = std::size_t{6} * kSightSide * kSightSide;

// How many times `way` goes from `from` to the first face that `stops` it. Infinite if none is within `limit`.
template <class Filter>
float shareToWall(const world::State& world, const glm::vec3& from, const glm::vec3& way, float limit,
                  const Filter& stops) {
    constexpr int kMostPanes = 8;
    const float stepPast = 1e-5f * limit;
    float share = 0;
    for (int pane = 0; pane < kMostPanes; ++pane) {
        const auto hit = world.geometry().firstHit(from + share * way, way, limit - share);
        if (!hit) return std::numeric_limits<float>::infinity();
        share += hit->share;
        if (hit->instance < 0 || stops(world.scene.materials[world.scene.instances[hit->instance].material])) break;
        share += stepPast;
    }
    return share;
}

// One over the distance to a flat wall is linear across a cube's face, so a few samples hold a wall exactly.
Bytes sightOf(const world::State& world, const ProbeGrid& grid) {
    constexpr float kFarthest = 4, kCodeOfOneCell = 64;  // The first is in cells.
    Bytes codes(grid.probes.size() * kSightBytes);
    world.geometry();  // Built before the threads share it.
    runBands(countOf(grid.probes), [&](int first, int end) {
        for (std::size_t i = first * kSightBytes; i < end * kSightBytes; ++i) {
            const Probe& probe = grid.probes[i / kSightBytes];
            const auto face = static_cast<int>(i % kSightBytes) / (kSightSide * kSightSide);
            const auto along = [](std::size_t step) {
                return 2 * static_cast<float>(step % kSightSide) / (kSightSide - 1) - 1;
            };
            glm::vec3 way;
            way[face / 2] = face % 2 == 0 ? 1 : -1;
            way[(face / 2 + 1) % 3] = along(i);
            way[(face / 2 + 2) % 3] = along(i / kSightSide);
            const float cells =
                shareToWall(world, positionOf(grid, probe), way * cellSizeOf(grid, probe.level), kFarthest, isOpaque);
            codes[i] = static_cast<std::uint8_t>(std::min(std::ceil(kCodeOfOneCell / std::sqrt(cells)), 255.0f));
        }
    });
    return codes;
}

Json addRecords(GlbBuilder& glb, const ScaledFile& file) {
    return {{"bufferView", glb.addBufferView(deflated(file.bytes))}, {"scale", file.scale}};
}

// As planeLightOn() in probes.glsl, but for the ambient light that does not follow the plane's.
ProbeLight probeOnPlane(const glm::vec3& light, const glm::vec3& ambient) {
    constexpr float kFromAbove = 2, kFloorBounce = 0.3f, kAmbientPerLight = 0.6f;
    const glm::vec3 grey(brightness(light));
    ProbeSum sum;
    sum.addGlow(kFromAbove * grey, {0, 1, 0});
    sum.addGlow(kFromAbove * kFloorBounce * grey, {0, -1, 0});
    ProbeLight probe = sum.total();
    probe.harmonics[0] += kAmbientPerLight * grey * ambient;
    return probe;
}

// One storey of probes, on every few of the plane's texels. `layers` get their probes.
ProbeGrid gridOfPlane(const LightPlane& plane, const glm::vec3& ambient, std::vector<LightLayer>& layers) {
    constexpr float kMostAlong = 64, kAmbientInDark = 0.3f;
    const glm::vec2 size(plane.bounds.size().x, plane.bounds.size().z), texels(plane.light.width, plane.light.height);
    const float spacing = std::max({size.x / texels.x, size.x / kMostAlong, size.y / kMostAlong});
    ProbeGrid grid{plane.bounds.min + glm::vec3(spacing, 0, spacing) / 2.0f, spacing};
    const auto lightAt = [&](const HdrImage& image, const Probe& probe) {
        const glm::vec2 place = (glm::vec2(probe.corner.x, probe.corner.z) + 0.5f) * spacing / size;
        const glm::ivec2 texel = glm::min(place * texels, texels - 1.0f);
        return probeOnPlane(image.at(texel.x, texel.y), ambient);
    };
    const glm::ivec2 counts = glm::max(glm::round(size / spacing), 1.0f);
    for (int i = 0; i < counts.x * counts.y; ++i) {
        Probe& probe = grid.probes.emplace_back(Probe{.corner = {i % counts.x, 0, i / counts.x}});
        probe.light = lightAt(plane.light, probe);
        probe.light.harmonics[0] += (kAmbientInDark - 1) * ambient;  // A loader adds all of it.
    }
    for (LightLayer& layer : layers) {
        HdrImage added(plane.light.width, plane.light.height);
        for (const LayerTile& tile : layer.tiles) {
            if (tile.page == LayerTile::kLightPlane) addTile(tile, glm::vec3(1), added);
        }
        for (std::uint32_t i = 0; i < grid.probes.size(); ++i) {
            const ProbeLight light = lightAt(added, grid.probes[i]);
            if (light.harmonics[0] == glm::vec3(0)) continue;
            layer.probes.push_back(i);
            layer.probeLight.push_back(light);
        }
    }
    return grid;
}

// For a level that was baked without probes.
ProbeGrid gridOfSky(const Scene& scene, std::vector<LightLayer>& layers) {
    constexpr int kSide = 16;
    const std::vector<CubeTexel> texels = texelsOf(cubeOfSky(scene.sky, kSide));
    float sphere = 0;
    for (const CubeTexel& texel : texels) sphere += texel.solidAngle;
    ProbeSum sum;
    for (const CubeTexel& texel : texels)
        sum.addGlow(texel.radiance * (4 * texel.solidAngle / sphere), texel.direction);
    const int skySwitch = switchOfSky(scene);
    for (LightLayer& layer : layers) {
        if (skySwitch < 0 || layer.light != skySwitch || !layer.doors.empty()) continue;
        layer.probes = {0};
        layer.probeLight = {sum.total()};
        return {.probes = {Probe()}};
    }
    return {.probes = {{.light = sum.total()}}};
}

}  // namespace

void addProbes(GlbBuilder& glb, const world::State& world, Json& light) {
    const BakedLight& baked = world.baked();
    const bool hasGrid = baked.probeGrid && !baked.probeGrid->probes.empty(), hasPlane = !hasGrid && baked.lightPlane;
    std::vector<LightLayer> layers = baked.layers;
    const ProbeGrid grid = hasGrid    ? *baked.probeGrid
                           : hasPlane ? gridOfPlane(*baked.lightPlane, world.scene.ambient, layers)
                                      : gridOfSky(world.scene, layers);
    Json probes{{"origin", listOf(grid.origin)}, {"spacing", grid.spacing}, {"holdSuns", hasPlane}};
    probes.update(addRecords(glb, encodeProbes(grid.probes)));
    if (hasGrid) probes["sight"]["bufferView"] = glb.addBufferView(deflated(sightOf(world, grid)));
    light["probes"] = std::move(probes);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (!layers[i].probes.empty()) light["layers"][i]["probes"] = addRecords(glb, encodeLayerProbes(layers[i]));
    }
}

Json addSunShadow(GlbBuilder& glb, const world::State& world, const glm::vec3& direction) {
    constexpr float kMostTexels = 1024, kTexelsPerProbe = 32, kDeepestCode = 32000;
    // Upright, so that the shadows of walls' edges follow its columns.
    const glm::vec3 across = normalizeOr(glm::cross(glm::vec3(0, 1, 0), direction), {1, 0, 0});
    const glm::mat3 turn = glm::transpose(glm::mat3(across, glm::cross(direction, across), direction));
    const Bounds box = transformed(boundsOf(world.scene), glm::mat4(turn));
    const float spacing = world.baked().probeGrid ? world.baked().probeGrid->spacing : 0;
    // Rays through a terrain are slow, and its shadows are soft.
    const float mostTexels = world.scene.terrain ? kMostTexels / 2 : kMostTexels;
    const float texel = std::max({spacing / kTexelsPerProbe, maxComponent(box.size()) / mostTexels, 1e-9f});
    // Its sides are in texels, and its depth in halves of one.
    const glm::vec3 steps(texel, texel, texel / 2), corner = box.min - steps;
    const glm::ivec3 counts = glm::ceil(box.size() / steps) + 2.0f;
    glm::mat4 mapFromWorld(turn);
    mapFromWorld[3] = {-corner, 1};
    mapFromWorld = glm::scale(glm::mat4(1), 1.0f / steps) * mapFromWorld;

    const auto stopsSun = [](const Material& material) {
        return material.transmission < 0.5f && (material.alphaMode != AlphaMode::Blend || material.opacity > 0.5f);
    };
    CodePlanes depths(counts.x, counts.y);
    world.geometry();
    runBands(counts.y, [&](int first, int end) {
        for (int i = first * counts.x; i < end * counts.x; ++i) {
            const glm::vec3 place(glm::vec2(i % counts.x, i / counts.x) + 0.5f, 0);
            const float depth = shareToWall(world, (corner + place * steps) * turn, direction * steps.z,
                                            static_cast<float>(counts.z), stopsSun);
            depths.pixels[i] = {std::min(std::round(depth), kDeepestCode), 0, 0};
        }
    });
    return {{"matrix", listOf(mapFromWorld)}, {"depths", addCodes(glb, packCodes({&depths, 1}))}};
}

}  // namespace sconce::exporting
