#include "bake/encode/light.hpp"
#include "bake/geometry/raster.hpp"
#include "scene/terrain/terrain_mesh.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce {
namespace {

// Finds each texel's normal from the triangle that it is in, or else the nearest.
class NormalPainter {
public:
    explicit NormalPainter(const glm::ivec2& size) : normals_(size.x, size.y, {0, 1, 0, kFar}) {}

    void paint(const Mesh& mesh, std::span<const glm::vec2> uvs, const glm::vec4& rect) {
        const glm::vec2 size(normals_.width, normals_.height);
        for (std::size_t first = 0; first + 2 < mesh.indices.size(); first += 3) {
            baking::Triangle corners;
            glm::mat3 normals;
            for (int k = 0; k < 3; ++k) {
                corners[k] = (uvs[mesh.indices[first + k]] * glm::vec2(rect) + glm::vec2(rect.z, rect.w)) * size;
                normals[k] = mesh.normals[mesh.indices[first + k]];
            }
            baking::forEachRow(corners, kReach, {0, 0}, size, [&](int y, int left, int right) {
                for (int x = left; x <= right; ++x) offer(corners, normals, x, y);
            });
        }
    }

    glm::vec3 at(int x, int y) const { return normalizeOr(normals_.at(x, y), {0, 1, 0}); }

private:
    static constexpr float kReach = 1, kFar = 1e9f;

    void offer(const baking::Triangle& corners, const glm::mat3& normals, int x, int y) {
        const glm::vec2 center = glm::vec2(x, y) + 0.5f;
        const float sign = cross(corners[1] - corners[0], corners[2] - corners[0]) < 0 ? -1 : 1;
        glm::vec3 weights;
        for (int k = 0; k < 3; ++k)
            weights[k] = std::max(sign * cross(corners[(k + 1) % 3] - center, corners[(k + 2) % 3] - center), 1e-12f);
        weights /= weights.x + weights.y + weights.z;
        const float distance = glm::distance(glm::mat3x2(corners[0], corners[1], corners[2]) * weights, center);
        if (distance < normals_.at(x, y).w) normals_.at(x, y) = {normals * weights, distance};
    }

    HdrImage normals_;  // With the distance to their triangle.
};

}  // namespace

HdrImage unpackLightWithSun(const Scene& scene, int page, int mip) {
    const Lightmap& lightmap = bakedLightOf(scene).lightmaps[page];
    const LightSampler sampler(lightmap, mip);
    HdrImage light = sampler.image();
    if (lightmap.sunMask.sun < 0) return light;

    NormalPainter normals({light.width, light.height});
    for (const Instance& instance : scene.instances) {
        if (instance.lightmap != page) continue;
        const Mesh mesh = transformed(scene.meshes[instance.mesh], instance.worldFromObject);
        normals.paint(mesh, mesh.lightmapUvs, instance.lightmapRect);
    }
    if (scene.terrain && scene.terrain->lightmap == page) {
        const Mesh ground = terrainMesh(scene, light.width / 2 + 1);
        normals.paint(ground, ground.uvs[0], scene.terrain->lightmapRect);
    }
    const Light& sun = scene.lights[lightmap.sunMask.sun];
    const glm::vec3 toSun = -normalizeOr(sun.direction, {0, -1, 0});
    for (int y = 0; y < light.height; ++y) {
        for (int x = 0; x < light.width; ++x) {
            const glm::vec3 share = sampler.sunShareAt((glm::vec2(x, y) + 0.5f) / glm::vec2(light.width, light.height));
            const float cosine = std::max(glm::dot(normals.at(x, y), toSun), 0.0f);
            light.at(x, y) += glm::vec4(sun.color * share * (sun.intensity * cosine / kPi), 0);
        }
    }
    return light;
}

}  // namespace sconce
