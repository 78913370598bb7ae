#include "bake/unwrap/kept/islands.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <map>
#include <optional>
#include <span>

#include <fmt/core.h>

#include "assets/meshes/weld.hpp"
#include "bake/geometry/raster.hpp"
#include "bake/unwrap/kept/checks.hpp"
#include "bake/unwrap/packing/page_set.hpp"

namespace sconce::baking {
namespace {

constexpr int kMostKeptMips = 4;
constexpr int kLargestKeptSide = 4096;

// In texels.
constexpr float kFilterReach = 0.495f;  // A half, less enough that a texel read by rounding alone does not count.
constexpr float kPageInset = 0.01f;     // A UV of exactly 1 would lie in a texel beyond the page.

struct IslandAreas {
    double surface = 0;
    double uvs = 0;
};

// Which island comes near each texel of a page, when it is drawn with another side.
struct Claims {
    Image<Index> charts;
    std::optional<std::pair<Index, Index>> dispute;  // The first two that want the same texel.
};

Claims claimTexels(const Geometry& geometry, const Atlas& atlas, std::span<const Index> islands, int ownSide, int side,
                   float reach) {
    Claims claims{Image<Index>(side, side, kNone)};
    const float scale = static_cast<float>(side) / static_cast<float>(ownSide);
    for (const Index island : islands) {
        const auto claimRow = [&](int y, int first, int last) {
            for (Index& claim : std::span(&claims.charts.at(first, y), last - first + 1)) {
                if (claim == kNone) claim = island;
                if (claim != island && !claims.dispute) claims.dispute = {claim, island};
            }
        };
        for (const Index face : atlas.charts[island].faces)
            forEachRow(scaled(geometry.faces[face].uvs, scale), reach, {0, 0}, {side, side}, claimRow);
    }
    return claims;
}

// Gives each free cell to the nearest island, so that no mip that an engine makes for itself takes in black.
// A cell that filtering reads goes to its reader first.
void growOwners(Image<Index>& owners, const Image<Index>& readers) {
    std::vector<glm::ivec2> queue;
    for (int y = 0; y < owners.height; ++y) {
        for (int x = 0; x < owners.width; ++x) {
            if (owners.at(x, y) != kNone) queue.emplace_back(x, y);
        }
    }
    for (const bool onlyRead : {true, false}) {
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const Index owner = owners.at(queue[next].x, queue[next].y);
            for (int i = 0; i < 9; ++i) {
                const glm::ivec2 cell = queue[next] + glm::ivec2(i % 3 - 1, i / 3 - 1);
                if (!owners.contains(cell.x, cell.y) || owners.at(cell.x, cell.y) != kNone) continue;
                if (onlyRead && readers.at(cell.x, cell.y) != owner) continue;
                owners.at(cell.x, cell.y) = owner;
                queue.push_back(cell);
            }
        }
    }
}

// The page has as many mips as keep its islands apart, and a cell is a texel of the last.
// Returns two islands that not even the first mip keeps apart, if there are any.
std::optional<std::pair<Index, Index>> addPageOf(const Geometry& geometry, std::span<const Index> islands, int side,
                                                 Atlas& atlas) {
    if (atlas.pages.size() >= kMostPages ||
        static_cast<float>(atlas.addressCount() + side * side) > kMostTexelsInPages) {
        throw Error(
            fmt::format("a page for each model would pass the limit of {} pages or {:.0f} million texels; "
                        "use a smaller atlas, or join models",
                        kMostPages, kMostTexelsInPages / 1e6));
    }
    for (int mips = kMostKeptMips;; --mips) {
        const int cell = 1 << (mips - 1);
        if (side % cell != 0 || side < 4 * cell) continue;
        const Claims read = claimTexels(geometry, atlas, islands, side, side / cell, kFilterReach);
        if (read.dispute && mips > 1) continue;
        Image<Index> owners = claimTexels(geometry, atlas, islands, side, side / cell, 0).charts;
        growOwners(owners, read.charts);
        atlas.pages.push_back({side, {cell, mips}, false, atlas.addressCount(), std::move(owners)});
        return read.dispute;
    }
}

std::string crowdingWarning(const Geometry& geometry, const Atlas& atlas, std::span<const Index> islands, int side,
                            const std::pair<Index, Index>& dispute) {
    const auto nameOfIsland = [&](Index island) {
        return describeFully(*geometry.scene, geometry.faces[atlas.charts[island].faces[0]].instance);
    };
    const std::string first = nameOfIsland(dispute.first), second = nameOfIsland(dispute.second);
    int larger = static_cast<int>(std::bit_ceil(static_cast<unsigned>(side) + 1));
    while (larger <= kLargestKeptSide && claimTexels(geometry, atlas, islands, side, larger, kFilterReach).dispute)
        larger *= 2;
    return fmt::format(
        "{}: UV islands share texels on a page of {} a side, so light leaks between them; {}leave {:.2g} "
        "of the page between islands",
        first == second ? first : first + " and " + second, side,
        larger <= kLargestKeptSide ? fmt::format("use --atlas {}, or ", larger) : "no atlas is large enough, so ",
        2.0 / side);
}

std::size_t keptPageCount(const Geometry& geometry) {
    Index count = 0;
    for (const Index page : geometry.keptPages.value_or(std::vector<Index>()))
        count = std::max(count, page == kNone ? 0 : page + 1);
    return count;
}

}  // namespace

std::vector<Index> findIslands(const Geometry& geometry) {
    std::vector<Index> faces;
    std::vector<glm::uvec4> corners;
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        const Face& face = geometry.faces[i];
        if (!geometry.keepsUvsOf(face)) continue;
        faces.push_back(i);
        for (int k = 0; k < 3; ++k)
            corners.emplace_back(bitsOf(face.uvs[k]), geometry.weld(face, k), geometry.keptPageOf(face));
    }
    const std::vector<Index> first = firstEqual(corners);
    UnionFind sets(geometry.faces.size());
    for (Index corner = 0; corner < first.size(); ++corner) sets.join(faces[corner / 3], faces[first[corner] / 3]);
    std::vector<Index> islands(geometry.faces.size(), kNone);
    for (const Index face : faces) islands[face] = sets.find(face);
    return islands;
}

void addIslands(Geometry& geometry, std::span<const Index> islands, std::vector<Chart>& charts) {
    // A chart is taken to have its first face's material, so that face is the one that can be seen in the most ways.
    const auto exposure = [&](Index face) {
        const Material& material = geometry.materialOf(geometry.faces[face]);
        return std::pair(material.doubleSided, emits(material));
    };
    for (Index i = 0; i < islands.size(); ++i) {
        Face& face = geometry.faces[i];
        const Index root = islands[i];
        if (root == kNone) continue;
        face.chart = root == i ? static_cast<Index>(charts.size()) : geometry.faces[root].chart;
        if (root == i) charts.push_back({.page = geometry.keptPageOf(face)});
        Chart& chart = charts[face.chart];
        chart.faces.push_back(i);
        chart.area += geometry.area(face);
        if (exposure(i) > exposure(chart.faces[0])) std::swap(chart.faces.front(), chart.faces.back());
    }
}

std::vector<int> sidesOfKeptPages(const Geometry& geometry, const std::function<int(float area)>& sideFor) {
    std::vector<IslandAreas> pages(keptPageCount(geometry));
    for (const Face& face : geometry.faces) {
        if (!geometry.keepsUvsOf(face)) continue;
        IslandAreas& page = pages[geometry.keptPageOf(face)];
        page.surface += geometry.area(face) * square(geometry.instanceOf(face).lightmapScale);
        page.uvs += uvArea(face);
    }
    std::vector<int> sides;
    sides.reserve(pages.size());
    for (const auto& [surface, uvs] : pages) sides.push_back(sideFor(uvs > 0 ? static_cast<float>(surface / uvs) : 0));
    return sides;
}

float usualKeptTexelSize(const Geometry& geometry, const std::vector<int>& sides) {
    double surface = 0, texels = 0;
    for (const Face& face : geometry.faces) {
        if (!geometry.keepsUvsOf(face)) continue;
        surface += geometry.area(face);
        texels += uvArea(face) * square(static_cast<float>(sides[geometry.keptPageOf(face)]));
    }
    return texels > 0 ? static_cast<float>(std::sqrt(surface / texels)) : 0;
}

void addKeptPages(Geometry& geometry, const std::vector<int>& sides, Atlas& atlas, const WarningSink& warn) {
    assert(atlas.pages.empty());
    const float usualTexel = usualKeptTexelSize(geometry, sides);
    std::vector<std::vector<Index>> islandsOfPage(sides.size());
    for (Index i = 0; i < atlas.charts.size(); ++i) {
        Chart& chart = atlas.charts[i];
        if (!geometry.keepsUvsOf(geometry.faces[chart.faces[0]])) continue;
        islandsOfPage[chart.page].push_back(i);
        const auto side = static_cast<float>(sides[chart.page]);
        float texels = std::numeric_limits<float>::min();
        for (const Index index : chart.faces) {
            Face& face = geometry.faces[index];
            for (glm::vec2& uv : face.uvs) uv = glm::clamp(uv * side, kPageInset, side - kPageInset);
            texels += uvArea(face);
        }
        // A collapsed island would have texels of any size.
        chart.texelSize = std::min(std::sqrt(chart.area / texels), std::max(std::sqrt(chart.area), usualTexel));
    }
    for (std::size_t page = 0; page < sides.size(); ++page) {
        if (const auto dispute = addPageOf(geometry, islandsOfPage[page], sides[page], atlas))
            warn(crowdingWarning(geometry, atlas, islandsOfPage[page], sides[page], *dispute));
    }
}

void addPagesForBacks(const Geometry& geometry, Atlas& atlas) {
    std::map<Index, std::vector<Index>> backsOfPage;
    for (Index i = 0; i < atlas.charts.size(); ++i) {
        const Index first = atlas.charts[i].faces[0];
        if (geometry.keepsUvsOf(geometry.faces[first]) && geometry.faces[first].twin < first)
            backsOfPage[atlas.charts[i].page].push_back(i);
    }
    for (const auto& [front, backs] : backsOfPage) {
        for (const Index back : backs) atlas.charts[back].page = static_cast<Index>(atlas.pages.size());
        addPageOf(geometry, backs, atlas.pages[front].side, atlas);
    }
}

}  // namespace sconce::baking
