#include "assets/meshes/shells.hpp"

#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"

namespace sconce {
namespace {

/// The triangles at one edge.
struct EdgeUse {
    int count = 0;
    std::uint32_t lastCorner = 0;
};

// Holes up to this share of the area, such as a head's eye sockets, leave no doubt about which side is in.
constexpr double kLargestOpening = 0.05;

}  // namespace

std::vector<Shell> findShells(const Mesh& mesh) {
    const std::vector<std::uint32_t> welded = weldPositions(mesh.positions);
    const auto vertexAt = [&](std::uint32_t corner) { return welded[mesh.indices[corner]]; };
    const auto pointAt = [&](std::uint32_t corner) { return glm::dvec3(mesh.positions[mesh.indices[corner]]); };
    const auto cornerCount = static_cast<std::uint32_t>(mesh.indices.size());

    std::vector<glm::dvec3> areas(mesh.triangleCount());
    std::vector<glm::uvec2> edges(cornerCount);
    for (std::uint32_t corner = 0; corner < cornerCount; ++corner) {
        if (corner % 3 == 0)
            areas[corner / 3] = areaVector(pointAt(corner), pointAt(corner + 1), pointAt(corner + 2)) / 2.0;
        const std::uint32_t from = vertexAt(corner), to = vertexAt(nextCorner(corner));
        const bool collapsed =
            from == to || vertexAt(previousCorner(corner)) == from || vertexAt(previousCorner(corner)) == to;
        edges[corner] = collapsed ? glm::uvec2(0) : glm::uvec2(std::min(from, to), std::max(from, to));
    }

    const std::vector<std::uint32_t> firstCorner = firstEqual(edges);
    std::vector<EdgeUse> uses(cornerCount);
    UnionFind joined(mesh.triangleCount());
    for (std::uint32_t corner = 0; corner < cornerCount; ++corner) {
        if (edges[corner] == glm::uvec2(0)) continue;
        EdgeUse& use = uses[firstCorner[corner]];
        use = {use.count + 1, corner};
        joined.join(corner / 3, firstCorner[corner] / 3);
    }

    std::vector<Shell> shells;
    std::vector<glm::dvec3> openings;  // The sum of a shell's area vectors, which cancel unless it has holes.
    std::vector<std::size_t> shellOf(mesh.triangleCount());
    for (std::uint32_t triangle = 0; triangle < areas.size(); ++triangle) {
        const std::uint32_t first = joined.find(triangle);
        if (first == triangle) {
            shellOf[first] = shells.size();
            shells.push_back({.firstTriangle = first});
            openings.emplace_back(0);
        }
        Shell& shell = shells[shellOf[first]];
        openings[shellOf[first]] += areas[triangle];
        shell.area += glm::length(areas[triangle]);
        shell.volume += glm::dot(areas[triangle], pointAt(3 * triangle) - pointAt(3 * first)) / 3;
        for (std::uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
            shell.bounds.add(glm::vec3(pointAt(corner)));
            const EdgeUse& use = uses[corner];
            if (use.count == 1 || use.count > 2) ++shell.oddEdges;
            if (use.count != 2) continue;
            ++shell.sharedEdges;
            // Neighbours run along their edge in opposite ways. Where they do not, a face that is listed twice or has
            // no area does no harm.
            const glm::vec3 own = directionOf(areas[triangle]), other = directionOf(areas[use.lastCorner / 3]);
            const bool harmless = glm::dot(own, other) > 0.99f || own == glm::vec3(0) || other == glm::vec3(0);
            if (vertexAt(corner) != vertexAt(use.lastCorner) || harmless) continue;
            ++shell.clashingEdges;
            shell.clashingTriangle = triangle;
        }
    }
    for (std::size_t i = 0; i < shells.size(); ++i) {
        Shell& shell = shells[i];
        // The open ends of a tube cancel too, so its edges are counted as well.
        shell.encloses =
            glm::length(openings[i]) < kLargestOpening * shell.area && 10 * shell.oddEdges < shell.sharedEdges;
    }
    return shells;
}

}  // namespace sconce
