#include "baked.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

#include "core/color.hpp"
#include "core/math.hpp"

namespace sconce::test {

Mesh makeFloor(const glm::vec2& min, const glm::vec2& max, float y) {
    return makeQuad({min.x, y, max.y}, {max.x - min.x, 0, 0}, {0, 0, min.y - max.y});
}

Mesh insideOut(Mesh mesh) {
    flipFaces(mesh);
    return mesh;
}

Material matte(float albedo) {
    return {.shading = Shading::Lambert, .color = glm::vec3(albedo)};
}

BakeOptions quickly(int atlas, std::vector<Target> targets) {
    return {.atlas = atlas, .targets = std::move(targets)};
}

LightMeter::LightMeter(const BakedLevel& level, std::size_t target, int mip) : scene_(level.scene) {
    for (const Lightmap& page : level.targets.at(target).lightmaps) {
        pages_.emplace_back(page, std::min(mip, static_cast<int>(page.light.mips.size()) - 1));
        lastPageSide_ = page.light.width;
        sun_ = std::max(sun_, page.sunMask.sun);
    }
}

glm::vec3 LightMeter::onPage(int page, const glm::vec2& uv, const glm::vec3& normal) const {
    if (sun_ < 0) return pages_.at(page).at(uv);
    const Light& sun = scene_.lights.at(sun_);
    const float cosine = std::max(-glm::dot(glm::normalize(normal), glm::normalize(sun.direction)), 0.0f);
    return pages_.at(page).at(uv) + pages_.at(page).sunShareAt(uv) * sun.color * (sun.intensity * cosine / kPi);
}

glm::vec3 LightMeter::color(const glm::vec3& point, const glm::vec3& facing) const {
    for (const Instance& instance : scene_.instances) {
        const Mesh& mesh = scene_.meshes[instance.mesh];
        const glm::dmat3 undo = glm::inverse(glm::dmat3(instance.worldFromObject));
        const glm::dvec3 local = undo * (glm::dvec3(point) - glm::dvec3(instance.worldFromObject[3]));
        for (std::size_t i = 0; i < mesh.indices.size() && instance.lightmap >= 0; i += 3) {
            const auto toCorner = [&](int k) { return glm::dvec3(mesh.positions[mesh.indices[i + k]]) - local; };
            const glm::dvec3 a = toCorner(0), b = toCorner(1), c = toCorner(2);
            const glm::dvec3 normal = glm::cross(b - a, c - a);
            if (glm::dot(glm::normalize(normal * undo), glm::dvec3(facing)) < 0.5) continue;
            if (std::abs(glm::dot(glm::normalize(normal), a)) > 1e-4) continue;
            const glm::dvec3 weights =
                normal * glm::dmat3(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b)) / glm::dot(normal, normal);
            if (weights.x > -1e-6 && weights.y > -1e-6 && weights.z > -1e-6) return onTriangle(instance, i, weights);
        }
    }
    throw std::runtime_error("no face holds that point");
}

float LightMeter::at(const glm::vec3& point, const glm::vec3& facing) const {
    return brightness(color(point, facing));
}

glm::vec3 LightMeter::onTriangle(const Instance& instance, std::size_t first, const glm::vec3& weights) const {
    const Mesh& mesh = scene_.meshes[instance.mesh];
    glm::vec2 uv(0);
    glm::vec3 normal(0);
    for (int k = 0; k < 3; ++k) {
        uv += mesh.lightmapUvs[mesh.indices[first + k]] * weights[k];
        normal += mesh.normals[mesh.indices[first + k]] * weights[k];
    }
    const glm::vec4& rect = instance.lightmapRect;
    return onPage(instance.lightmap, uv * glm::vec2(rect) + glm::vec2(rect.z, rect.w),
                  normal * glm::inverse(glm::mat3(instance.worldFromObject)));
}

glm::vec3 LightMeter::onGround(const glm::vec2& xz) const {
    const Terrain& terrain = scene_.terrain.value();
    const glm::vec4& rect = terrain.lightmapRect;
    const glm::vec2 uv = (xz / terrain.size + 0.5f) * glm::vec2(rect) + glm::vec2(rect.z, rect.w);
    const LightmapCuts& cuts = terrain.lightmapCuts;
    const glm::ivec2 place = glm::ivec2(uv * static_cast<float>(lastPageSide_)) / LightmapCuts::kTileTexels;
    const auto tile = std::ranges::find(cuts.tiles, place, &LightmapCuts::Tile::place);
    if (tile == cuts.tiles.end()) return onPage(terrain.lightmap, uv, normalAt(terrain, xz));
    LightmapCuts::Node node = cuts.nodes.at(tile->root);
    while (node.behind != 0) node = cuts.nodes.at(node.behind + (glm::dot(node.vector, uv) > node.distance ? 1 : 0));
    return onPage(terrain.lightmap, uv + node.vector, normalAt(terrain, xz));
}

void forEachMip(const BakedLevel& level, const std::function<void(const LightMeter&, int mip)>& check) {
    for (std::size_t target = 0; target < level.targets.size(); ++target) {
        for (int mip = 0; mip < level.report.pages[0].mips; ++mip) {
            SCOPED_TRACE(std::string(nameOf(level.targets[target].target)) + ", mip " + std::to_string(mip));
            check(LightMeter(level, target, mip), mip);
        }
    }
}

float densityOf(const BakedLevel& level, const Instance& instance) {
    const Mesh mesh = transformed(level.scene.meshes[instance.mesh], instance.worldFromObject);
    float area = 0;
    float uvArea = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const std::uint32_t a = mesh.indices[i], b = mesh.indices[i + 1], c = mesh.indices[i + 2];
        area += glm::length(glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]));
        uvArea += cross(mesh.lightmapUvs[b] - mesh.lightmapUvs[a], mesh.lightmapUvs[c] - mesh.lightmapUvs[a]);
    }
    const float pageShare = std::abs(uvArea) * instance.lightmapRect.x * instance.lightmapRect.y;
    return std::sqrt(pageShare / area) * static_cast<float>(level.light.at(instance.lightmap).width);
}

}  // namespace sconce::test
