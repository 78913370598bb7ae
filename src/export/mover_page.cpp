#include "export/mover_page.hpp"

#include <numeric>

#include "core/math.hpp"
#include "scene/probe_light.hpp"
#include "scene/sky.hpp"
#include "sconce/baked_light.hpp"
#include "world/collision/static_geometry.hpp"
#include "world/light/probe_field.hpp"
#include "world/state.hpp"

namespace sconce::exporting {
namespace {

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

Mesh withSeparateTriangles(const Mesh& mesh) {
    Mesh separate{.name = mesh.name, .indices = std::vector<std::uint32_t>(mesh.indices.size())};
    std::iota(separate.indices.begin(), separate.indices.end(), 0);
    forEachAttribute(
        [&](auto& corners, const auto& vertices) {
            if (vertices.empty()) return;
            for (const std::uint32_t index : mesh.indices) corners.push_back(vertices[index]);
        },
        separate, mesh);
    return separate;
}

}  // namespace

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
        Mesh& mesh = scene.meshes[instance.mesh] = withSeparateTriangles(scene.meshes[instance.mesh]);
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

}  // namespace sconce::exporting
