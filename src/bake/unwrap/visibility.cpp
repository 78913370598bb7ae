// Points are scattered over each side of each chart, and joined into spaces wherever one sees another.
// Joining points, not faces, keeps a floor from linking the inside of a crate to the room around it.

#include "bake/unwrap/visibility.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "assets/meshes/weld.hpp"
#include "bake/run/workers.hpp"
#include "bake/trace/distribution.hpp"
#include "bake/trace/sampling.hpp"
#include "scene/light_shape.hpp"

namespace sconce::baking {
namespace {

constexpr int kRaysPerSample = 6;
constexpr float kTexelsPerSample = 64;
constexpr float kFewestSamples = 3;
constexpr float kMostSamples = 1024;

struct Sample {
    glm::vec3 position;
    glm::vec3 normal;
    Index side;
};

struct Samples {
    std::vector<Sample> points;
    std::vector<Index> firstOfSide{0};
};

// What one ray found.
struct RayResult {
    Index side = kNone;    // None, if it left the level.
    Index sample = kNone;  // One on that side, and in plain view.
    float distance = 0;
    glm::vec3 position{0};
};

Sample sampleAt(const Geometry& geometry, const FacePoint& point, Index side) {
    const SurfacePoint front = surfaceAt(geometry, point);
    if (side % 2 == 0) return {front.position, front.faceNormal, side};
    return {front.position - front.faceNormal * (2 * rayOffset(geometry, geometry.faces[point.face])),
            -front.faceNormal, side};
}

Samples scatterSamples(const Geometry& geometry, const std::vector<Chart>& charts, float texelSize) {
    Samples samples;
    for (Index index = 0; index < charts.size(); ++index) {
        const Chart& chart = charts[index];
        Distribution areas;
        for (const Index face : chart.faces) areas.add(geometry.area(geometry.faces[face]));
        const float wanted = chart.area / (kTexelsPerSample * square(texelSize));
        const int count = static_cast<int>(std::clamp(wanted, kFewestSamples, kMostSamples));
        const bool doubleSided = geometry.materialOf(geometry.faces[chart.faces[0]]).doubleSided;

        for (Index back = 0; back < 2; ++back) {
            for (int i = 0; i < count && (back == 0 || doubleSided); ++i) {
                const glm::vec2 u = latticePoint(i, count, {0.5f / static_cast<float>(count), 0.3f});
                const auto [item, remainder] = areas.pick(u.x);
                const glm::vec2 awayFromEdges = glm::mix(sampleTriangle({remainder, u.y}), glm::vec2(1.0f / 3), 0.03f);
                samples.points.push_back(sampleAt(geometry, {chart.faces[item], awayFromEdges}, 2 * index + back));
            }
            samples.firstOfSide.push_back(static_cast<Index>(samples.points.size()));
        }
    }
    return samples;
}

RayResult castRay(const Tracer& tracer, const Samples& samples, const Ray& ray, std::uint32_t key) {
    const Hit hit = tracer.intersect(ray);
    if (!hit) return {};
    RayResult result{.side = 2 * tracer.geometry().faces[hit.face].chart + (hit.back ? 1 : 0),
                     .distance = hit.distance,
                     .position = ray.at(hit.distance)};
    const Index first = samples.firstOfSide[result.side];
    const Index count = samples.firstOfSide[result.side + 1] - first;
    if (count == 0) return result;

    // The nearest of a few is likely to be in view too.
    const auto distanceTo = [&](Index sample) {
        return lengthSquared(samples.points[sample].position - result.position);
    };
    Index nearest = first + key % count;
    for (Index i = 1; i < std::min(count, 8U); ++i)
        nearest = std::ranges::min(nearest, first + hash(key, i) % count, {}, distanceTo);
    if (!tracer.occluded(segment(ray.origin, samples.points[nearest].position))) result.sample = nearest;
    return result;
}

// A side may be buried all but a rim, as the top of a band around a pillar is. This casts rays from its faces' edges.
// If it finds nothing that is seen, it returns the samples that it did find.
std::optional<std::vector<Index>> castFromRim(const Tracer& tracer, const Samples& samples, const Chart& chart,
                                              Index side, const std::vector<bool>& sampleSeen) {
    constexpr int kRimRays = 48;
    constexpr float kInset = 0.004f;
    std::vector<Index> found;
    for (int i = 0; i < kRimRays; ++i) {
        const glm::vec2 u = randomPair(hash(side, i));
        const float along = glm::mix(0.05f, 0.95f, u.x);
        const std::array<glm::vec2, 3> onEdge{
            {{along, kInset}, {kInset, along}, glm::vec2(along, 1 - along) - kInset / 2}};
        const Sample from =
            sampleAt(tracer.geometry(), {chart.faces[hash(side, i, 2) % chart.faces.size()], onEdge[i % 3]}, side);
        const glm::vec3 direction = frameAround(from.normal) * sampleCosine(latticePoint(i, kRimRays, u));
        const RayResult result = castRay(tracer, samples, {from.position, direction}, hash(i));
        if (result.side == kNone || (result.sample != kNone && sampleSeen[result.sample])) return std::nullopt;
        if (result.sample != kNone) found.push_back(result.sample);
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

class SpaceFinder {
public:
    SpaceFinder(const Tracer& tracer, const std::vector<Chart>& charts, float texelSize)
        : tracer_(tracer),
          charts_(charts),
          samples_(scatterSamples(tracer.geometry(), charts, texelSize)),
          results_(samples_.points.size()),
          spaces_(results_.size()),
          sampleSeen_(results_.size()),
          seen_(2 * charts.size()),
          rimSamples_(seen_.size()) {
        castFromSamples();
        markSeenSpaces(texelSize);
        parallelFor(seen_.size(), [&](std::size_t side) {
            if (!isHidden(side)) return;
            std::optional<std::vector<Index>> found =
                castFromRim(tracer, samples_, charts[side / 2], side, sampleSeen_);
            seen_[side] = found ? 0 : 1;
            if (found) rimSamples_[side] = std::move(*found);
        });
    }

    Visibility visibility() { return {seen_, sealedSpaces()}; }

private:
    const Material& materialOf(Index side) const {
        return tracer_.geometry().materialOf(tracer_.geometry().faces[charts_[side / 2].faces[0]]);
    }
    bool isDrawn(Index side) const { return side != kNone && (side % 2 == 0 || materialOf(side).doubleSided); }
    bool isHidden(Index side) const { return isDrawn(side) && seen_[side] == 0; }

    void castFromSamples() {
        parallelFor(results_.size(), [&](std::size_t i) {
            const Sample& sample = samples_.points[i];
            for (int k = 0; k < kRaysPerSample; ++k) {
                const glm::vec3 direction =
                    frameAround(sample.normal) * sampleCosine(latticePoint(k, kRaysPerSample, randomPair(i)));
                results_[i][k] = castRay(tracer_, samples_, {sample.position, direction}, hash(i, k));
            }
        });
        for (Index i = 0; i < results_.size(); ++i) {
            for (const RayResult& result : results_[i]) {
                if (result.sample != kNone) spaces_.join(i, result.sample);
            }
        }
    }

    void markSeenSpaces(float texelSize) {
        std::vector<Space> sums(results_.size());
        for (Index i = 0; i < results_.size(); ++i) {
            Space& space = sums[spaces_.find(i)];
            const Index side = samples_.points[i].side;
            space.open = space.open || (side % 2 == 0 && emits(materialOf(side)));
            for (const RayResult& result : results_[i]) {
                space.open = space.open || result.side == kNone;
                space.rays += 1;
                space.fronts += result.side % 2 == 0 ? 1.0f : 0.0f;
                space.distance += result.distance;
            }
        }
        for (Index i = 0; i < results_.size(); ++i) {
            sampleSeen_[i] = sums[spaces_.find(i)].isSeen(texelSize);
            if (!sampleSeen_[i]) continue;
            seen_[samples_.points[i].side] = 1;
            for (const RayResult& result : results_[i]) {
                if (result.side != kNone && seen_[result.side] == 0 && isDrawn(result.side)) seen_[result.side] = 1;
            }
        }
    }

    std::vector<SealedSpace> sealedSpaces() {
        std::map<Index, SealedSpace> byRoot;
        for (Index i = 0; i < results_.size(); ++i) {
            if (sampleSeen_[i]) continue;
            SealedSpace& space = byRoot[spaces_.find(i)];
            const auto add = [&](const glm::vec3& position, Index side) {
                space.bounds.add(position);
                if (isHidden(side)) space.sides.push_back(side);
            };
            space.samples.push_back(samples_.points[i].position);
            add(samples_.points[i].position, samples_.points[i].side);
            for (const RayResult& result : results_[i]) add(result.position, result.side);
        }
        for (Index side = 0; side < rimSamples_.size(); ++side) {
            for (const Index sample : rimSamples_[side]) byRoot[spaces_.find(sample)].sides.push_back(side);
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
    Samples samples_;
    std::vector<std::array<RayResult, kRaysPerSample>> results_;
    UnionFind spaces_;  // Of the samples.
    std::vector<bool> sampleSeen_;
    std::vector<std::uint8_t> seen_;
    std::vector<std::vector<Index>> rimSamples_;  // For each side that is hidden.
};

bool holdsViewpoint(const SealedSpace& space, const glm::vec3& viewpoint,
                    const std::function<bool(const Ray&)>& occluded) {
    constexpr std::size_t kMostTries = 64;
    constexpr float kReach = 0.75f;  // Of its size, from its middle: a few rays do not find all of a room.
    if (glm::any(glm::greaterThan(glm::abs(viewpoint - space.bounds.center()), space.bounds.size() * kReach)))
        return false;
    std::vector<glm::vec3> nearest(std::min(space.samples.size(), kMostTries));
    const auto distanceTo = [&](const glm::vec3& sample) { return lengthSquared(sample - viewpoint); };
    std::ranges::partial_sort_copy(space.samples, nearest, {}, distanceTo, distanceTo);
    return std::ranges::any_of(nearest, [&](const glm::vec3& sample) { return !occluded(segment(viewpoint, sample)); });
}

}  // namespace

Visibility findVisibility(const Tracer& tracer, const std::vector<Chart>& charts, float texelSize) {
    return SpaceFinder(tracer.asSeen(), charts, texelSize).visibility();
}

std::vector<std::uint8_t> seenSides(const Visibility& visibility, const Geometry& geometry,
                                    std::span<const Chart> charts, const std::function<bool(const Ray&)>& occluded) {
    std::vector<std::uint8_t> seen = visibility.seen;
    for (const SealedSpace& space : visibility.sealed) {
        const auto holds = [&](const glm::vec3& point) {
            return holdsViewpoint(space, point - geometry.origin, occluded);
        };
        const auto holdsLamp = [&](const Light& light) {
            return isLamp(light) && light.type != LightType::Directional && holds(pointBefore(light));
        };
        const auto glows = [&](Index side) {
            return geometry.materialOf(geometry.faces[charts[side / 2].faces[0]]).translucency > 0;
        };
        const bool isBulb = isBulbSized(space.bounds, geometry) && std::ranges::none_of(space.sides, glows);
        const bool isRoom = holds(geometry.scene->camera.position) ||
                            (!isBulb && std::ranges::any_of(geometry.scene->lights, holdsLamp));
        if (!isRoom) continue;
        for (const Index side : space.sides) seen[side] = 1;
    }
    return seen;
}

void turnSeenBacks(Geometry& geometry, std::vector<Chart>& charts) {
    std::vector<Index> backOfVertex(geometry.welds.size(), kNone);
    const auto turnOver = [&](Face face, const Chart& chart) {
        for (Index& vertex : face.vertices) {
            if (backOfVertex[vertex] == kNone) {
                backOfVertex[vertex] = geometry.addVertex(vertex, vertex, 0, geometry.welds[vertex]);
                geometry.vertices.normals.back() *= -1;
                geometry.vertices.tangents.back() *= -1;  // glTF reverses a back's whole tangent frame.
            }
            vertex = backOfVertex[vertex];
        }
        for (glm::vec2& uv : face.uvs) uv.x = geometry.keepsUvsOf(face) ? uv.x : chart.size.x - uv.x;
        std::swap(face.vertices[1], face.vertices[2]);
        std::swap(face.uvs[1], face.uvs[2]);
        return face;
    };

    const std::size_t count = charts.size();
    for (std::size_t i = 0; i < count; ++i) {
        if (charts[i].shared || !std::exchange(charts[i].backSeen, false)) continue;
        if (!std::exchange(charts[i].frontSeen, true)) {
            for (const Index face : charts[i].faces) geometry.faces[face] = turnOver(geometry.faces[face], charts[i]);
            continue;
        }
        Chart back = charts[i];
        for (Index& face : back.faces) {
            Face twin = turnOver(geometry.faces[face], back);
            twin.chart = static_cast<Index>(charts.size());
            twin.twin = face;
            face = geometry.faces[face].twin = static_cast<Index>(geometry.faces.size());
            geometry.faces.push_back(twin);
        }
        charts.push_back(std::move(back));
    }
}

}  // namespace sconce::baking
