#include <utility>

#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

#include "bake/geometry/raster.hpp"
#include "bake/texels/sites.hpp"

namespace sconce::baking {
namespace {

// The part of a face inside one texel. Each corner holds its UV, then its barycentric weights.
class Fragment {
public:
    Fragment(const Face& face, const glm::vec2& texel)
        : corners_{glm::vec4(face.uvs[0], 0, 0), glm::vec4(face.uvs[1], 1, 0), glm::vec4(face.uvs[2], 0, 1)} {
        for (int axis = 0; axis < 2; ++axis) {
            clip(axis, texel[axis], 1);
            clip(axis, texel[axis] + 1, -1);
        }
    }

    bool empty() const { return count_ == 0; }

    float area() const {
        float sum = 0;
        for (int i = 2; i < count_; ++i)
            sum += cross(glm::vec2(corners_[i - 1] - corners_[0]), glm::vec2(corners_[i] - corners_[0]));
        return std::abs(sum) / 2;
    }

    glm::vec2 middle() const {
        glm::vec2 sum(0);
        for (int i = 0; i < count_; ++i) sum += glm::vec2(corners_[i].z, corners_[i].w);
        return sum / static_cast<float>(count_);
    }

private:
    // Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974.
    void clip(int axis, float limit, float side) {
        const auto before = corners_;
        const int count = std::exchange(count_, 0);
        for (int i = 0; i < count && count_ + 2 <= std::ssize(corners_); ++i) {
            const glm::vec4& next = before[(i + 1) % count];
            const float a = (before[i][axis] - limit) * side;
            const float b = (next[axis] - limit) * side;
            if (a >= 0) corners_[count_++] = before[i];
            if ((a < 0) != (b < 0)) corners_[count_++] = glm::mix(before[i], next, a / (a - b));
        }
    }

    std::array<glm::vec4, 9> corners_;
    int count_ = 3;
};

// Calls `visit` with each texel of the tile that the face touches, as a place in the tile.
template <class Visitor>
void forEachTexel(const Face& face, const Tile& tile, const Visitor& visit) {
    forEachRow(face.uvs, 0, tile.corner, tile.corner + kSiteTileSide, [&](int y, int first, int last) {
        for (int x = first; x <= last; ++x) visit(glm::ivec2(x, y) - tile.corner);
    });
}

void placePatternSites(const Geometry& geometry, const Atlas& atlas, const Tile& tile, Index index,
                       Image<Texel>& texels) {
    const Face& face = geometry.faces[index];
    const glm::mat2 weightsFromUv = glm::inverse(glm::mat2(face.uvs[1] - face.uvs[0], face.uvs[2] - face.uvs[0]));
    forEachTexel(face, tile, [&](const glm::ivec2& place) {
        const glm::vec2 center = glm::vec2(tile.corner + place) + 0.5f - face.uvs[0];
        for (int site = 0; site < kSitesPerTexel; ++site) {
            const glm::vec2 weights = weightsFromUv * (center + kSitePattern[site] / 16.0f);
            if (weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1) {
                texels.at(place.x, place.y).sites[site] =
                    Site(geometry, {index, weights}, atlas.charts[face.chart].texelSize);
            }
        }
    });
}

// A texel that the pattern missed is measured in the middle of the largest sliver in it.
void placeSliverSites(const Geometry& geometry, const Atlas& atlas, const Tile& tile, Image<Texel>& texels) {
    Image<float> largest(kSiteTileSide, kSiteTileSide, -1);
    for (const Index index : tile.faces) {
        const Face& face = geometry.faces[index];
        forEachTexel(face, tile, [&](const glm::ivec2& place) {
            Texel& texel = texels.at(place.x, place.y);
            if (texel.sites[0]) return;
            const Fragment fragment(face, tile.corner + place);
            if (fragment.empty() || fragment.area() <= largest.at(place.x, place.y)) return;
            largest.at(place.x, place.y) = fragment.area();
            texel.sites[1] = Site(geometry, {index, fragment.middle()}, atlas.charts[face.chart].texelSize);
        });
    }
}

}  // namespace

std::vector<Tile> binIntoTiles(const Geometry& geometry, const Atlas& atlas) {
    const auto tilesAcross = [](const Page& page) { return (page.side + kSiteTileSide - 1) / kSiteTileSide; };
    std::vector<Tile> tiles;
    std::vector<std::size_t> firstOfPage;
    for (Index page = 0; page < atlas.pages.size(); ++page) {
        firstOfPage.push_back(tiles.size());
        const int across = tilesAcross(atlas.pages[page]);
        for (int i = 0; i < across * across; ++i)
            tiles.push_back({page, glm::ivec2(i % across, i / across) * kSiteTileSide});
    }
    for (Index index = 0; index < geometry.faces.size(); ++index) {
        const Index page = atlas.charts[geometry.faces[index].chart].page;
        const int across = tilesAcross(atlas.pages[page]);
        Triangle triangle = geometry.faces[index].uvs;
        for (glm::vec2& corner : triangle) corner /= kSiteTileSide;
        forEachRow(triangle, 0.5f / kSiteTileSide, {0, 0}, {across, across}, [&](int y, int first, int last) {
            for (int x = first; x <= last; ++x) tiles[firstOfPage[page] + y * across + x].faces.push_back(index);
        });
    }
    std::erase_if(tiles, [](const Tile& tile) { return tile.faces.empty(); });
    return tiles;
}

Image<Texel> rasterizeSites(const Geometry& geometry, const Atlas& atlas, const Tile& tile) {
    Image<Texel> texels(kSiteTileSide, kSiteTileSide);
    for (const Index face : tile.faces) placePatternSites(geometry, atlas, tile, face, texels);
    for (Texel& texel : texels.pixels) texel.repeatSites();
    placeSliverSites(geometry, atlas, tile, texels);
    for (int y = 0; y < kSiteTileSide; ++y) {
        for (int x = 0; x < kSiteTileSide; ++x) {
            if (texels.at(x, y).repeatSites())
                texels.at(x, y).address = atlas.pages[tile.page].address(tile.corner + glm::ivec2(x, y));
        }
    }
    return texels;
}

}  // namespace sconce::baking
