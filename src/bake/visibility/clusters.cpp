#include "bake/visibility/clusters.hpp"

#include <map>

#include "assets/meshes/weld.hpp"
#include "bake/run/workers.hpp"
#include "core/math.hpp"

namespace sconce::baking {
namespace {

// Smaller clusters are hidden more often. Larger ones have less border, which their levels cannot coarsen.
constexpr std::size_t kMostInCluster = 1024, kFewInCluster = 12;
constexpr float kRoomSize = 4;  // In metres.

float surfaceOf(const Bounds& bounds) {
    const glm::vec3 size = glm::max(bounds.size(), 0.0f);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// Where a bake has given both sides of a surface their own faces, this tells one side from the other. The simplifier
// can do nothing with the two together, whose every edge has four faces.
std::vector<bool> secondSidesOf(const Mesh& mesh) {
    const std::vector<std::uint32_t> places = weldPositions(mesh.positions);
    const auto count = static_cast<std::uint32_t>(mesh.indices.size());
    const auto placeAt = [&](std::uint32_t corner) { return places[mesh.indices[corner]]; };
    std::vector<glm::uvec3> faces;
    std::vector<glm::uvec2> edges;
    for (std::uint32_t corner = 0; corner < count; ++corner) {
        const std::uint32_t a = placeAt(corner), b = placeAt(nextCorner(corner));
        edges.emplace_back(std::min(a, b), std::max(a, b));
        if (corner % 3 != 0) continue;
        std::ranges::sort(std::span(&faces.emplace_back(a, b, placeAt(corner + 2)).x, 3));
    }
    const std::vector<std::uint32_t> firstTwin = firstEqual(faces), firstAtEdge = firstEqual(edges);

    // Each pair of twins has two members: 2 * first for the side that the first shows, and one more for the other.
    UnionFind sides(2 * faces.size());
    const auto sideOf = [&](std::uint32_t face) { return 2 * firstTwin[face] + (firstTwin[face] == face ? 0 : 1); };
    std::vector<bool> twinned(faces.size()), second(faces.size());
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        if (firstTwin[face] != face) twinned[face] = twinned[firstTwin[face]] = true;
    }
    for (std::uint32_t corner = 0; corner < count; ++corner) {
        const std::uint32_t other = firstAtEdge[corner];
        const std::uint32_t own = sideOf(corner / 3);
        const std::uint32_t goesOn = sideOf(other / 3) ^ (placeAt(other) == placeAt(corner) ? 1 : 0);
        // Where three sheets meet, a side may lead round to its own back.
        if (!twinned[corner / 3] || own / 2 == goesOn / 2 || sides.find(own) == sides.find(goesOn ^ 1)) continue;
        sides.join(own, goesOn);
        sides.join(own ^ 1, goesOn ^ 1);
    }
    for (std::uint32_t face = 0; face < faces.size(); ++face)
        second[face] = twinned[face] && sides.find(sideOf(face)) > sides.find(sideOf(face) ^ 1);
    return second;
}

class Clusterer {
public:
    using Triangles = std::vector<std::uint32_t>;

    Clusterer(const Mesh& mesh, float metres, const glm::vec2& texels)
        : mesh_(mesh), roomSize_(kRoomSize / metres), texels_(texels), boxes_(mesh.triangleCount()) {
        UnionFind charts(mesh.positions.size());
        for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
            boxes_[i / 3].add(mesh.positions[mesh.indices[i]]);
            charts.join(mesh.indices[i], mesh.indices[i - i % 3]);
        }
        std::vector<Bin> ofChart(mesh.positions.size());
        for (std::size_t i = 0; i < boxes_.size(); ++i) ofChart[charts.find(mesh.indices[3 * i])].add({boxes_[i], 1});
        // A small chart stays in one piece, so that its vertices are shaded once.
        for (std::size_t i = 0; i < boxes_.size(); ++i) {
            const Bin& chart = ofChart[charts.find(mesh.indices[3 * i])];
            const bool small = chart.count <= kMostInCluster / 2 && maxComponent(chart.bounds.size()) <= roomSize_;
            anchors_.push_back((small ? chart.bounds : boxes_[i]).center());
        }
    }

    std::vector<TriangleCluster> clustersOf(Triangles triangles, Coarsening coarsening) const {
        if (triangles.size() <= kMostInCluster) {
            Bounds bounds;
            for (const std::uint32_t triangle : triangles) bounds.add(boxes_[triangle]);
            std::vector<DetailLevel> levels = levelsOf(mesh_, triangles, texels_, coarsening);
            // One that spans rooms stays whole only if its levels save as much as halving it might.
            const bool coarsensWell = 2 * levels.back().indices.size() <= levels.front().indices.size();
            if (maxComponent(bounds.size()) <= roomSize_ || triangles.size() <= kFewInCluster || coarsensWell)
                return {{std::move(triangles), std::move(levels)}};
        }
        std::array<Triangles, 2> halves = split(triangles);
        triangles = {};
        return parallelJoin(2, [&](std::size_t i) { return clustersOf(std::move(halves[i]), coarsening); });
    }

private:
    struct Bin {
        Bounds bounds;
        std::size_t count = 0;

        void add(const Bin& other) {
            bounds.add(other.bounds);
            count += other.count;
        }
        double cost() const { return surfaceOf(bounds) * static_cast<double>(count); }
    };

    // Wald, "On Fast Construction of SAH-based Bounding Volume Hierarchies", 2007.
    std::array<Triangles, 2> split(const Triangles& triangles) const {
        constexpr int kBins = 16;
        Bounds span;
        for (const std::uint32_t triangle : triangles) span.add(anchors_[triangle]);
        const auto binOf = [&](std::uint32_t triangle, int axis) {
            const float share = (anchors_[triangle][axis] - span.min[axis]) / span.size()[axis];
            return share > 0 ? static_cast<int>(std::min(share * kBins, kBins - 1.0f)) : 0;
        };
        double leastCost = std::numeric_limits<double>::infinity();
        int bestAxis = -1, bestBin = 0;
        for (int axis = 0; axis < 3; ++axis) {
            std::array<Bin, kBins> bins;
            for (const std::uint32_t triangle : triangles) bins[binOf(triangle, axis)].add({boxes_[triangle], 1});
            for (int first = 1; first < kBins; ++first) {
                std::array<Bin, 2> sides;
                for (int i = 0; i < kBins; ++i) sides[i < first ? 0 : 1].add(bins[i]);
                const double cost = sides[0].cost() + sides[1].cost();
                if (sides[0].count == 0 || sides[1].count == 0 || !(cost < leastCost)) continue;
                leastCost = cost;
                bestAxis = axis;
                bestBin = first;
            }
        }
        std::array<Triangles, 2> halves;
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            const bool first = bestAxis >= 0 ? binOf(triangles[i], bestAxis) < bestBin : i < triangles.size() / 2;
            halves[first ? 0 : 1].push_back(triangles[i]);
        }
        return halves;
    }

    const Mesh& mesh_;
    float roomSize_;
    glm::vec2 texels_;
    std::vector<Bounds> boxes_;
    std::vector<glm::vec3> anchors_;  // Where each triangle counts as being.
};

}  // namespace

std::vector<TriangleCluster> clustersOf(const Mesh& mesh, const std::vector<Coarsening>& coarsening, float metres,
                                        const glm::vec2& texels) {
    const std::vector<bool> secondSides = secondSidesOf(mesh);
    std::map<std::pair<Coarsening, bool>, Clusterer::Triangles> kinds;
    for (std::uint32_t i = 0; i < coarsening.size(); ++i) kinds[{coarsening[i], secondSides[i]}].push_back(i);
    const Clusterer clusterer(mesh, metres, texels);
    std::vector<TriangleCluster> all;
    for (auto& [kind, triangles] : kinds)
        std::ranges::move(clusterer.clustersOf(std::move(triangles), kind.first), std::back_inserter(all));
    return all;
}

}  // namespace sconce::baking
