#include "export/still_level.hpp"

#include <numeric>

#include "assets/animation/rig.hpp"
#include "assets/meshes/weld.hpp"
#include "bake/encode/light.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "scene/layer_image.hpp"
#include "scene/probe_light.hpp"
#include "scene/sky.hpp"
#include "scene/terrain_mesh.hpp"
#include "sconce/baked_light.hpp"
#include "world/collision/static_geometry.hpp"
#include "world/light/layer_weights.hpp"
#include "world/light/probe_field.hpp"
#include "world/state.hpp"

namespace sconce::exporting {
namespace {

constexpr int kMostTerrainSamples = 513;

std::vector<HdrImage> bakedPagesOf(const World& world) {
    world::LayerWeights weights(world::State::of(world));
    const std::vector<std::size_t> shown = weights.update();
    const BakedLight& baked = bakedLightOf(world.scene());
    std::vector<HdrImage> pages;
    for (int index = 0; index < std::ssize(baked.lightmaps); ++index) {
        HdrImage& page = pages.emplace_back(unpackLight(baked.lightmaps[index], 0));
        const glm::ivec2 size(page.width, page.height);
        const auto mipCount = static_cast<int>(baked.lightmaps[index].light.mips.size());
        for (const std::size_t layer : shown) {
            const HdrImage added = LayerImage(baked.layers[layer].tiles, index, size, mipCount).read(0, {0, 0}, size);
            for (std::size_t i = 0; i < added.pixels.size(); ++i)
                page.pixels[i] += glm::vec4(weights[layer], 0) * added.pixels[i];
        }
        for (glm::vec4& texel : page.pixels) texel = glm::max(texel, 0.0f);
    }
    return pages;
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

class MoverLight {
public:
    explicit MoverLight(const World& world) : world_(world) {
        if (!bakedLightOf(world.scene()).probeGrid && !bakedLightOf(world.scene()).lightPlane) return;
        probes_.emplace(world::State::of(world)).update();
    }

    // At a triangle's corner, or as near to that as can be seen from its middle: a door's corners are in its frame.
    glm::vec3 on(const glm::vec3& corner, const glm::vec3& middle, const glm::vec3& normal) const {
        constexpr float kLift = 0.03f;  // So that each face of a door has its own room's light.
        constexpr float kShort = 0.85f;
        const glm::vec3 start = middle + kLift * normal, way = corner - middle;
        const auto wall = world::State::of(world_).geometry().firstHit(start, start + way);
        const glm::vec3 point = start + way * (kShort * (wall ? wall->share : 1));
        const Scene& scene = world_.scene();
        if (probes_ && !bakedLightOf(scene).probeGrid)
            return probes_->lightAround(point);  // A light plane holds the suns.

        glm::vec3 light = probes_ ? lightOn(probes_->lightAt(point), normal) : skyRadiance(scene.sky, normal);
        for (const Light& sun : scene.lights) {
            const float cosine = -glm::dot(normal, sun.direction);
            if (sun.type != LightType::Directional || sun.mode == LightMode::Dynamic || cosine <= 0) continue;
            if (world_.castRay({.origin = point, .direction = -sun.direction, .hitsActors = false})) continue;
            light += sun.color * (sun.intensity * (sun.mode == LightMode::Baked ? 1 : sun.level) * cosine / kPi);
        }
        return glm::max(light, 0.0f);
    }

private:
    const World& world_;
    std::optional<world::ProbeField> probes_;
};

// Gives each of the scene's instances that has no lightmap a place on `page`, and returns that page: the light that the
// world's probes and suns give it. Each must have a mesh of its own. The page is empty if there are none.
// A triangle's corners lie on the centres of three texels of a 2x2 block, so that filtering blends their light.
HdrImage chartMovers(const World& world, Scene& scene, int page) {
    std::size_t triangles = 0;
    for (const Instance& instance : scene.instances) {
        if (instance.lightmap < 0) triangles += scene.meshes[instance.mesh].triangleCount();
    }
    const int blocksInRow = static_cast<int>(std::ceil(std::sqrt(triangles)));
    HdrImage image(2 * blocksInRow, 2 * blocksInRow);
    const MoverLight light(world);
    constexpr std::array kCorners{glm::ivec2(0, 0), glm::ivec2(1, 0), glm::ivec2(0, 1)};

    int block = 0;
    for (Instance& instance : scene.instances) {
        if (instance.lightmap >= 0) continue;
        instance.lightmap = page;
        Mesh& mesh = scene.meshes[instance.mesh];
        selectVertices(mesh, mesh.indices);  // Each corner becomes a vertex of its own.
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
        mesh.lightmapUvs.resize(mesh.positions.size());
        const Mesh placed = transformed(mesh, instance.worldFromObject);
        for (std::size_t first = 0; first < mesh.positions.size(); first += 3, ++block) {
            const glm::ivec2 origin = 2 * glm::ivec2(block % blocksInRow, block / blocksInRow);
            const glm::vec3* corners = &placed.positions[first];
            const glm::vec3 middle = (corners[0] + corners[1] + corners[2]) / 3.0f;
            std::array<glm::vec4, 3> values{};
            for (int k = 0; k < 3; ++k) {
                const glm::ivec2 texel = origin + kCorners[k];
                values[k] = {light.on(corners[k], middle, placed.normals[first + k]), 1};
                image.at(texel.x, texel.y) = values[k];
                mesh.lightmapUvs[first + k] = (glm::vec2(texel) + 0.5f) / static_cast<float>(image.width);
            }
            image.at(origin.x + 1, origin.y + 1) = glm::max(values[1] + values[2] - values[0], 0.0f);
        }
    }
    return image;
}

}  // namespace

StillLevel stillOf(const World& world) {
    StillLevel still{world.scene(), bakedPagesOf(world)};
    Scene& scene = still.scene;
    makeMapsPlain(scene);
    for (int i = 0; i < countOf(scene.instances); ++i) {
        Instance& instance = scene.instances[i];
        if (instance.lightmap >= 0) continue;
        const std::span<const Rows> joints = world::State::of(world).jointRows(i);
        Mesh own = morphed(scene.meshes[instance.mesh], world::State::of(world).morphWeights(i));
        instance.mesh = addTo(scene.meshes, joints.empty() ? std::move(own) : skinned(std::move(own), joints));
    }
    if (scene.terrain) addTerrain(scene);
    std::erase_if(scene.instances, [&](const Instance& instance) {
        return !instance.visible || scene.meshes[instance.mesh].indices.empty();
    });

    HdrImage movers = chartMovers(world, scene, countOf(still.pages));
    if (!movers.empty()) still.pages.push_back(std::move(movers));
    for (HdrImage& page : still.pages) {
        for (glm::vec4& texel : page.pixels) texel += glm::vec4(scene.ambient, 0);
    }
    return still;
}

}  // namespace sconce::exporting
