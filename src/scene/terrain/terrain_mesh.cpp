#include "scene/terrain/terrain_mesh.hpp"

#include <cassert>

#include <glm/trigonometric.hpp>

#include "assets/terrain/terrain_grid.hpp"
#include "core/color.hpp"

namespace sconce {
namespace {

glm::vec3 meanAlbedoOf(const Material& material, const Scene& scene) {
    const Map& map = material.map(MapSlot::Color);
    if (!map || scene.textures[map.texture].image.empty()) return material.color;
    const std::vector<BytePixel>& pixels = scene.textures[map.texture].image.pixels;
    glm::dvec3 sum(0);
    for (const BytePixel& pixel : pixels) {
        sum += glm::dvec3(linearFromSrgb(pixel.r), linearFromSrgb(pixel.g), linearFromSrgb(pixel.b));
    }
    return material.color * glm::vec3(sum / static_cast<double>(pixels.size()));
}

// As in terrain_layers.glsl.
float shareWithin(const Band& band, float value) {
    const float inside = std::min(value - band.from, band.to - value);
    return std::clamp(0.5f + inside / std::max(band.fade, 1e-6f), 0.0f, 1.0f);
}

}  // namespace

std::vector<std::uint32_t> gridTriangles(const glm::ivec2& cells) {
    assert(cells.x > 0 && cells.y > 0);
    const glm::uvec2 count = cells + 1;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t z = 0; z + 1 < count.y; ++z) {
        for (std::uint32_t x = 0; x + 1 < count.x; ++x) {
            const std::uint32_t first = z * count.x + x, below = first + count.x;
            indices.insert(indices.end(), {first, below, below + 1, first, below + 1, first + 1});
        }
    }
    return indices;
}

Mesh terrainMesh(const Scene& scene, int mostSamples) {
    const Terrain& terrain = scene.terrain.value();
    std::vector<glm::vec3> albedos;
    for (const TerrainLayer& layer : terrain.layers) {
        albedos.push_back(meanAlbedoOf(scene.materials[layer.material], scene));
    }
    const auto albedoAt = [&](float height, const glm::vec3& normal) {
        const float slope = glm::degrees(std::acos(std::min(normal.y, 1.0f)));
        glm::vec3 albedo = albedos.at(0);
        for (std::size_t i = 1; i < albedos.size(); ++i) {
            const TerrainLayer& layer = terrain.layers[i];
            albedo = glm::mix(albedo, albedos[i], shareWithin(layer.height, height) * shareWithin(layer.slope, slope));
        }
        return albedo;
    };

    const glm::ivec2 last = lastSampleOf(terrain);
    const glm::ivec2 cells = glm::min(last, std::max(mostSamples - 1, 1));
    const int stride = std::max(last.x / cells.x, last.y / cells.y);
    Mesh mesh{.name = "terrain", .indices = gridTriangles(cells)};
    for (int z = 0; z <= cells.y; ++z) {
        for (int x = 0; x <= cells.x; ++x) {
            const glm::vec2 t = glm::vec2(x, z) / glm::vec2(cells), xz = (t - 0.5f) * terrain.size;
            const glm::ivec2 nearest(t * glm::vec2(last) + 0.5f);
            const float height = heightAt(terrain, xz);
            mesh.positions.emplace_back(xz.x, height, xz.y);
            mesh.normals.push_back(
                normalFromGradient(gradientAt(terrain.heights, cellSizeOf(terrain), nearest.x, nearest.y, stride)));
            mesh.uvs[0].push_back(t);
            mesh.colors.emplace_back(albedoAt(height, normalAt(terrain, xz)), 1);
        }
    }
    return mesh;
}

}  // namespace sconce
