#include "scene/layer_image.hpp"

#include <algorithm>
#include <cassert>

#include <glm/common.hpp>

namespace sconce {
namespace {

std::uint64_t tileKey(int mip, const glm::ivec2& place) {
    constexpr int kBits = 24;
    return (static_cast<std::uint64_t>(mip) << kBits | place.y) << kBits | place.x;
}

// Calls `visit` with each pixel that a tile covers, and the tile's code for it.
template <class Visitor>
void forEachCovered(const LayerTile& tile, HdrImage& image, const glm::ivec2& corner, const Visitor& visit) {
    const glm::ivec2 offset = tile.place * LayerTile::kSide - corner;
    const glm::ivec2 first = glm::max(-offset, 0);
    const glm::ivec2 end = glm::min(glm::ivec2(image.width, image.height) - offset, LayerTile::kSide);
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x)
            visit(image.at(offset.x + x, offset.y + y), glm::vec3(tile.codes[y * LayerTile::kSide + x]));
    }
}

// The monotonized central limiter: van Leer, "Towards the Ultimate Conservative Difference Scheme IV", 1977.
// It is 0 where either side is flat, so no light leaks into the gutter of a dark chart, as it would bilinearly.
glm::vec4 limitedSlope(const glm::vec4& before, const glm::vec4& after) {
    return glm::clamp((before + after) / 2.0f, 2.0f * glm::min(glm::max(before, after), 0.0f),
                      2.0f * glm::max(glm::min(before, after), 0.0f));
}

// Splits each column in two, and returns `count` of the new ones from `first` on, as rows. So twice does both axes.
HdrImage doubledAndTransposed(const HdrImage& image, int first, int count) {
    HdrImage result(image.height, count);
    for (int i = 0; i < count; ++i) {
        const int x = (first + i) / 2;
        const float fromCenter = (first + i) % 2 == 0 ? -0.25f : 0.25f;
        for (int y = 0; y < image.height; ++y) {
            const glm::vec4& own = image.at(x, y);
            result.at(y, i) = own + fromCenter * limitedSlope(own - image.at(x - 1, y), image.at(x + 1, y) - own);
        }
    }
    return result;
}

}  // namespace

void addTile(const LayerTile& tile, const glm::vec3& weight, HdrImage& image, const glm::ivec2& corner) {
    forEachCovered(tile, image, corner, [scale = tile.scale * weight](glm::vec4& pixel, const glm::vec3& code) {
        pixel += glm::vec4(scale * code * glm::abs(code), 0);
    });
}

LayerImage::LayerImage(std::span<const LayerTile> tiles, int page, const glm::ivec2& size, int mipCount)
    : size_(size), lastMip_(mipCount - 1) {
    assert(mipCount > 0);
    for (const LayerTile& tile : tiles) {
        if (tile.page == page) tiles_.emplace_back(tileKey(tile.mip, tile.place), &tile);
    }
    std::sort(tiles_.begin(), tiles_.end());
}

HdrImage LayerImage::read(int mip, const glm::ivec2& corner, const glm::ivec2& size) const {
    assert(mip >= 0 && size.x > 0 && size.y > 0);
    const int stored = std::min(mip, lastMip_);
    const int stride = 1 << (mip - stored);
    const glm::ivec2 last = glm::max(size_ >> stored, 1) - 1;
    const auto texelAt = [&](const glm::ivec2& pixel) { return glm::clamp((corner + pixel) * stride, {0, 0}, last); };
    const glm::ivec2 first = texelAt({0, 0});
    const glm::ivec2 insideSize = texelAt(size - 1) + 1 - first;
    HdrImage inside = readInside(stored, first, insideSize);
    if (inside.empty() || (stride == 1 && insideSize == size)) return inside;

    HdrImage image(size.x, size.y);
    for (int i = 0; i < size.x * size.y; ++i) {
        const glm::ivec2 texel = texelAt({i % size.x, i / size.x}) - first;
        image.pixels[i] = inside.at(texel.x, texel.y);
    }
    return image;
}

HdrImage LayerImage::readInside(int mip, const glm::ivec2& corner, const glm::ivec2& size) const {
    const glm::ivec2 low = corner / LayerTile::kSide, high = (corner + size - 1) / LayerTile::kSide;
    std::vector<const LayerTile*> found;
    int missing = (high.x - low.x + 1) * (high.y - low.y + 1);
    for (int row = low.y; row <= high.y; ++row) {
        auto entry = std::partition_point(tiles_.begin(), tiles_.end(), [&](const Entry& other) {
            return other.first < tileKey(mip, {low.x, row});
        });
        for (; entry != tiles_.end() && entry->first <= tileKey(mip, {high.x, row}); ++entry) {
            if (found.empty() || found.back()->place != entry->second->place) --missing;
            found.push_back(entry->second);
        }
    }

    HdrImage image;
    if (missing > 0 && mip < lastMip_) {
        const glm::ivec2 first = corner / 2 - 1;  // The slopes need one more texel on each side.
        const HdrImage coarse = read(mip + 1, first, (corner + size - 1) / 2 + 2 - first);
        const glm::ivec2 skipped = corner - 2 * first;
        if (!coarse.empty())
            image = doubledAndTransposed(doubledAndTransposed(coarse, skipped.x, size.x), skipped.y, size.y);
        for (const LayerTile* tile : found)
            forEachCovered(*tile, image, corner, [](glm::vec4& pixel, const glm::vec3&) { pixel = glm::vec4(0); });
    }
    if (image.empty() && !found.empty()) image = {size.x, size.y};
    for (const LayerTile* tile : found) addTile(*tile, glm::vec3(1), image, corner);
    return image;
}

}  // namespace sconce
