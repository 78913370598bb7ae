// How far a door gets in a step, with walkers in its way.

#include <glm/matrix.hpp>

#include "assets/animation/door_motion.hpp"
#include "world/moving_triangles.hpp"

namespace sconce::world {
namespace {

// A leaf may press into a walker, who then makes room. If it finds them still there, they are wedged.
bool crushes(const Triangle& triangle, const Capsule& capsule) {
    constexpr float kFromAbove = -0.7f, kMostPressed = 1 / 3.0f;
    if (!overlap(boundsAround(triangle), boundsAround(capsule))) return false;
    const NearestPoints points = nearestPoints(capsule.from, capsule.to, triangle);
    const glm::vec3 push = points.onSegment - points.onTriangle;
    const float distance = glm::length(push);
    return distance < capsule.radius * (push.y < kFromAbove * distance ? 1 : 1 - kMostPressed);
}

bool crushesAny(const State& world, int door, const glm::mat4& motion, const std::vector<Capsule>& capsules) {
    bool found = false;
    const int first = world.bodies[door].firstInstance;
    for (int index = first; index < first + std::ssize(world.prefabOf(door).parts); ++index) {
        forEachPosedTriangle(world, index, [&](Triangle triangle) {
            for (glm::vec3& corner : triangle) corner = motion * glm::vec4(corner, 1);
            for (const Capsule& capsule : capsules) found = found || crushes(triangle, capsule);
        });
    }
    return found;
}

}  // namespace

void State::admit(const std::shared_ptr<const Occupant>& occupant) const {
    const std::lock_guard lock(queryMutex_);
    std::erase_if(occupants_, [](const auto& other) { return other.expired(); });
    occupants_.push_back(occupant);
}

void State::moveDoor(int door, double seconds) {
    const Actor& actor = scene.actors[door];
    const Body& body = bodies[door];
    if (!actor.door) return;
    const auto most = static_cast<float>(seconds / actor.door->seconds);
    const float from = body.openness, to = std::clamp(body.targetOpenness, from - most, from + most);
    if (to > from || !body.shown) return swing(door, to);

    const float radius = glm::distance(body.doorway.center(), actor.door->hinge) + glm::length(body.doorway.size());
    const float travel =
        (from - to) * (glm::length(actor.door->slide) + radius * std::abs(glm::radians(actor.door->angle)));
    const Bounds swept = grown(bounds(door), travel);
    std::vector<Capsule> near;
    for (const std::weak_ptr<const Occupant>& entry : occupants_) {
        const std::shared_ptr<const Occupant> walker = entry.lock();
        if (walker && (walker->layers & actor.layers) != 0 && overlap(boundsAround(walker->capsule), swept))
            near.push_back(walker->capsule);
    }
    if (near.empty()) return swing(door, to);

    constexpr float kLongestStep = 0.05f, kMostSteps = 200;
    const float steps = std::clamp(std::ceil(travel / kLongestStep), 1.0f, kMostSteps);
    const glm::mat4 undone = glm::inverse(glm::mat4(doorMotion(*actor.door, from)));
    float reached = from;
    for (int step = 1; step <= static_cast<int>(steps); ++step) {
        const float next = glm::mix(from, to, static_cast<float>(step) / steps);
        if (crushesAny(*this, door, glm::mat4(doorMotion(*actor.door, next)) * undone, near)) break;
        reached = next;
    }
    swing(door, reached);
}

}  // namespace sconce::world
