#include <algorithm>
#include <map>
#include <set>

#include <glm/matrix.hpp>

#include "bake/run/workers.hpp"
#include "bake/unwrap/cutting/walls.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kPropTriangles = 200;  // A plainer mesh may be a piece of a building, and a copy costs little.
constexpr float kLargestProp = 1.5f;         // In metres.
constexpr float kDeepestPush = 0.1f;         // Of a prop through a sheet, in metres.
constexpr float kLeastAboveGround = 0.25f;   // Of a placement's height. Less may be a lamp's stem through a ceiling.
constexpr float kFlatGround = 0.7f;          // The cosine of 45 degrees.

// In texels.
constexpr float kMerelyTouching = 0.01f;
constexpr float kHiddenDepth = 3;  // Filtering reaches no further into the hidden end.
constexpr float kHiddenRadius = 2;

// For each copy of a mesh with many triangles, the three edges of its box.
std::map<Index, glm::mat3> boxesOfProps(const Geometry& geometry) {
    std::map<Index, glm::mat3> boxes;
    for (const Repeat& repeat : geometry.repeats) {
        const Mesh& mesh = geometry.scene->meshes[geometry.scene->instances[repeat.copies[0].instance].mesh];
        if (mesh.triangleCount() < kPropTriangles) continue;
        const glm::dvec3 size = boundsOf(mesh).size();
        for (const Copy& copy : repeat.copies)
            boxes[copy.instance] = glm::dmat3(glm::scale(geometry.levelFromObject(copy.instance), size));
    }
    return boxes;
}

class WallSorter {
public:
    WallSorter(const Tracer& tracer, const SharedMesh& mesh, std::vector<Chart>& charts,
               const CrossingsByChart& crossings)
        : tracer_(tracer), geometry_(tracer.geometry()), mesh_(mesh), charts_(charts), crossings_(crossings) {
        for (const auto& [instance, box] : boxesOfProps(geometry_)) {
            if (std::max({glm::length(box[0]), glm::length(box[1]), glm::length(box[2])}) < kLargestProp)
                props_.insert(instance);
        }
    }

    // Takes the walls of one placement as those of the shared mesh.
    CrossingsByChart adopt(const Placement& model) {
        const glm::dmat4 sharedFromLevel =
            glm::inverse(geometry_.levelFromObject(model.copy.instance) * mesh_.objectFromShared());
        const glm::mat3 turnNormal = glm::transpose(glm::inverse(glm::dmat3(sharedFromLevel)));
        const Bounds bounds = boundsOfCopy(model.copy);
        CrossingsByChart adopted(mesh_.charts.size());
        std::set<Index> walls;
        for (Index i = 0; i < adopted.size(); ++i) {
            for (Crossing crossing : crossings_[model.firstChart + i]) {
                if (!isProp(model, crossing) && sunkEnd(model.firstChart + i, bounds, crossing)) continue;
                walls.insert(wallOf(crossing));
                crossing.entry = sharedFromLevel * glm::dvec4(crossing.entry, 1);
                crossing.exit = sharedFromLevel * glm::dvec4(crossing.exit, 1);
                crossing.normal = glm::normalize(turnNormal * crossing.normal);
                adopted[i].push_back(crossing);
            }
        }
        for (const Index wall : walls) adoptedWalls_.push_back(seenFrom(model, wall));
        return adopted;
    }

    // If so, this also hides its sunk ends.
    bool canShare(const Placement& placement) {
        std::optional<Bounds> bounds;
        std::vector<std::pair<Index, Divider>> hidden;
        for (Index chart = placement.firstChart; chart < placement.firstChart + mesh_.uncut.charts; ++chart) {
            const float texel = charts_[chart].texelSize;
            std::vector<Crossing> left;
            for (const Crossing& crossing : crossings_[chart]) {
                if (wallOf(crossing) == geometry_.terrain || isProp(placement, crossing)) continue;
                if (!bounds) bounds = boundsOfCopy(placement.copy);
                if (const std::optional<glm::vec3> inward = sunkEnd(chart, *bounds, crossing)) {
                    const glm::vec3 center = crossing.foot() + *inward * (kHiddenDepth * texel / 2);
                    hidden.emplace_back(chart, Divider{center, *inward, kHiddenRadius * texel, kHiddenDepth * texel});
                } else if (!isAdopted(seenFrom(placement, wallOf(crossing)))) {
                    left.push_back(crossing);
                }
            }
            if (takeLongestWall(left, texel)) return false;
        }
        for (const auto& [chart, divider] : hidden) charts_[chart].dividers.push_back(divider);
        return true;
    }

private:
    // An object, and where it stands in a placement's own space.
    struct Neighbor {
        int mesh;
        glm::dmat4 transform;
    };

    const Instance& instanceOf(Index index) const { return geometry_.scene->instances[index]; }
    Index wallOf(const Crossing& crossing) const { return geometry_.faces[crossing.face].instance; }

    bool isProp(const Placement& placement, const Crossing& crossing) const {
        return wallOf(crossing) == placement.copy.instance || props_.contains(wallOf(crossing));
    }

    Neighbor seenFrom(const Placement& placement, Index wall) const {
        return {instanceOf(wall).mesh,
                glm::inverse(geometry_.levelFromObject(placement.copy.instance)) * geometry_.levelFromObject(wall)};
    }

    bool isAdopted(const Neighbor& wall) const {
        constexpr double kTolerance = 1e-3;
        return std::ranges::any_of(adoptedWalls_, [&](const Neighbor& other) {
            double difference = 0;
            for (int k = 0; k < 4; ++k) difference += glm::distance(wall.transform[k], other.transform[k]);
            return wall.mesh == other.mesh && difference < kTolerance;
        });
    }

    Bounds boundsOfCopy(const Copy& copy) const {
        Bounds bounds;
        for (Index i = 0; i < mesh_.uncut.vertices; ++i) bounds.add(geometry_.vertices.positions[copy.firstVertex + i]);
        return bounds;
    }

    // The way through the wall, if nothing that matters lies beyond it. `bounds` are the placement's.
    std::optional<glm::vec3> sunkEnd(Index chart, const Bounds& bounds, const Crossing& wall) const {
        const std::vector<Index>& faces = charts_[chart].faces;
        const float texel = charts_[chart].texelSize;
        if (wallOf(wall) == geometry_.terrain || isGround(geometry_.faces[faces[0]].instance, bounds, wall, texel))
            return wall.normal.y > 0 ? -wall.normal : wall.normal;

        const float side = heightAbove(wall, bounds.center()) > 0 ? -1 : 1;
        // A tip that pokes out of a sheet's front, or up out of a two-sided floor, is the part that shows.
        const Face& sheet = geometry_.faces[wall.face];
        const bool shows = geometry_.materialOf(sheet).doubleSided
                               ? side * wall.normal.y > kFlatGround
                               : side * glm::dot(wall.normal, geometry_.normal(sheet)) > 0;
        const bool pushedIn = wall.entry == wall.exit && mesh_.uncut.faces >= kPropTriangles && !shows;
        for (const Index face : faces) {
            for (int k = 0; k < 3; ++k) {
                const float depth = side * heightAbove(wall, geometry_.corner(geometry_.faces[face], k));
                if (depth > (pushedIn ? kDeepestPush : kMerelyTouching * texel)) return std::nullopt;
            }
        }
        return wall.normal * side;
    }

    // What passes through a shelf or an upper storey stands on something further down. What is sunk stands on nothing.
    bool isGround(Index instance, const Bounds& bounds, const Crossing& wall, float texel) const {
        const glm::vec3 under = wall.entry.y < wall.exit.y ? wall.entry : wall.exit;
        const bool isFloorSheet = wall.entry == wall.exit && geometry_.normal(geometry_.faces[wall.face]).y > 0;
        const bool standsOut = bounds.max.y - under.y >= kLeastAboveGround * bounds.size().y;
        if (std::abs(wall.normal.y) < kFlatGround || !(isFloorSheet || standsOut)) return false;
        const Ray down{under - glm::vec3(0, kMerelyTouching * texel, 0), {0, -1, 0}, under.y - bounds.min.y + texel};
        return !tracer_.findFront(
            down, [&](const Face& face) { return face.instance != instance && !props_.contains(face.instance); });
    }

    const Tracer& tracer_;
    const Geometry& geometry_;
    const SharedMesh& mesh_;
    std::vector<Chart>& charts_;
    const CrossingsByChart& crossings_;
    std::set<Index> props_;  // The small ones.
    std::vector<Neighbor> adoptedWalls_;
};

}  // namespace

void dropStoutProps(const Geometry& geometry, CrossingsByChart& crossings) {
    constexpr float kLeastWallLength = 2;  // In its own thicknesses.
    const std::map<Index, glm::mat3> boxes = boxesOfProps(geometry);
    const auto isStout = [&](const Crossing& crossing) {
        const auto box = boxes.find(geometry.faces[crossing.face].instance);
        if (box == boxes.end()) return false;
        const auto extent = [&](const glm::vec3& way) { return glm::dot(glm::abs(way * box->second), glm::vec3(1)); };
        const bool isWallShaped =
            extent(glm::cross(crossing.up, crossing.normal)) >= kLeastWallLength * extent(crossing.normal);
        return !crossing.isPanel && !isWallShaped;
    };
    for (std::vector<Crossing>& some : crossings) std::erase_if(some, isStout);
}

CrossingsByChart sortOutWalls(const Tracer& tracer, SharedMesh& mesh, std::vector<Chart>& charts,
                              const CrossingsByChart& crossings) {
    WallSorter sorter(tracer, mesh, charts, crossings);
    // The smallest has the thinnest walls, so it finds all that the others do.
    const auto volumeOf = [&](const Placement& placement) {
        return std::abs(glm::determinant(tracer.geometry().levelFromObject(placement.copy.instance)));
    };
    CrossingsByChart adopted = sorter.adopt(std::ranges::min(mesh.placements, {}, volumeOf));
    mesh.placements = parallelJoin(mesh.placements.size(), [&](std::size_t i) {
        return sorter.canShare(mesh.placements[i]) ? std::vector{mesh.placements[i]} : std::vector<Placement>();
    });
    return adopted;
}

}  // namespace sconce::baking
