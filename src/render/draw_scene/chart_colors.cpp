#include "render/draw_scene/chart_colors.hpp"

#include <numeric>
#include <unordered_map>

#include <glm/packing.hpp>

#include "core/random.hpp"

namespace sconce::render {

std::vector<BytePixel> chartColors(const Mesh& mesh) {
    const std::vector<glm::vec2>& uvs = mesh.lightmapUvs;
    std::vector<std::uint32_t> parents(uvs.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root = [&](std::uint32_t vertex) {
        while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
        return vertex;
    };
    const auto join = [&](std::uint32_t a, std::uint32_t b) {
        const std::uint32_t kept = root(b);
        parents[root(a)] = kept;
    };

    // A chart goes on across the seams of normals and textures, where two vertices share one place on the page.
    std::unordered_map<std::uint32_t, std::uint32_t> firstAt;
    for (std::uint32_t vertex = 0; vertex < uvs.size(); ++vertex) {
        join(vertex, firstAt.try_emplace(glm::packUnorm2x16(uvs[vertex]), vertex).first->second);
    }
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) join(mesh.indices[i], mesh.indices[i - i % 3]);

    std::vector<BytePixel> colors;
    for (std::uint32_t vertex = 0; vertex < uvs.size(); ++vertex) {
        colors.emplace_back(glm::unpackUnorm4x8(hash(glm::packUnorm2x16(uvs[root(vertex)]), 1)) * 255.0f);
    }
    return colors;
}

}  // namespace sconce::render
