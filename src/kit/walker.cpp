#include "sconce/walker.hpp"

#include "core/checks.hpp"
#include "kit/surroundings.hpp"

namespace sconce {
namespace {

using kit::Surroundings;

constexpr int kMostSlides = 5;
constexpr float kFastestFall = 55;  // A body's, through air.

glm::vec3 horizontalPartOf(const glm::vec3& vector) {
    return {vector.x, 0, vector.z};
}

// Goes along `way`, and at each impact lets `deflect` turn what is left of it.
template <class Deflection>
glm::vec3 slide(const Surroundings& around, glm::vec3 feet, const glm::vec3& way, const Deflection& deflect) {
    glm::vec3 rest = way;
    for (int i = 0; i < kMostSlides && glm::dot(rest, way) > 0; ++i) {
        const std::optional<Surroundings::Impact> impact = around.sweep(feet, rest);
        if (!impact) return feet + rest;
        feet += rest * impact->share;
        rest = deflect(feet, rest * (1 - impact->share), impact->normal);
    }
    return feet;
}

glm::vec3 along(const glm::vec3& way, const glm::vec3& normal) {
    return way - normal * glm::dot(way, normal);
}

// A gentle slope lifts the walker without turning it. Anything steeper turns it as an upright wall would.
glm::vec3 walkAcross(const Surroundings& around, const glm::vec3& feet, const glm::vec3& stride) {
    return slide(around, feet, stride, [&](const glm::vec3&, const glm::vec3& rest, const glm::vec3& normal) {
        const glm::vec3 horizontal = horizontalPartOf(rest);
        if (around.isWalkable(normal)) return horizontal - glm::vec3(0, glm::dot(horizontal, normal) / normal.y, 0);
        return along(horizontal, normalizeOr(horizontalPartOf(normal), glm::vec3(0)));
    });
}

// Straight up or down, until something is in the way.
glm::vec3 lift(const Surroundings& around, const glm::vec3& feet, float height) {
    const std::optional<Surroundings::Impact> impact = around.sweep(feet, {0, height, 0});
    return feet + glm::vec3(0, height * (impact ? impact->share : 1), 0);
}

// Out of whatever has moved into the walker, but never through anything else.
glm::vec3 makeRoom(const Surroundings& around, float furthest) {
    glm::vec3 feet(0);
    for (int i = 0; i < kMostSlides; ++i) {
        const std::optional<glm::vec3> push = around.escape(feet);
        if (!push || glm::length(feet + *push) > furthest) break;
        feet = slide(around, feet, *push,
                     [](const auto&, const auto& rest, const auto& normal) { return along(rest, normal); });
    }
    return feet;
}

// Walks on from ground of the given height: over a step, if that gets it further than going along it.
glm::vec3 walkOn(const Surroundings& around, const glm::vec3& feet, const glm::vec3& stride, float ground,
                 float stepHeight) {
    const auto progress = [&](const glm::vec3& to) { return glm::dot(to - feet, stride) / lengthSquared(stride); };
    constexpr float kSlack = 0.01f;
    glm::vec3 best = walkAcross(around, feet, stride);
    // The lower tries are for a threshold with a lintel above it.
    for (const float rise : {stepHeight, stepHeight / 3}) {
        if (!(progress(best) < 1 - kSlack)) break;
        const glm::vec3 above = walkAcross(around, lift(around, feet, rise), stride);
        if (progress(above) < progress(best) + kSlack) continue;
        const glm::vec3 landed = lift(around, above, feet.y - above.y - Surroundings::kSkin);
        const std::optional<float> tread = around.footing(landed);
        if (tread && *tread <= ground + stepHeight + Surroundings::kSkin) best = landed;
    }
    return best;
}

}  // namespace

Walker::Walker(const glm::vec3& feet, const WalkerOptions& options) : options_(options) {
    const glm::vec4 sizes(options.height, options.stepHeight, options.gravity, options.characterRadius);
    require(isFinite(sizes) && glm::all(glm::greaterThanEqual(sizes, glm::vec4(0))), "Walker",
            "its options must be finite, and not negative");
    require(options.radius >= 5 * Surroundings::kSkin && options.height >= 2 * options.radius, "Walker",
            "its radius must be at least 0.01, and its height at least twice that");
    require(options.steepestSlope > 0 && options.steepestSlope < 90, "Walker",
            "its steepest slope must be between 0 and 90 degrees");
    teleport(feet);
}

void Walker::teleport(const glm::vec3& feet) {
    require(isFinite(feet), "Walker", "its place is not finite");
    feet_ = feet;
    risingSpeed_ = 0;
    grounded_ = false;
}

void Walker::jump(float speed) {
    require(std::isfinite(speed), "jump", "the speed is not finite");
    if (!grounded_ || speed <= 0) return;
    risingSpeed_ = speed;
    grounded_ = false;
}

void Walker::move(const World& world, const glm::vec3& velocity, float seconds) {
    const glm::vec3 way = horizontalPartOf(velocity) * seconds;
    require(seconds >= 0 && std::isfinite(lengthSquared(way)), "move",
            "the velocity and the time must be finite, and the time must not be negative");
    // Steps are short so that the walker follows stairs and arcs. A sweep of any length is safe.
    constexpr float kLongestStep = 0.05f, kMostSteps = 1000;
    const float wanted = std::max(glm::length(way) / (options_.radius / 2), seconds / kLongestStep);
    const float steps = std::clamp(std::ceil(wanted), 1.0f, kMostSteps);
    for (int i = 0; i < static_cast<int>(steps); ++i) step(world, way / steps, seconds / steps);
}

void Walker::step(const World& world, const glm::vec3& stride, float seconds) {
    const float nextSpeed = std::max(risingSpeed_ - options_.gravity * seconds, -kFastestFall);
    const float rise = (risingSpeed_ + nextSpeed) / 2 * seconds;
    const float furthestPush = options_.radius + options_.characterRadius + 2 * Surroundings::kSkin;
    const float reach = glm::length(stride) + std::abs(rise) + furthestPush;
    const Surroundings around(world::State::of(world), options_, feet_, {reach, reach + options_.stepHeight, reach});

    glm::vec3 feet = makeRoom(around, furthestPush);
    const std::optional<float> ground = risingSpeed_ > 0 ? std::nullopt : around.footing(feet);
    feet = ground ? walkOn(around, feet, stride, *ground, options_.stepHeight) : walkAcross(around, feet, stride);

    const glm::vec3 lowered = ground ? lift(around, feet, -options_.stepHeight - Surroundings::kSkin) : feet;
    grounded_ = ground && around.footing(lowered);
    if (grounded_) {
        feet = lowered;
    } else {
        const float before = feet.y;
        feet =
            slide(around, feet, {0, rise, 0}, [&](const glm::vec3& at, const glm::vec3& rest, const glm::vec3& normal) {
                return rise < 0 && around.footing(at) ? glm::vec3(0) : along(rest, normal);
            });
        // Wedged between steep faces, it stands as well as on a floor.
        constexpr float kStuck = 0.05f;
        const bool stopped = (feet.y - before) * rise < kStuck * rise * rise;
        grounded_ = rise < 0 && (stopped || around.footing(feet));
        risingSpeed_ = stopped ? 0 : nextSpeed;
    }
    if (grounded_) risingSpeed_ = 0;
    feet_ += feet;
}

}  // namespace sconce
