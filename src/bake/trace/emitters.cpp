#include <algorithm>

#include "bake/trace/light_samplers.hpp"
#include "bake/trace/sampling.hpp"
#include "core/color.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kMostGroups = 16;
constexpr float kEdgeInset = 2e-4f;  // As a barycentric weight. It keeps a sample out of a wall at the face's edge.
constexpr int kTrials = 24;
constexpr int kFewestTrialsPerGroup = 3;
constexpr double kUntriedShare = 0.1;  // Of the samples, spread by power and distance in case the trials missed.

float powerOf(const Geometry& geometry, Index face) {
    constexpr int kPoints = 16;
    float sum = 0;
    for (int i = 0; i < kPoints; ++i) {
        sum += brightness(emissionAt(geometry, {face, sampleTriangle(latticePoint(i, kPoints, glm::vec2(0.03f)))}));
    }
    return sum / kPoints * geometry.area(geometry.faces[face]);
}

}  // namespace

EmitterTree::EmitterTree(const Geometry& geometry, int emissionSwitch)
    : geometry_(geometry), emissionSwitch_(emissionSwitch), placeOfFace_(geometry.faces.size(), kNone) {
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        if (emitsBy(emissionSwitch, geometry.materialOf(geometry.faces[i])) && powerOf(geometry, i) > 0)
            faces_.push_back(i);
    }
    if (faces_.empty()) return;
    nodes_.push_back({.count = static_cast<Index>(faces_.size())});
    for (Index node = 0; node < nodes_.size(); ++node) split(node);
    for (Index place = 0; place < faces_.size(); ++place) {
        placeOfFace_[faces_[place]] = place;
        powers_.add(powerOf(geometry, faces_[place]));
        const Face& face = geometry.faces[faces_[place]];
        const Material& material = geometry.materialOf(face);
        const bool even = !material.map(MapSlot::Emission) && material.alphaMode == AlphaMode::Opaque;
        emitters_.push_back(
            {surfaceAt(geometry, {faces_[place]}).position,
             {geometry.corner(face, 1) - geometry.corner(face, 0), geometry.corner(face, 2) - geometry.corner(face, 0)},
             geometry.areaVector(face),
             even ? std::optional(material.emission) : std::nullopt,
             geometry.instanceOf(face).castsShadow});
    }
}

glm::vec3 EmitterTree::emittedAt(const Ray& ray, const Hit& hit) const {
    const bool glows =
        !hit.back && !hit.onRim && emitsBy(emissionSwitch_, geometry_.materialOf(geometry_.faces[hit.face]));
    return glows ? emissionMet(geometry_, hit, ray.direction) * hit.tint : glm::vec3(0);
}

Ray EmitterTree::rayOut(const glm::vec2& way, const glm::vec2& place) const {
    const auto [item, remainder] = powers_.pick(place.x);
    const SurfacePoint point = surfaceAt(geometry_, {faces_[item], sampleTriangle({remainder, place.y})});
    return {point.position, frameAround(point.faceNormal) * sampleCosine(way)};
}

// Halves the node's space, not its count, so that separate lamps fall into separate groups.
void EmitterTree::split(Index node) {
    const Index first = nodes_[node].first;
    const std::span<Index> faces(&faces_[first], nodes_[node].count);
    Bounds centroids;
    for (const Index face : faces) {
        centroids.add(geometry_.centroid(geometry_.faces[face]));
        for (int k = 0; k < 3; ++k) nodes_[node].bounds.add(geometry_.corner(geometry_.faces[face], k));
    }
    const glm::vec3 size = centroids.size();
    const int axis = size.x == maxComponent(size) ? 0 : size.y == maxComponent(size) ? 1 : 2;
    const auto upper = std::partition(faces.begin(), faces.end(), [&](Index face) {
        return geometry_.centroid(geometry_.faces[face])[axis] < centroids.center()[axis];
    });
    const auto lower = static_cast<Index>(upper - faces.begin());
    if (lower == 0 || upper == faces.end()) return;
    nodes_[node].children = static_cast<Index>(nodes_.size());
    nodes_.push_back({.first = first, .count = lower});
    nodes_.push_back({.first = first + lower, .count = static_cast<Index>(faces.size() - lower)});
}

EmitterSampler::EmitterSampler(const EmitterTree& tree, const Tracer& tracer, std::span<const SurfacePoint> points,
                               std::uint32_t seed)
    : tree_(tree) {
    if (tree.empty() || points.empty()) return;
    const glm::vec3& center = points[points.size() / 2].position;
    cutTree(center);

    const int trials = std::max(kTrials / static_cast<int>(groups_.size()), kFewestTrialsPerGroup);
    Distribution found;
    Distribution guessed;
    for (const EmitterTree::Node* group : groups_) {
        float light = 0;
        for (int i = 0; i < trials; ++i) {
            const SurfacePoint& point = points[hash(seed, group->first, i) % points.size()];
            const LightSample trial = sampleGroup(*group, point.position, latticePoint(i, trials, randomPair(seed)));
            const float cosine = glm::dot(point.normal, trial.ray.direction);
            if (trial.density > 0 && cosine > 0 && !tracer.occluded(trial.ray)) {
                light += brightness(trial.radiance) * cosine / trial.density;
            }
        }
        found.add(light);
        guessed.add(importance(*group, center));
    }
    lightFound_ = static_cast<float>(found.total()) / (kPi * static_cast<float>(trials));
    for (std::size_t i = 0; i < groups_.size(); ++i)
        weights_.add(found.probability(i) + kUntriedShare * guessed.probability(i));
}

float EmitterSampler::importance(const EmitterTree::Node& node, const glm::vec3& from) const {
    const float distanceSquared = lengthSquared(node.bounds.center() - from) + lengthSquared(node.bounds.size()) / 4;
    return static_cast<float>(tree_.powers_.weight(node.first, node.count)) / distanceSquared;
}

void EmitterSampler::cutTree(const glm::vec3& from) {
    // A group is worth splitting while it is bright and looks more than about 20 degrees across.
    const auto gain = [&](const EmitterTree::Node* node) {
        const float spread = lengthSquared(node->bounds.size()) / lengthSquared(node->bounds.center() - from);
        return node->children != kNone && spread > 0.125f ? importance(*node, from) * std::min(spread, 4.0f) : 0.0f;
    };
    groups_ = {tree_.nodes_.data()};
    while (groups_.size() < kMostGroups) {
        const auto best = std::ranges::max_element(groups_, {}, gain);
        if (gain(*best) == 0) break;
        const EmitterTree::Node* children = &tree_.nodes_[(*best)->children];
        *best = children + 1;
        groups_.insert(best, children);
    }
}

LightSample EmitterSampler::sample(const glm::vec3& from, const glm::vec2& u) const {
    if (!(weights_.total() > 0)) return {};
    const auto [group, remainder] = weights_.pick(u.x);
    LightSample sample = sampleGroup(*groups_[group], from, {remainder, u.y});
    sample.density *= weights_.probability(group);
    return sample;
}

float EmitterSampler::density(const Ray& ray, const Hit& hit) const {
    const Index place = tree_.placeOfFace_[hit.face];
    if (place == kNone) return 0;
    const std::size_t group =
        std::ranges::upper_bound(groups_, place, {}, &EmitterTree::Node::first) - groups_.begin() - 1;
    return weights_.probability(group) * densityInGroup(*groups_[group], place, ray.direction, hit.distance);
}

LightSample EmitterSampler::sampleGroup(const EmitterTree::Node& group, const glm::vec3& from,
                                        const glm::vec2& u) const {
    const Geometry& geometry = tree_.geometry_;
    const auto [place, remainder] = tree_.powers_.pick(u.x, group.first, group.count);
    const FacePoint point{tree_.faces_[place], sampleTriangle({remainder, u.y}) * (1 - 3 * kEdgeInset) + kEdgeInset};
    const EmitterTree::Emitter& emitter = tree_.emitters_[place];
    const glm::vec3 toLight = emitter.corner + emitter.edges * point.weights - from;
    const float distance = glm::length(toLight);
    if (distance == 0) return {};
    // The far end of a long ray is less exact than the offset from a small face allows for.
    const Ray ray{from, toLight / distance, distance * (1 - 0x1p-18f)};
    return {ray, emitter.radiance ? *emitter.radiance : emissionAt(geometry, point) * opacityAt(geometry, point),
            densityInGroup(group, static_cast<Index>(place), ray.direction, distance),
            emitter.castsShadow ? 1.0f : 0.0f};
}

float EmitterSampler::densityInGroup(const EmitterTree::Node& group, Index place, const glm::vec3& direction,
                                     float distance) const {
    const float projectedArea = -glm::dot(tree_.emitters_[place].areaVector, direction);
    const double share = tree_.powers_.weight(place) / tree_.powers_.weight(group.first, group.count);
    return projectedArea > 0 && share > 0 ? static_cast<float>(share) * square(distance) / projectedArea : 0;
}

}  // namespace sconce::baking
