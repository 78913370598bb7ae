// Points are scattered over each side of each chart, and joined into spaces wherever one sees another.
// Joining points, not faces, keeps a floor from linking the inside of a crate to the room around it.

#include "bake/unwrap/visibility.hpp"

#include <algorithm>
#include <map>

#include "assets/meshes/weld.hpp"
#include "bake/run/workers.hpp"
#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr int kRaysPerLookout = 6;
constexpr float kTexelsPerLookout = 64;
constexpr float kFewestLookouts = 3;
constexpr float kMostLookouts = 1024;

struct Lookout {
    glm::vec3 position;
    glm::vec3 normal;
    Index side;
};

struct Lookouts {
    std::vector<Lookout> points;
    std::vector<Index> firstOfSide{0};
};

// What one ray found.
struct Sighting {
    Index side = kNone;     // None, if it left the level.
    Index lookout = kNone;  // One on that side, and in plain view.
    float distance = 0;
    glm::vec3 position{0};
};

Lookout lookoutAt(const Geometry& geometry, const FacePoint& point, Index side) {
    const SurfacePoint front = surfaceAt(geometry, point);
    if (side % 2 == 0) return {front.position, front.faceNormal, side};
    return {front.position - front.faceNormal * (2 * rayOffset(geometry, geometry.faces[point.face])),
            -front.faceNormal, side};
}

Lookouts scatterLookouts(const Geometry& geometry, const std::vector<Chart>& charts, float texelSize) {
    Lookouts lookouts;
    for (Index index = 0; index < charts.size(); ++index) {
        const Chart& chart = charts[index];
        Distribution areas;
        for (const Index face : chart.faces) areas.add(geometry.area(geometry.faces[face]));
        const float wanted = chart.area / (kTexelsPerLookout * square(texelSize));
        const int count = static_cast<int>(std::clamp(wanted, kFewestLookouts, kMostLookouts));
        const bool doubleSided = geometry.materialOf(geometry.faces[chart.faces[0]]).doubleSided;

        for (Index back = 0; back < 2; ++back) {
            for (int i = 0; i < count && (back == 0 || doubleSided); ++i) {
                const glm::vec2 u = latticePoint(i, count, {0.5f / static_cast<float>(count), 0.3f});
                const auto [item, remainder] = areas.pick(u.x);
                const glm::vec2 awayFromEdges = glm::mix(sampleTriangle({remainder, u.y}), glm::vec2(1.0f / 3), 0.03f);
                lookouts.points.push_back(lookoutAt(geometry, {chart.faces[item], awayFromEdges}, 2 * index + back));
            }
            lookouts.firstOfSide.push_back(static_cast<Index>(lookouts.points.size()));
        }
    }
    return lookouts;
}

Sighting look(const Tracer& tracer, const Lookouts& lookouts, const Ray& ray, std::uint32_t key) {
    const Hit hit = tracer.intersect(ray);
    if (!hit) return {};
    Sighting sighting{.side = 2 * tracer.geometry().faces[hit.face].chart + (hit.back ? 1 : 0),
                      .distance = hit.distance,
                      .position = ray.at(hit.distance)};
    const Index first = lookouts.firstOfSide[sighting.side];
    const Index count = lookouts.firstOfSide[sighting.side + 1] - first;
    if (count == 0) return sighting;

    // The nearest of a few is likely to be in view too.
    const auto distanceTo = [&](Index lookout) {
        return lengthSquared(lookouts.points[lookout].position - sighting.position);
    };
    Index nearest = first + key % count;
    for (Index i = 1; i < std::min(count, 8U); ++i)
        nearest = std::ranges::min(nearest, first + hash(key, i) % count, {}, distanceTo);
    if (!tracer.occluded(segment(ray.origin, lookouts.points[nearest].position))) sighting.lookout = nearest;
    return sighting;
}

// A side may be buried all but a rim, as the top of a band around a pillar is. This looks out from its faces' edges.
// If it finds nothing that is seen, it returns the lookouts that it did find.
std::optional<std::vector<Index>> lookFromRim(const Tracer& tracer, const Lookouts& lookouts, const Chart& chart,
                                              Index side, const std::vector<bool>& lookoutSeen) {
    constexpr int kRimRays = 48;
    constexpr float kInset = 0.004f;
    std::vector<Index> found;
    for (int i = 0; i < kRimRays; ++i) {
        const glm::vec2 u = randomPair(hash(side, i));
        const float along = glm::mix(0.05f, 0.95f, u.x);
        const std::array<glm::vec2, 3> onEdge{
            {{along, kInset}, {kInset, along}, glm::vec2(along, 1 - along) - kInset / 2}};
        const Lookout from =
            lookoutAt(tracer.geometry(), {chart.faces[hash(side, i, 2) % chart.faces.size()], onEdge[i % 3]}, side);
        const glm::vec3 direction = frameAround(from.normal) * sampleCosine(latticePoint(i, kRimRays, u));
        const Sighting sighting = look(tracer, lookouts, {from.position, direction}, hash(i));
        if (sighting.side == kNone || (sighting.lookout != kNone && lookoutSeen[sighting.lookout])) return std::nullopt;
        if (sighting.lookout != kNone) found.push_back(sighting.lookout);
    }
    return found;
}

// What the rays of one space found, in sum.
struct Space {
    bool open = false;
    float rays = 0;
    float fronts = 0;
    float distance = 0;

    bool isSeen(float texelSize) const { return open || (fronts > 0.9f * rays && distance > 2 * texelSize * rays); }
};

class Surveyor {
public:
    Surveyor(const Tracer& tracer, const std::vector<Chart>& charts, float texelSize)
        : tracer_(tracer),
          charts_(charts),
          lookouts_(scatterLookouts(tracer.geometry(), charts, texelSize)),
          sightings_(lookouts_.points.size()),
          spaces_(sightings_.size()),
          lookoutSeen_(sightings_.size()),
          seen_(2 * charts.size()),
          rimLookouts_(seen_.size()) {
        lookAround();
        markSeenSpaces(texelSize);
        parallelFor(seen_.size(), [&](std::size_t side) {
            if (!isHidden(side)) return;
            std::optional<std::vector<Index>> found =
                lookFromRim(tracer, lookouts_, charts[side / 2], side, lookoutSeen_);
            seen_[side] = found ? 0 : 1;
            if (found) rimLookouts_[side] = std::move(*found);
        });
    }

    Visibility sight() { return {seen_, sealedSpaces()}; }

private:
    const Material& materialOf(Index side) const {
        return tracer_.geometry().materialOf(tracer_.geometry().faces[charts_[side / 2].faces[0]]);
    }
    bool isDrawn(Index side) const { return side != kNone && (side % 2 == 0 || materialOf(side).doubleSided); }
    bool isHidden(Index side) const { return isDrawn(side) && seen_[side] == 0; }

    void lookAround() {
        parallelFor(sightings_.size(), [&](std::size_t i) {
            const Lookout& lookout = lookouts_.points[i];
            for (int k = 0; k < kRaysPerLookout; ++k) {
                const glm::vec3 direction =
                    frameAround(lookout.normal) * sampleCosine(latticePoint(k, kRaysPerLookout, randomPair(i)));
                sightings_[i][k] = look(tracer_, lookouts_, {lookout.position, direction}, hash(i, k));
            }
        });
        for (Index i = 0; i < sightings_.size(); ++i) {
            for (const Sighting& sighting : sightings_[i]) {
                if (sighting.lookout != kNone) spaces_.join(i, sighting.lookout);
            }
        }
    }

    void markSeenSpaces(float texelSize) {
        std::vector<Space> sums(sightings_.size());
        for (Index i = 0; i < sightings_.size(); ++i) {
            Space& space = sums[spaces_.find(i)];
            const Index side = lookouts_.points[i].side;
            space.open = space.open || (side % 2 == 0 && emits(materialOf(side)));
            for (const Sighting& sighting : sightings_[i]) {
                space.open = space.open || sighting.side == kNone;
                space.rays += 1;
                space.fronts += sighting.side % 2 == 0 ? 1.0f : 0.0f;
                space.distance += sighting.distance;
            }
        }
        for (Index i = 0; i < sightings_.size(); ++i) {
            lookoutSeen_[i] = sums[spaces_.find(i)].isSeen(texelSize);
            if (!lookoutSeen_[i]) continue;
            seen_[lookouts_.points[i].side] = 1;
            for (const Sighting& sighting : sightings_[i]) {
                if (sighting.side != kNone && seen_[sighting.side] == 0 && isDrawn(sighting.side))
                    seen_[sighting.side] = 1;
            }
        }
    }

    std::vector<SealedSpace> sealedSpaces() {
        std::map<Index, SealedSpace> byRoot;
        for (Index i = 0; i < sightings_.size(); ++i) {
            if (lookoutSeen_[i]) continue;
            SealedSpace& space = byRoot[spaces_.find(i)];
            const auto add = [&](const glm::vec3& position, Index side) {
                space.bounds.add(position);
                if (isHidden(side)) space.sides.push_back(side);
            };
            space.lookouts.push_back(lookouts_.points[i].position);
            add(lookouts_.points[i].position, lookouts_.points[i].side);
            for (const Sighting& sighting : sightings_[i]) add(sighting.position, sighting.side);
        }
        for (Index side = 0; side < rimLookouts_.size(); ++side) {
            for (const Index lookout : rimLookouts_[side]) byRoot[spaces_.find(lookout)].sides.push_back(side);
        }

        std::vector<SealedSpace> sealed;
        for (auto& [root, space] : byRoot) {
            std::ranges::sort(space.sides);
            space.sides.erase(std::unique(space.sides.begin(), space.sides.end()), space.sides.end());
            if (!space.sides.empty()) sealed.push_back(std::move(space));
        }
        return sealed;
    }

    const Tracer& tracer_;
    const std::vector<Chart>& charts_;
    Lookouts lookouts_;
    std::vector<std::array<Sighting, kRaysPerLookout>> sightings_;
    IndexSets spaces_;  // Of the lookouts.
    std::vector<bool> lookoutSeen_;
    std::vector<std::uint8_t> seen_;
    std::vector<std::vector<Index>> rimLookouts_;  // For each side that is hidden.
};

bool holdsViewpoint(const SealedSpace& space, const glm::vec3& viewpoint,
                    const std::function<bool(const Ray&)>& occluded) {
    constexpr std::size_t kMostTries = 64;
    constexpr float kReach = 0.75f;  // Of its size, from its middle: a few rays do not find all of a room.
    if (glm::any(glm::greaterThan(glm::abs(viewpoint - space.bounds.center()), space.bounds.size() * kReach)))
        return false;
    std::vector<glm::vec3> nearest(std::min(space.lookouts.size(), kMostTries));
    const auto distanceTo = [&](const glm::vec3& lookout) { return lengthSquared(lookout - viewpoint); };
    std::ranges::partial_sort_copy(space.lookouts, nearest, {}, distanceTo, distanceTo);
    return std::ranges::any_of(nearest,
                               [&](const glm::vec3& lookout) { return !occluded(segment(viewpoint, lookout)); });
}

}  // namespace

Visibility surveySides(const Tracer& tracer, const std::vector<Chart>& charts, float texelSize) {
    return Surveyor(tracer, charts, texelSize).sight();
}

std::vector<std::uint8_t> seenSides(const Visibility& sight, const Geometry& geometry,
                                    const std::function<bool(const Ray&)>& occluded) {
    std::vector<std::uint8_t> seen = sight.seen;
    for (const SealedSpace& space : sight.sealed) {
        const auto holds = [&](const glm::vec3& point) {
            return holdsViewpoint(space, point - geometry.origin, occluded);
        };
        const auto holdsLamp = [&](const Light& light) {
            return light.type != LightType::Directional && holds(light.position);
        };
        const bool isRoom =
            holds(geometry.scene->camera.position) ||
            (!isBulbSized(space.bounds, geometry) && std::ranges::any_of(geometry.scene->lights, holdsLamp));
        if (!isRoom) continue;
        for (const Index side : space.sides) seen[side] = 1;
    }
    return seen;
}

}  // namespace sconce::baking
