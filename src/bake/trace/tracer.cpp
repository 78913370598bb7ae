#include "bake/trace/tracer.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "assets/animation/door_motion.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

Hit turnToTwin(const Geometry& geometry, Hit hit) {
    if (!hit.back || geometry.faces[hit.face].twin == kNone) return hit;
    hit.face = geometry.faces[hit.face].twin;
    hit.weights = {hit.weights.y, hit.weights.x};
    hit.back = false;
    return hit;
}

}  // namespace

glm::mat4 leafMotion(const Geometry& geometry, int door, float openness) {
    assert(geometry.scene->actors[door].door);
    Door motion = *geometry.scene->actors[door].door;
    motion.hinge -= geometry.origin;
    return doorMotion(motion, openness);
}

struct Tracer::Shared {
    Shared(const Geometry& geometry, std::span<const Index> faces, Use use) : level(geometry, faces, use) {}

    FaceTree level;
    std::map<int, FaceTree> leaves;      // By door, where each is shut.
    std::optional<FaceTree> shadowless;  // These are not in `level`.
    bool hasPanes = false;
    std::vector<bool> backed;  // Whether another face lies back to back with each.
};

Tracer::Tracer(const Geometry& geometry, Use use, RayCounter& rays) : geometry_(geometry), rays_(rays) {
    std::vector<Index> faces, shadowless;
    std::map<int, std::vector<Index>> facesOfDoor;
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        if (geometry.faces[i].twin < i) continue;
        (geometry.instanceOf(geometry.faces[i]).castsShadow ? faces : shadowless).push_back(i);
        if (const int door = geometry.doorOf(geometry.faces[i]); door >= 0) facesOfDoor[door].push_back(i);
    }
    shared_ = std::make_shared<Shared>(geometry, faces, use);
    for (const auto& [door, leaf] : facesOfDoor)
        shared_->leaves.try_emplace(door, geometry, leaf, Use::FewRays, &shared_->level);
    if (!shadowless.empty()) shared_->shadowless.emplace(geometry, shadowless, Use::FewRays, &shared_->level);
    shared_->hasPanes = std::ranges::any_of(geometry.scene->materials, [](const Material& material) {
        return material.alphaMode == AlphaMode::Blend || material.transmission > 0;
    });
    findBackedFaces();
}

Tracer Tracer::withAllDoorsOpen() const {
    Tracer view = *this;
    for (const auto& [door, leaf] : shared_->leaves) view.movedDoors_.push_back(door);
    return view;
}

Tracer Tracer::asSeen() const {
    Tracer view = *this;
    if (shared_->shadowless) view.leaves_.push_back({&*shared_->shadowless, glm::mat4(1)});
    return view;
}

Tracer Tracer::withMoved(std::span<const DoorState> states, bool changeOnly) const {
    Tracer view = *this;
    for (const DoorState& state : states) {
        view.movedDoors_.push_back(state.door);
        MovedLeaf leaf{.tree = &shared_->leaves.at(state.door), .changeOnly = changeOnly};
        if (state.openness) leaf.shutFromLevel = glm::inverse(leafMotion(geometry_, state.door, *state.openness));
        if (state.openness || changeOnly) view.leaves_.push_back(leaf);
    }
    return view;
}

Hit Tracer::intersect(const Ray& ray) const {
    ++rays_.local();
    const Hit hit = meetLeaves(ray, shared_->level.intersect(ray, movedDoors_));
    return hit.back ? settleSide(hit) : hit;
}

void Tracer::intersect(std::span<const Ray> rays, std::vector<Hit>& hits) const {
    rays_.local() += rays.size();
    hits.resize(rays.size());
    shared_->level.intersect(rays, movedDoors_, hits);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (!leaves_.empty()) hits[i] = meetLeaves(rays[i], hits[i]);
        if (hits[i].back) hits[i] = settleSide(hits[i]);
    }
}

Hit Tracer::meetLeaves(const Ray& ray, Hit hit) const {
    for (const MovedLeaf& leaf : leaves_) {
        if (!leaf.shutFromLevel) continue;
        Hit onLeaf = leaf.tree->intersect(leaf.toShut({ray.origin, ray.direction, hit ? hit.distance : ray.length}));
        if (!onLeaf) {
            hit.tint *= onLeaf.tint;
            continue;
        }
        // Only the panes before the leaf tint it.
        if (hit.tint != glm::vec3(1))
            onLeaf.tint *= shared_->level.intersect({ray.origin, ray.direction, onLeaf.distance}, movedDoors_).tint;
        hit = onLeaf;
    }
    return hit;
}

bool Tracer::occluded(const Ray& ray) const {
    if (leaves_.empty()) {
        ++rays_.local();
        return shared_->level.occluded(ray, movedDoors_);
    }
    std::vector<glm::vec3> shares;
    transmit({&ray, 1}, shares);
    return shares[0] == glm::vec3(0);
}

Hit Tracer::findWall(const Ray& ray) const {
    if (!shared_->hasPanes) return intersect(ray);
    constexpr float kFaintestPane = 0.05f;
    ++rays_.local();
    const Hit hit = shared_->level.find(ray, [&](const Hit& met) { return opacityAt(geometry_, met) > kFaintestPane; });
    return hit.back ? settleSide(hit) : hit;
}

bool Tracer::meetsWall(const Ray& ray) const {
    return shared_->hasPanes ? static_cast<bool>(findWall(ray)) : occluded(ray);
}

Hit Tracer::findFront(const Ray& ray, const std::function<bool(const Face&)>& wanted) const {
    ++rays_.local();
    const auto isWantedFront = [&](const Hit& hit) {
        const Hit turned = turnToTwin(geometry_, hit);
        return !turned.back && wanted(geometry_.faces[turned.face]);
    };
    const Hit hit = shared_->level.find(ray, isWantedFront);
    if (!shared_->shadowless) return turnToTwin(geometry_, hit);
    const Ray before{ray.origin, ray.direction, hit ? hit.distance : ray.length};
    const Hit nearer = shared_->shadowless->find(before, isWantedFront);
    return turnToTwin(geometry_, nearer ? nearer : hit);
}

void Tracer::transmit(std::span<const Ray> rays, std::vector<glm::vec3>& shares, const Bulb* bulb) const {
    rays_.local() += rays.size();
    shares.assign(rays.size(), glm::vec3(1));
    if (leaves_.empty()) return shared_->level.transmit(rays, movedDoors_, bulb, shares);

    // The leaves are quick to try, and rule out most rays.
    dimByLeaves(rays, shares);
    std::vector<Ray> left;
    for (std::size_t i = 0; i < rays.size(); ++i) {
        if (shares[i] != glm::vec3(0)) left.push_back(rays[i]);
    }
    std::vector<glm::vec3> passed(left.size());
    shared_->level.transmit(left, movedDoors_, bulb, passed);
    auto next = passed.begin();
    for (glm::vec3& share : shares) {
        if (share != glm::vec3(0)) share *= *next++;
    }
}

void Tracer::dimByLeaves(std::span<const Ray> rays, std::span<glm::vec3> shares) const {
    std::vector<Ray> moved(rays.size());
    for (const MovedLeaf& leaf : leaves_) {
        std::vector<glm::vec3> now(rays.size(), glm::vec3(1));
        std::vector<glm::vec3> shut(rays.size(), glm::vec3(0));
        if (leaf.shutFromLevel) {
            std::ranges::transform(rays, moved.begin(), [&](const Ray& ray) { return leaf.toShut(ray); });
            leaf.tree->transmit(moved, {}, nullptr, now);
        }
        if (leaf.changeOnly) leaf.tree->transmit(rays, {}, nullptr, shut);
        for (std::size_t i = 0; i < rays.size(); ++i) shares[i] *= now[i] - shut[i];
    }
}

Hit Tracer::faceBehind(const FacePoint& point) const {
    const Face& face = geometry_.faces[point.face];
    const glm::vec3 normal = geometry_.normal(face);
    const glm::vec3 across = normal * rayOffset(geometry_, face);
    const glm::vec3 position = interpolate(geometry_.vertices.positions, face, point.weights);
    return findFront(segment(position - across, position + across), [&](const Face& other) {
        const auto index = static_cast<Index>(&other - geometry_.faces.data());
        return index != face.twin && geometry_.instanceOf(other).castsShadow &&
               glm::dot(geometry_.normal(other), normal) < -0.999f;
    });
}

// Tries every face at its middle, and large ones all over, so that most hits from behind need no second ray.
void Tracer::findBackedFaces() {
    constexpr double kSpreadProbes = 20000;
    double area = 0;
    for (const Face& face : geometry_.faces) area += geometry_.area(face);
    std::vector<std::atomic<bool>> backed(geometry_.faces.size());
    parallelFor(backed.size(), [&](std::size_t face) {
        const int count =
            1 + static_cast<int>(std::min(geometry_.area(geometry_.faces[face]) / area * kSpreadProbes, 256.0));
        for (int i = 0; i < count; ++i) {
            const glm::vec2 weights =
                sampleTriangle(latticePoint(i, count, glm::vec2(0.5f / static_cast<float>(count), 0.5f)));
            if (const Hit other = faceBehind({static_cast<Index>(face), weights}))
                backed[face] = backed[other.face] = true;
        }
    });
    shared_->backed.assign(backed.begin(), backed.end());
}

// Where two faces lie back to back, Embree reports either. The one that turns towards the ray is the one seen.
Hit Tracer::settleSide(const Hit& hit) const {
    const Hit turned = turnToTwin(geometry_, hit);
    if (!turned.back || !shared_->backed[hit.face]) return turned;
    Hit front = faceBehind(hit);
    front.distance = hit.distance;
    front.tint = hit.tint;
    return front ? front : hit;
}

}  // namespace sconce::baking
