#include "bake/texels/texels.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <meshoptimizer.h>

#include "bake/texels/sites.hpp"

namespace sconce::baking {
namespace {

constexpr float kEdgeInset = 0.02f;  // In texels.
constexpr float kLikeNormals = 0.6f;

// Sorts the texels of one block into patches. The first of each is the one that the others must be joined to.
void addPatches(const Tracer& tracer, const Atlas& atlas, std::vector<Texel>& block, bool inTheOpen, TexelSet& set) {
    const Geometry& geometry = tracer.geometry();
    while (!block.empty()) {
        const Texel seed = block.front();
        Patch patch{.first = static_cast<Index>(set.texels.size()),
                    .chart = seed.chartIn(geometry),
                    .center = surfaceAt(geometry, seed.sites[0].point()),
                    .texelSize = atlas.charts[seed.chartIn(geometry)].texelSize};
        const auto belongs = [&](const Texel& texel) {
            if (texel.address == seed.address) return true;
            if (texel.chartIn(geometry) != patch.chart ||
                (texel.burial == Burial::Covered) != (seed.burial == Burial::Covered))
                return false;
            const SurfacePoint point = surfaceAt(geometry, texel.sites[0].point());
            return glm::dot(point.normal, patch.center.normal) > kLikeNormals &&
                   (inTheOpen || areJoined(tracer, patch.center, point, patch.texelSize));
        };
        patch.count = static_cast<Index>(std::erase_if(block, [&](const Texel& texel) {
            if (!belongs(texel)) return false;
            set.texels.push_back(texel);
            return true;
        }));
        set.patches.push_back(patch);
    }
}

// Where a groove runs under a wall it is out of sight, and lit from the far side too.
void dropSitesUnderWalls(const Geometry& geometry, const Atlas& atlas, Texel& texel) {
    const std::vector<Divider>& dividers = atlas.charts[texel.chartIn(geometry)].dividers;
    if (dividers.empty()) return;
    const glm::vec3 position = surfaceAt(geometry, texel.sites[0].point()).position;
    Texel kept = texel;
    for (const Divider& divider : dividers) {
        if (glm::distance(position, divider.center) > 2 * divider.radius + divider.thickness) continue;
        for (Site& site : kept.sites) {
            if (site && divider.holds(surfaceAt(geometry, site.point()).position)) site = Site();
        }
    }
    if (kept.sites != texel.sites) texel.replaceWith(kept);
}

bool hasAnyWeight(const Page& page, const Tile& tile, std::span<const std::uint8_t> weights) {
    const glm::ivec2 end = glm::min(tile.corner + kSiteTileSide, page.side);
    for (int y = tile.corner.y; y < end.y; ++y) {
        const auto row = weights.subspan(page.address({tile.corner.x, y}), end.x - tile.corner.x);
        if (std::ranges::max(row) > 0) return true;
    }
    return false;
}

// With no weights, it takes every texel.
TexelSet placeTile(const Tracer& tracer, const Atlas& atlas, const Tile& tile, std::span<const std::uint8_t> weights) {
    if (!weights.empty() && !hasAnyWeight(atlas.pages[tile.page], tile, weights)) return {};
    // A block's texels from its middle outwards, so that a patch's first texel is near its centre.
    constexpr std::array<int, kPatchTexels> kInsideOut{5, 10, 6, 9, 1, 2, 4, 7, 8, 11, 13, 14, 0, 3, 12, 15};
    Image<Texel> texels = rasterizeSites(tracer.geometry(), atlas, tile);
    TexelSet set;
    std::vector<Texel> block;
    for (int top = 0; top < texels.height; top += kPatchSide) {
        for (int left = 0; left < texels.width; left += kPatchSide) {
            for (const int i : kInsideOut) {
                const Texel& texel = texels.at(left + i % kPatchSide, top + i / kPatchSide);
                if (texel.sites[0] && (weights.empty() || weights[texel.address] > 0)) block.push_back(texel);
            }
            if (block.empty()) continue;
            bool inTheOpen = isInTheOpen(tracer, atlas, block);
            if (!inTheOpen) unbury(tracer, atlas, block);
            if (raiseAboveGround(tracer, atlas, block)) {
                inTheOpen = false;
                unbury(tracer, atlas, block);  // A site may have come up inside something.
            }
            for (Texel& texel : block) dropSitesUnderWalls(tracer.geometry(), atlas, texel);
            addPatches(tracer, atlas, block, inTheOpen, set);
        }
    }
    return set;
}

// Patches that lie near each other trace the same part of the tree and read the same light, so the caches serve them
// best in turn.
TexelSet joinedInSpatialOrder(const std::vector<TexelSet>& parts) {
    std::vector<std::pair<const TexelSet*, const Patch*>> patches;
    std::vector<glm::vec3> centers;
    std::size_t texels = 0;
    for (const TexelSet& part : parts) {
        texels += part.texels.size();
        for (const Patch& patch : part.patches) {
            patches.emplace_back(&part, &patch);
            centers.push_back(patch.center.position);
        }
    }
    if (patches.empty()) return {};
    std::vector<Index> ranks(patches.size()), order(patches.size());
    meshopt_spatialSortRemap(ranks.data(), glm::value_ptr(centers.front()), centers.size(), sizeof(glm::vec3));
    for (Index i = 0; i < ranks.size(); ++i) order[ranks[i]] = i;

    TexelSet set;
    set.texels.reserve(texels);
    for (const Index index : order) {
        const auto [part, patch] = patches[index];
        set.patches.emplace_back(*patch).first = static_cast<Index>(set.texels.size());
        std::ranges::copy(part->texelsOf(*patch), std::back_inserter(set.texels));
    }
    return set;
}

}  // namespace

Site::Site(const Geometry& geometry, const FacePoint& point, float texelSize) : face_(point.face) {
    const Face& face = geometry.faces[point.face];
    const float inset = std::max(kEdgeInset * texelSize, 2 * rayOffset(geometry, face));
    // A sliver may be metres long, so every move is by a distance, never by a share of the face.
    const glm::vec3 position = interpolate(geometry.vertices.positions, face, point.weights);
    const float toCentroid = std::min(inset / glm::distance(position, geometry.centroid(face)), 1.0f);
    const glm::vec3 weights =
        glm::mix(glm::vec3(1 - point.weights.x - point.weights.y, point.weights), glm::vec3(1.0f / 3), toCentroid);

    glm::mat3 edges;  // The unit direction of the edge opposite each corner.
    glm::vec3 heights;
    for (int k = 0; k < 3; ++k) {
        const glm::vec3 edge = geometry.corner(face, (k + 2) % 3) - geometry.corner(face, (k + 1) % 3);
        edges[k] = normalizeOr(edge, {});
        heights[k] = 2 * geometry.area(face) / glm::length(edge);
    }
    glm::vec3 clearances = weights * heights;
    for (int k = 0; k < 3; ++k) {
        if (!(clearances[k] < inset)) continue;
        const glm::vec3 gains = edges[k] * edges;  // For each metre moved straight away from edge k.
        float step = inset - clearances[k];
        for (int j = 0; j < 3; ++j) {
            if (gains[j] < 0) step = std::min(step, (clearances[j] - clearances[k]) / (1 - gains[j]));
        }
        clearances += gains * std::max(step, 0.0f);
    }
    const glm::vec3 moved = clearances / heights;
    const bool sound = std::abs(moved.x + moved.y + moved.z - 1) < 1e-3f;  // Not so on a face with next to no area.
    const glm::vec3 inside = glm::max(sound ? moved : weights, 2 / kScale);
    weights_ = glm::vec2(inside.y, inside.z) / (inside.x + inside.y + inside.z) * kScale + 0.5f;
}

bool Texel::repeatSites() {
    const std::size_t count =
        std::remove_if(sites.begin(), sites.end(), [](const Site& site) { return !site; }) - sites.begin();
    if (count == 0) return false;
    for (std::size_t i = count; i < kSitesPerTexel; ++i) sites[i] = sites[i - count];
    return true;
}

void Texel::replaceWith(Texel changed) {
    if (changed.repeatSites()) {
        *this = changed;
    } else {
        burial = Burial::Covered;
    }
}

TexelSet placeTexels(const Tracer& tracer, const Atlas& atlas, Workers& workers) {
    return placeSomeTexels(tracer, atlas, {}, workers);
}

TexelSet placeSomeTexels(const Tracer& tracer, const Atlas& atlas, std::span<const std::uint8_t> weights,
                         Workers& workers) {
    const std::vector<Tile> tiles = binIntoTiles(tracer.geometry(), atlas);
    std::vector<TexelSet> parts(tiles.size());
    workers.share(
        tiles.size(), [&](std::size_t i) { parts[i] = placeTile(tracer, atlas, tiles[i], weights); },
        [&](std::size_t i, Archive& archive) { archive(parts[i]); });

    return joinedInSpatialOrder(parts);
}

std::vector<SurfacePoint> sitesOf(const Geometry& geometry, const TexelSet& set, const Patch& patch) {
    std::vector<SurfacePoint> points;
    points.reserve(std::size_t{kSitesPerTexel} * patch.count);
    for (int site = 0; site < kSitesPerTexel; ++site) {
        for (const Texel& texel : set.texelsOf(patch)) points.push_back(surfaceAt(geometry, texel.sites[site].point()));
    }
    return points;
}

bool areJoined(const Tracer& tracer, const SurfacePoint& a, const SurfacePoint& b, float texelSize) {
    const float lift = 0.1f * texelSize;
    const glm::vec3 from = a.position + a.faceNormal * lift;
    const glm::vec3 to = b.position + b.faceNormal * lift;
    if (!tracer.meetsWall(segment(from, to))) return true;

    // A convex surface hides one point from the other, so go over it, by where their tangent planes meet.
    const float height = 0.3f * glm::dot(to - from, b.faceNormal - a.faceNormal);
    if (height < lift / 2) return false;
    const glm::vec3 ridge = (from + to) / 2.0f + normalizeOr(a.faceNormal + b.faceNormal, a.faceNormal) * height;
    return !tracer.meetsWall(segment(from, ridge)) && !tracer.meetsWall(segment(ridge, to));
}

}  // namespace sconce::baking
