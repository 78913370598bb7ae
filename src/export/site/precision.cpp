#include "export/site/precision.hpp"

#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "sconce/baked_light.hpp"

namespace sconce {
namespace {

int bitsFor(float steps) {
    constexpr float kLeast = 1 << 12, kMost = 1 << 24;
    return static_cast<int>(std::ceil(std::log2(std::clamp(steps, kLeast, kMost))));
}

glm::vec2 sizeOf(const Texture& texture) {
    return {std::max(texture.packed.width, texture.image.width), std::max(texture.packed.height, texture.image.height)};
}

glm::mat2 texelsFromUv(const Map& map, const Scene& scene) {
    const glm::vec2 size = sizeOf(scene.textures[map.texture]);
    return {glm::vec2(map.transform[0]) * size, glm::vec2(map.transform[1]) * size};
}

// For each UV set, the mesh's area and that of its UVs.
std::array<glm::dvec2, 2> areasOf(const Mesh& mesh) {
    std::array<glm::dvec2, 2> areas{};
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto edge = [&](const auto& values, int end) {
            return values[mesh.indices[first + end]] - values[mesh.indices[first]];
        };
        const float area = glm::length(glm::cross(edge(mesh.positions, 1), edge(mesh.positions, 2)));
        for (int set = 0; set < 2; ++set) {
            const std::vector<glm::vec2>& uvs = mesh.uvs[set];
            if (!uvs.empty())
                areas[set] += glm::dvec2(area, std::abs(glm::determinant(glm::mat2(edge(uvs, 1), edge(uvs, 2)))));
        }
    }
    return areas;
}

// A mip's errors reach four times the texels of the one above, so its steps are half as long.
packed::ImagePrecision precisionFor(float step, const std::function<float(int mip)>& neglectOf) {
    constexpr float kFinestStep = 0.5f, kBlockErrorPerStep = 0.12f;
    return {[=](int mip) { return glm::max(std::ldexp(step, -mip) * neglectOf(mip), kFinestStep); },
            kBlockErrorPerStep * step * neglectOf(0)};
}

}  // namespace

int uvBitsOf(const Scene& scene) {
    float steps = 0;
    for (const Material& material : scene.materials) {
        constexpr float kStepsForShaders = 1 << 16;  // There is no telling what they make of UVs.
        if (material.shader) steps = std::max(steps, kStepsForShaders);
        for (const Map& map : material.maps) {
            if (!map) continue;
            const glm::mat2 axes = texelsFromUv(map, scene);
            const float stepsInTexel = map.nearest ? 512 : 8;  // The edge of a large square shows where it lies.
            steps = std::max({steps, stepsInTexel * glm::length(axes[0]), stepsInTexel * glm::length(axes[1])});
        }
    }
    return bitsFor(steps);
}

int lightmapUvBitsOf(const Scene& scene) {
    int side = 0;
    for (const Lightmap& page : bakedLightOf(scene).lightmaps)
        side = std::max({side, page.light.width, page.light.height});
    return bitsFor(16.0f * static_cast<float>(side));
}

MaterialPrecision::MaterialPrecision(const Scene& scene) : texelSides_(scene.textures.size()) {
    constexpr float kTexelsOfLargeLevel = 50e6f, kLeastThrift = 0.3f;
    float texels = 0;
    for (const Texture& texture : scene.textures) texels += sizeOf(texture).x * sizeOf(texture).y;
    thrift_ = std::clamp(std::sqrt(texels / kTexelsOfLargeLevel), kLeastThrift, 1.0f);

    std::vector<std::array<glm::dvec2, 2>> areas;
    for (const Mesh& mesh : scene.meshes) areas.push_back(areasOf(mesh));
    for (const Instance& instance : scene.instances) {
        const double scale = std::cbrt(std::abs(glm::determinant(glm::dmat3(instance.worldFromObject))));
        for (const Map& map : scene.materials[instance.material].maps) {
            if (!map) continue;
            const glm::dvec2 area = areas[instance.mesh][map.uvSet];
            const double count = area.y * std::abs(glm::determinant(texelsFromUv(map, scene)));
            float& side = texelSides_[map.texture];
            if (count > 0) side = std::max(side, static_cast<float>(scale * std::sqrt(area.x / count)));
        }
    }
}

packed::ImagePrecision MaterialPrecision::of(int texture, const TextureUse& use) const {
    constexpr float kColorStep = 14, kNormalStep = 28, kFinishStep = 24;  // In codes.
    const float step = thrift_ * (use.srgb ? kColorStep : use.normal ? kNormalStep : kFinishStep);
    // A mip whose texels are under a pixel from a few steps away is seldom seen.
    const auto neglectOf = [side = texelSides_[texture]](int mip) {
        constexpr float kPixelNearby = 0.004f, kMostNeglect = 2.5f;
        return side > 0 ? std::clamp(std::sqrt(kPixelNearby / std::ldexp(side, mip)), 1.0f, kMostNeglect) : 1;
    };
    return precisionFor(step, neglectOf);
}

packed::ImagePrecision precisionOfDirections() {
    constexpr float kStep = 32;
    return {precisionFor(kStep, [](int) { return 1.0f; }).stepOf};
}

}  // namespace sconce
