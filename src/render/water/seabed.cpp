#include "render/water/seabed.hpp"

#include "assets/terrain/terrain_grid.hpp"
#include "core/parallel.hpp"
#include "render/terrain/relief_map.hpp"

namespace sconce::render {
namespace {

// By two sweeps of a chamfer: Rosenfeld and Pfaltz, "Sequential Operations in Digital Picture Processing", 1966.
Image<float> distancesToLand(const Terrain& terrain, float level) {
    const Image<float>& heights = terrain.heights;
    const glm::vec2 cell = cellSizeOf(terrain);
    Image<float> distances(heights.width, heights.height);
    for (std::size_t i = 0; i < heights.pixels.size(); ++i) {
        distances.pixels[i] = heights.pixels[i] >= level ? 0 : glm::length(terrain.size);
    }
    const int count = heights.width * heights.height;
    for (const int way : {1, -1}) {
        for (int i = way > 0 ? 0 : count - 1; i >= 0 && i < count; i += way) {
            const int x = i % heights.width, z = i / heights.width;
            const auto reachFrom = [&](int dx, int dz, float step) {
                if (!distances.contains(x - dx, z - dz)) return;
                distances.pixels[i] = std::min(distances.pixels[i], distances.at(x - dx, z - dz) + step);
            };
            reachFrom(way, 0, cell.x);
            reachFrom(0, way, cell.y);
            reachFrom(1, way, glm::length(cell));
            reachFrom(-1, way, glm::length(cell));
        }
    }
    return distances;
}

}  // namespace

Terrain seabedOf(const Terrain& terrain, const Water& water, int mostSide) {
    constexpr int kMostCells = 1536;
    const glm::ivec2 cells = glm::min(lastSampleOf(terrain), std::min(kMostCells, mostSide - 1));
    Terrain seabed{.heights = Image<float>(cells.x + 1, cells.y + 1), .size = terrain.size};
    runBands(cells.y + 1, [&](int first, int end) {
        for (int z = first; z < end; ++z) {
            for (int x = 0; x <= cells.x; ++x) {
                seabed.heights.at(x, z) = heightAt(terrain, (glm::vec2(x, z) / glm::vec2(cells) - 0.5f) * terrain.size);
            }
        }
    });
    if (water.shelf > 0) {
        const Image<float> distances = distancesToLand(seabed, water.level);
        for (std::size_t i = 0; i < distances.pixels.size(); ++i)
            seabed.heights.pixels[i] -= water.shelf * distances.pixels[i];
    }
    return seabed;
}

Image<glm::vec2> depthAndSunlight(const Terrain& seabed, float level, const glm::vec3& sunDirection) {
    constexpr float kDeepest = 6e4f;  // What a half float holds.
    const Image<std::uint8_t> sunlight = sunlightOver(seabed, sunDirection, level);
    Image<glm::vec2> texels(sunlight.width, sunlight.height);
    for (std::size_t i = 0; i < texels.pixels.size(); ++i) {
        texels.pixels[i] = {std::clamp(level - seabed.heights.pixels[i], -kDeepest, kDeepest),
                            sunlight.pixels[i] / 255.0f};
    }
    return texels;
}

}  // namespace sconce::render
