#include "render/drop_shadows/footprints.hpp"

#include <algorithm>
#include <map>

#include <glm/matrix.hpp>

#include "core/math.hpp"

namespace sconce::render {
namespace {

// The parts of one thing, measured in an upright frame that turns with it.
class Silhouette {
public:
    explicit Silhouette(const glm::mat4& worldFromThing) : origin_(worldFromThing[3]) {
        const glm::vec3 x = normalizeOr(worldFromThing[0], {1, 0, 0}), z = normalizeOr(worldFromThing[2], {0, 0, 1});
        const glm::vec3 flatter = std::abs(x.y) <= std::abs(z.y) ? x : z;
        side_ = normalizeOr({flatter.x, 0, flatter.z}, {1, 0, 0});
    }

    Bounds measure(const world::State& world, int instance) const {
        glm::mat4 fromObject = world.scene.instances[instance].worldFromObject;
        fromObject[3] -= glm::vec4(origin_, 0);
        return transformed(world.localBounds(instance), glm::mat4(glm::transpose(axes())) * fromObject);
    }

    void add(const Bounds& part) { bounds_.add(part); }

    bool adjoins(const Bounds& part) const {
        const float margin = 0.1f * maxComponent(bounds_.size());
        return maxComponent(glm::max(part.min - bounds_.max, bounds_.min - part.max)) <= margin;
    }

    Footprint footprint() const {
        const glm::vec3 size = bounds_.size(), middle = bounds_.center();
        const float narrow = std::min(size.x, size.z);
        // What is as wide as a room is a part of it, and would only blacken it.
        const float roomLike = glm::smoothstep(2.0f, 7.0f, narrow);
        return {.base = origin_ + axes() * glm::vec3(middle.x, bounds_.min.y, middle.z),
                .axis = {side_.x, side_.z},
                .halfSize = glm::vec2(size.x, size.z) / 2.0f,
                .lift = std::clamp(0.75f * size.y, 0.05f, 0.6f),
                .reach = std::clamp(3 * narrow, 2.0f, 4.0f),
                .penumbra = std::clamp(0.4f * std::min(narrow, size.y), 0.05f, 0.3f),
                .darkness = 0.7f * (1 - roomLike)};
    }

private:
    glm::mat3 axes() const { return {side_, {0, 1, 0}, {-side_.z, 0, side_.x}}; }

    glm::vec3 origin_;
    glm::vec3 side_;
    Bounds bounds_;
};

bool dropsShadow(const Instance& instance, const Scene& scene) {
    if (instance.kind != ObjectKind::Dynamic || !instance.visible || !instance.castsShadow) return false;
    if (scene.meshes[instance.mesh].indices.empty()) return false;
    if (instance.actor < 0) return true;
    const Actor& actor = scene.actors[instance.actor];
    return actor.dropShadow && !actor.door;
}

}  // namespace

Bounds Footprint::shadowBounds() const {
    const glm::vec2 half = shadowHalfSize(), along = glm::abs(axis);
    const float x = along.x * half.x + along.y * half.y, z = along.y * half.x + along.x * half.y;
    return {base - glm::vec3(x, reach, z), base + glm::vec3(x, lift, z)};
}

std::vector<Footprint> footprintsIn(const world::State& world) {
    const Scene& scene = world.scene;
    std::map<int, Silhouette> actors;
    std::vector<Silhouette> objects;
    const Instance* previous = nullptr;
    for (int index = 0; index < static_cast<int>(scene.instances.size()); ++index) {
        const Instance& instance = scene.instances[index];
        if (!dropsShadow(instance, scene)) continue;
        Silhouette* whole = nullptr;
        if (instance.actor >= 0) {
            whole = &actors.try_emplace(instance.actor, scene.actors[instance.actor].worldFromPrefab).first->second;
        } else {
            // A model's parts follow one another under one name. A shadow for each would add up to black.
            const bool joins = previous != nullptr && previous->name == instance.name &&
                               objects.back().adjoins(objects.back().measure(world, index));
            whole = joins ? &objects.back() : &objects.emplace_back(instance.worldFromObject);
            previous = &instance;
        }
        whole->add(whole->measure(world, index));
    }

    std::vector<Footprint> footprints;
    footprints.reserve(actors.size() + objects.size());
    for (const auto& [actor, silhouette] : actors) footprints.push_back(silhouette.footprint());
    for (const Silhouette& silhouette : objects) footprints.push_back(silhouette.footprint());
    std::erase_if(footprints, [](const Footprint& footprint) { return !(footprint.darkness > 0); });
    return footprints;
}

}  // namespace sconce::render
