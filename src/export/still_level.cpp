#include "export/still_level.hpp"

#include <glm/gtc/packing.hpp>

#include "bake/encode/light.hpp"
#include "core/math.hpp"
#include "export/mover_page.hpp"
#include "export/plain_maps.hpp"
#include "export/terrain_pieces.hpp"
#include "scene/terrain_mesh.hpp"
#include "sconce/baked_light.hpp"
#include "world/light/layer_sum.hpp"
#include "world/state.hpp"

namespace sconce::exporting {
namespace {

constexpr int kMostTerrainSamples = 513;

std::vector<HdrImage> bakedPagesOf(const World& world) {
    world::LayerSum layers(world::State::of(world));
    layers.update();
    std::vector<HdrImage> pages;
    for (const Lightmap& lightmap : bakedLightOf(world.scene()).lightmaps) {
        const auto added = layers.mipsOf(static_cast<int>(pages.size()));
        std::vector<glm::vec4>& texels = pages.emplace_back(unpackLight(lightmap, 0)).pixels;
        if (added.empty()) continue;
        for (std::size_t i = 0; i < texels.size(); ++i) {
            texels[i] = glm::max(texels[i] + glm::unpackHalf(added[0].image.pixels[i]), 0.0f);
        }
    }
    return pages;
}

Mesh posed(Mesh mesh, std::span<const glm::mat3x4> jointRows) {
    for (std::size_t i = 0; !jointRows.empty() && i < mesh.joints.size(); ++i) {
        glm::mat3x4 rows(0);
        for (int k = 0; k < 4; ++k) rows += jointRows[mesh.joints[i][k]] * mesh.weights[i][k];
        const auto turned = [&](const glm::vec3& way) { return normalizeOr(glm::vec4(way, 0) * rows, way); };
        mesh.positions[i] = glm::vec4(mesh.positions[i], 1) * rows;
        mesh.normals[i] = turned(mesh.normals[i]);
        if (!mesh.tangents.empty()) mesh.tangents[i] = glm::vec4(turned(mesh.tangents[i]), mesh.tangents[i].w);
    }
    mesh.joints.clear();
    mesh.weights.clear();
    return mesh;
}

void addTerrain(Scene& scene) {
    const Terrain& terrain = *scene.terrain;
    Mesh mesh = terrainMesh(scene, kMostTerrainSamples);
    const glm::vec4& rect = terrain.lightmapRect;
    for (const glm::vec2& t : mesh.uvs[0]) mesh.lightmapUvs.push_back(t * glm::vec2(rect) + glm::vec2(rect.z, rect.w));
    if (terrain.lightmap >= 0)
        followLightmapCuts(mesh, terrain.lightmapCuts, bakedLightOf(scene).lightmaps[terrain.lightmap].light.width);
    Instance& instance = addObject(scene, std::move(mesh), {.name = "terrain", .shading = Shading::Lambert});
    instance.name = "terrain";
    instance.lightmap = terrain.lightmap;
}

}  // namespace

StillLevel stillOf(const World& world) {
    StillLevel still{world.scene(), bakedPagesOf(world)};
    Scene& scene = still.scene;
    makeMapsPlain(scene);
    for (int i = 0; i < static_cast<int>(scene.instances.size()); ++i) {
        Instance& instance = scene.instances[i];
        if (instance.lightmap >= 0) continue;
        scene.meshes.push_back(posed(scene.meshes[instance.mesh], world::State::of(world).jointRows(i)));
        instance.mesh = static_cast<int>(scene.meshes.size()) - 1;
    }
    if (scene.terrain) addTerrain(scene);
    std::erase_if(scene.instances, [&](const Instance& instance) {
        return !instance.visible || scene.meshes[instance.mesh].indices.empty();
    });

    HdrImage movers = chartMovers(world, scene, static_cast<int>(still.pages.size()));
    if (!movers.empty()) still.pages.push_back(std::move(movers));
    for (HdrImage& page : still.pages) {
        for (glm::vec4& texel : page.pixels) texel += glm::vec4(scene.ambient, 0);
    }
    return still;
}

}  // namespace sconce::exporting
