// Points are scattered over each side of each chart, and joined into spaces wherever one sees another.
// Joining points, not faces, keeps a floor from linking the inside of a crate to the room around it.

#include "bake/unwrap/visibility.hpp"

#include <algorithm>

#include "bake/job.hpp"
#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"
#include "scene/weld.hpp"

namespace sconce::baking {
namespace {

constexpr int kRaysPerLookout = 6;
constexpr int kRaysPerViewpoint = 256;
constexpr float kTexelsPerLookout = 64;
constexpr float kFewestLookouts = 3;
constexpr float kMostLookouts = 1024;

// Sides are numbered 2 * chart for a front, and one more for its back.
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
                      .distance = hit.distance};
    const Index first = lookouts.firstOfSide[sighting.side];
    const Index count = lookouts.firstOfSide[sighting.side + 1] - first;
    if (count == 0) return sighting;

    // The nearest of a few is likely to be in view too.
    const auto distanceTo = [&](Index lookout) {
        return lengthSquared(lookouts.points[lookout].position - ray.at(hit.distance));
    };
    Index nearest = first + key % count;
    for (Index i = 1; i < std::min(count, 8U); ++i)
        nearest = std::ranges::min(nearest, first + hash(key, i) % count, {}, distanceTo);
    if (!tracer.occluded(segment(ray.origin, lookouts.points[nearest].position))) sighting.lookout = nearest;
    return sighting;
}

bool isLit(const Tracer& tracer, const Lookout& lookout, const Material& material) {
    if (emits(material) && lookout.side % 2 == 0) return true;
    return std::ranges::any_of(tracer.geometry().scene->lights, [&](const Light& light) {
        return light.type == LightType::Directional && glm::dot(light.direction, lookout.normal) < 0 &&
               !tracer.occluded({lookout.position, -light.direction});
    });
}

std::vector<Sighting> lookFromViewpoints(const Tracer& tracer, const Lookouts& lookouts) {
    const Geometry& geometry = tracer.geometry();
    std::vector<glm::vec3> viewpoints{geometry.scene->camera.position};
    for (const Light& light : geometry.scene->lights) {
        if (light.type != LightType::Directional) viewpoints.push_back(light.position);
    }
    std::vector<Sighting> sightings;
    for (const glm::vec3& viewpoint : viewpoints) {
        for (int i = 0; i < kRaysPerViewpoint; ++i) {
            const glm::vec3 direction = sampleSphere(latticePoint(i, kRaysPerViewpoint, glm::vec2(0.002f)));
            sightings.push_back(look(tracer, lookouts, {viewpoint - geometry.origin, direction}, hash(i)));
        }
    }
    return sightings;
}

// A side may be buried all but a rim, as the top of a band around a pillar is. This looks out from its faces' edges.
bool hasSeenRim(const Tracer& tracer, const Lookouts& lookouts, const Chart& chart, Index side,
                const std::vector<bool>& lookoutSeen) {
    constexpr int kRimRays = 48;
    constexpr float kInset = 0.004f;
    for (int i = 0; i < kRimRays; ++i) {
        const glm::vec2 u = randomPair(hash(side, i));
        const float along = glm::mix(0.05f, 0.95f, u.x);
        const std::array<glm::vec2, 3> onEdge{
            {{along, kInset}, {kInset, along}, glm::vec2(along, 1 - along) - kInset / 2}};
        const Lookout from =
            lookoutAt(tracer.geometry(), {chart.faces[hash(side, i, 2) % chart.faces.size()], onEdge[i % 3]}, side);
        const glm::vec3 direction = frameAround(from.normal) * sampleCosine(latticePoint(i, kRimRays, u));
        const Sighting sighting = look(tracer, lookouts, {from.position, direction}, hash(i));
        if (sighting.side == kNone || (sighting.lookout != kNone && lookoutSeen[sighting.lookout])) return true;
    }
    return false;
}

// What the rays of one space found, in sum.
struct Space {
    bool open = false;
    float rays = 0;
    float fronts = 0;
    float distance = 0;

    bool isSeen(float texelSize) const { return open || (fronts > 0.9f * rays && distance > 2 * texelSize * rays); }
};

}  // namespace

void findSeenSides(const Tracer& tracer, std::vector<Chart>& charts, float texelSize) {
    const Geometry& geometry = tracer.geometry();
    const Lookouts lookouts = scatterLookouts(geometry, charts, texelSize);
    const std::size_t count = lookouts.points.size();
    std::vector<std::array<Sighting, kRaysPerLookout>> sightings(count);
    std::vector<std::uint8_t> lit(count);
    parallelFor(count, [&](std::size_t i) {
        const Lookout& lookout = lookouts.points[i];
        lit[i] = isLit(tracer, lookout, geometry.materialOf(geometry.faces[charts[lookout.side / 2].faces[0]]));
        for (int k = 0; k < kRaysPerLookout; ++k) {
            const glm::vec3 direction =
                frameAround(lookout.normal) * sampleCosine(latticePoint(k, kRaysPerLookout, randomPair(i)));
            sightings[i][k] = look(tracer, lookouts, {lookout.position, direction}, hash(i, k));
        }
    });

    IndexSets sets(count);
    for (Index i = 0; i < count; ++i) {
        for (const Sighting& sighting : sightings[i]) {
            if (sighting.lookout != kNone) sets.join(i, sighting.lookout);
        }
    }
    std::vector<Space> spaces(count);
    for (Index i = 0; i < count; ++i) {
        Space& space = spaces[sets.find(i)];
        for (const Sighting& sighting : sightings[i]) {
            space.open = space.open || lit[i] != 0 || sighting.side == kNone;
            space.rays += 1;
            space.fronts += sighting.side % 2 == 0 ? 1.0f : 0.0f;
            space.distance += sighting.distance;
        }
    }

    std::vector<bool> seen(2 * charts.size());
    for (const Sighting& sighting : lookFromViewpoints(tracer, lookouts)) {
        if (sighting.side != kNone) seen[sighting.side] = true;
        if (sighting.lookout != kNone) spaces[sets.find(sighting.lookout)].open = true;
    }
    std::vector<bool> lookoutSeen(count);
    for (Index i = 0; i < count; ++i) {
        lookoutSeen[i] = spaces[sets.find(i)].isSeen(texelSize);
        if (!lookoutSeen[i]) continue;
        seen[lookouts.points[i].side] = true;
        for (const Sighting& sighting : sightings[i]) {
            if (sighting.side != kNone) seen[sighting.side] = true;
        }
    }
    parallelFor(charts.size(), [&](std::size_t i) {
        const auto isSeen = [&](Index side) {
            return seen[side] || hasSeenRim(tracer, lookouts, charts[i], side, lookoutSeen);
        };
        charts[i].frontSeen = isSeen(2 * i);
        charts[i].backSeen = geometry.materialOf(geometry.faces[charts[i].faces[0]]).doubleSided && isSeen(2 * i + 1);
    });
}

}  // namespace sconce::baking
