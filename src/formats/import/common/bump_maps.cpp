#include "formats/import/common/bump_maps.hpp"

#include <glm/geometric.hpp>

#include "core/containers.hpp"

namespace sconce {
namespace {

bool holdsHeights(const ByteImage& image) {
    // Normals point mostly out of the surface, which makes their map far more blue than red or green.
    glm::dvec3 sum(0);
    for (const BytePixel& pixel : image.pixels) sum += glm::dvec3(pixel);
    return sum.b < 1.25 * glm::max(sum.r, sum.g) + 1;
}

// A tiling normal map, green up, of heights whose full range is a hundredth of the image's width.
ByteImage normalMapFromHeights(const ByteImage& heights) {
    constexpr float kRelief = 0.01f;
    const float pixelsPerCode = kRelief * heights.width / 255;
    const auto heightAt = [&](int x, int y) {
        return heights.at((x + heights.width) % heights.width, (y + heights.height) % heights.height).r * pixelsPerCode;
    };
    ByteImage normals(heights.width, heights.height);
    for (int y = 0; y < heights.height; ++y) {
        for (int x = 0; x < heights.width; ++x) {
            const glm::vec3 normal(heightAt(x - 1, y) - heightAt(x + 1, y), heightAt(x, y + 1) - heightAt(x, y - 1), 2);
            normals.at(x, y) = BytePixel(glm::normalize(normal) * 127.5f + 128.0f, 255);
        }
    }
    return normals;
}

}  // namespace

void BumpMaps::settle(Map& bump) {
    if (!bump) return;
    bump.texture = memoized(normalMaps_, bump.texture, [&] {
        const Texture& given = textures_[bump.texture];
        if (!holdsHeights(given.image)) return bump.texture;
        return addTo(textures_, {given.name, normalMapFromHeights(given.image)});
    });
}

}  // namespace sconce
