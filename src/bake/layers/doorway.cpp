#include "bake/layers/doorway.hpp"

#include <map>

namespace sconce::baking {
namespace {

constexpr float kLinksPerSteradian = 48;
constexpr float kFewestLinks = 3;
constexpr float kMostLinks = 48;

}  // namespace

Doorway::Doorway(const Transport& transport, int door, const Bounds& leaf)
    : transport_(transport), door_(door), leaf_(leaf), open_(transport.tracer.withOpen({door})) {
    linkPatches();
}

Cone Doorway::coneFrom(const SurfacePoint& point) const {
    const glm::vec3 toMiddle = leaf_.center() - point.position;
    const float sineSquared = lengthSquared(leaf_.size()) / 4 / lengthSquared(toMiddle);
    if (sineSquared < 1) return {glm::normalize(toMiddle), std::sqrt(1 - std::max(sineSquared, 1e-5f))};
    return point.normal == glm::vec3(0) ? Cone::sphere() : Cone::hemisphere(point.normal);
}

std::optional<float> Doorway::crossing(const Ray& ray, float slack) const {
    const glm::vec3 margin(slack + 1e-3f * maxComponent(leaf_.size()));
    const glm::vec3 toMin = (leaf_.min - margin - ray.origin) / ray.direction;
    const glm::vec3 toMax = (leaf_.max + margin - ray.origin) / ray.direction;
    const float entry = std::max(maxComponent(glm::min(toMin, toMax)), 0.0f);
    const float exit = std::min(-maxComponent(-glm::max(toMin, toMax)), ray.length);
    return entry <= exit ? std::optional((entry + exit) / 2) : std::nullopt;
}

void Doorway::look(const SurfacePoint& point, int count, const glm::vec2& shift, const SourceFinder* sources,
                   std::vector<Glimpse>& glimpses) const {
    const Geometry& geometry = transport_.geometry();
    const auto doorAt = [&](const Hit& hit) { return hit ? geometry.doorOf(geometry.faces[hit.face]) : -1; };
    const Cone cone = coneFrom(point);
    for (int i = 0; i < count; ++i) {
        const Ray ray{point.position, cone.sample(latticePoint(i, count, shift))};
        const float cosine = point.normal == glm::vec3(0) ? 1 : glm::dot(point.normal, ray.direction);
        if (cosine <= 0 || glm::dot(point.faceNormal, ray.direction) < 0 || !crossing(ray, 0)) continue;
        const Hit leaf = transport_.tracer.intersect(ray);
        if (doorAt(leaf) != door_) continue;

        const auto sightOf = [&](const Hit& hit) {
            return Sight{transport_.patchOf(hit), emittedAlong(geometry, ray, hit)};
        };
        const Hit beyond = open_.intersect(ray);
        Glimpse& glimpse = glimpses.emplace_back();
        glimpse = {.direction = ray.direction,
                   .weight = cosine * cone.solidAngle() / (kPi * static_cast<float>(count)),
                   .leaf = sightOf(leaf),
                   .beyond = sightOf(beyond),
                   .nextDoor = doorAt(beyond)};
        if (sources != nullptr) glimpse.beyond.emitted = sources->emittedShare(cone, ray, beyond);
        if (glimpse.nextDoor >= 0) glimpse.further = sightOf(open_.withOpen({door_, glimpse.nextDoor}).intersect(ray));
    }
}

void Doorway::linkPatches() {
    const std::vector<Patch>& patches = transport_.set.patches;
    std::vector<std::vector<Glimpse>> ofPatch(patches.size());
    parallelFor(patches.size(), [&](std::size_t i) {
        const SurfacePoint& center = patches[i].center;
        const float count = std::clamp(coneFrom(center).solidAngle() * kLinksPerSteradian, kFewestLinks, kMostLinks);
        look(center, static_cast<int>(count), randomPair(hash(transport_.options.seed, door_, i)), nullptr, ofPatch[i]);
    });
    for (Index i = 0; i < patches.size(); ++i) {
        firstGlimpses_.push_back(static_cast<Index>(glimpses_.size()));
        glimpses_.insert(glimpses_.end(), ofPatch[i].begin(), ofPatch[i].end());
        if (!ofPatch[i].empty()) viewers_.push_back(i);
    }
    firstGlimpses_.push_back(static_cast<Index>(glimpses_.size()));
}

std::vector<Doorway> findDoorways(const Transport& transport, Job& job) {
    const Geometry& geometry = transport.geometry();
    std::map<int, Bounds> leaves;
    for (const Face& face : geometry.faces) {
        for (int k = 0; k < 3 && geometry.doorOf(face) >= 0; ++k)
            leaves[geometry.doorOf(face)].add(geometry.corner(face, k));
    }
    std::vector<Doorway> doorways;
    for (const auto& [door, leaf] : leaves) {
        job.checkCancelled();
        doorways.emplace_back(transport, door, leaf);
    }
    return doorways;
}

}  // namespace sconce::baking
