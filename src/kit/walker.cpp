#include "sconce/walker.hpp"

#include <glm/matrix.hpp>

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
    state_ = {.feet = feet};
    contacts_.clear();
    crushed_ = false;
    platform_.reset();
    if (presence_.occupant) presence_.occupant->capsule = capsule();
}

void Walker::restore(const World& world, const WalkerState& state) {
    require(isFinite(state.velocity) && isFinite(state.drift), "Walker", "its velocity is not finite");
    teleport(state.feet);
    state_ = state;
    note(world, Surroundings(world::State::of(world), options_, state_.feet, glm::vec3(0)).contactsAt(glm::vec3(0)));
    announce(world);
}

Capsule Walker::capsule() const {
    const glm::vec3 up(0, 1, 0);
    return {feet() + up * options_.radius, feet() + up * (options_.height - options_.radius), options_.radius};
}

void Walker::jump(float speed) {
    require(std::isfinite(speed), "jump", "the speed is not finite");
    if (!state_.grounded || speed <= 0) return;
    state_.velocity.y = speed;
    state_.grounded = false;
}

void Walker::move(const World& world, const glm::vec3& velocity, float seconds) {
    glm::vec3 way = horizontalPartOf(velocity) * seconds;
    require(seconds >= 0 && std::isfinite(lengthSquared(way)), "move",
            "the velocity and the time must be finite, and the time must not be negative");
    const bool wasCarried = platform_.has_value();
    const glm::vec3 carried = ride(world);
    if (seconds > 0 && (wasCarried || state_.grounded)) state_.drift = horizontalPartOf(carried) / seconds;
    const glm::vec3 drifted = wasCarried ? glm::vec3(0) : state_.drift * seconds;
    way += drifted;
    const glm::dvec3 start = state_.feet;
    contacts_.clear();
    crushed_ = false;

    // Steps are short so that the walker follows stairs and arcs. A sweep of any length is safe.
    constexpr float kLongestStep = 0.05f, kMostSteps = 1000;
    const float wanted = std::max(glm::length(way) / (options_.radius / 2), seconds / kLongestStep);
    const float steps = std::clamp(std::ceil(wanted), 1.0f, kMostSteps);
    for (int i = 0; i < static_cast<int>(steps); ++i) step(world, way / steps, seconds / steps);
    if (seconds > 0) {
        state_.velocity =
            (horizontalPartOf(state_.feet - start) - drifted) / seconds + glm::vec3(0, state_.velocity.y, 0);
    }
    announce(world);
}

// Goes as far with its platform as all else allows. Returns how far that is.
glm::vec3 Walker::ride(const World& world) {
    const world::State& state = world::State::of(world);
    if (!platform_ || platform_->world != state.id || (platform_->actor && !world.exists(platform_->actor))) return {};
    const Instance& platform = state.scene.instances[platform_->instance];
    if (!platform.visible || platform.worldFromObject == platform_->worldFromObject) return {};
    const glm::dmat4 motion =
        glm::dmat4(platform.worldFromObject) * glm::inverse(glm::dmat4(platform_->worldFromObject));
    const glm::vec3 way = glm::dvec3(motion * glm::dvec4(state_.feet, 1)) - state_.feet;
    if (!isFinite(way)) return {};

    const Surroundings around(state, options_, state_.feet, glm::abs(way) + options_.radius, platform_->instance);
    const glm::vec3 gone = slide(around, glm::vec3(0), way,
                                 [](const auto&, const auto& rest, const auto& normal) { return along(rest, normal); });
    state_.feet += gone;
    return gone;
}

void Walker::note(const World& world, const std::vector<Contact>& contacts) {
    const world::State& state = world::State::of(world);
    platform_.reset();
    for (const Contact& contact : contacts) {
        const auto isSame = [&](const Contact& other) {
            return other.instance == contact.instance && other.isGround == contact.isGround;
        };
        if (std::none_of(contacts_.begin(), contacts_.end(), isSame)) contacts_.push_back(contact);
        if (!state_.grounded || !contact.isGround || contact.instance < 0) continue;
        const Instance& ground = state.scene.instances[contact.instance];
        if (ground.kind == ObjectKind::Dynamic)
            platform_ = {state.id, contact.instance, contact.actor, ground.worldFromObject};
    }
}

void Walker::announce(const World& world) {
    const world::State& state = world::State::of(world);
    if (!presence_.occupant || presence_.world != state.id) {
        presence_.occupant = std::make_shared<world::Occupant>();
        presence_.world = state.id;
        state.admit(presence_.occupant);
    }
    *presence_.occupant = {capsule(), options_.layers};
}

void Walker::step(const World& world, const glm::vec3& stride, float seconds) {
    const float nextSpeed = std::max(state_.velocity.y - options_.gravity * seconds, -kFastestFall);
    const float rise = (state_.velocity.y + nextSpeed) / 2 * seconds;
    const float furthestPush = options_.radius + options_.characterRadius + 2 * Surroundings::kSkin;
    const float reach = glm::length(stride) + std::abs(rise) + furthestPush;
    const Surroundings around(world::State::of(world), options_, state_.feet,
                              {reach, reach + options_.stepHeight, reach});

    glm::vec3 feet = makeRoom(around, furthestPush);
    constexpr float kMostPressed = 0.5f;  // Of its radius. A door stops short of that.
    crushed_ |= glm::length(around.escape(feet).value_or(glm::vec3(0))) > kMostPressed * options_.radius;
    const std::optional<float> ground = state_.velocity.y > 0 ? std::nullopt : around.footing(feet);
    feet = ground ? walkOn(around, feet, stride, *ground, options_.stepHeight) : walkAcross(around, feet, stride);

    const glm::vec3 lowered = ground ? lift(around, feet, -options_.stepHeight - Surroundings::kSkin) : feet;
    state_.grounded = ground && around.footing(lowered);
    if (state_.grounded) {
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
        state_.grounded = rise < 0 && (stopped || around.footing(feet));
        state_.velocity.y = stopped ? 0 : nextSpeed;
    }
    if (state_.grounded) state_.velocity.y = 0;
    state_.feet += feet;
    note(world, around.contactsAt(feet));
}

}  // namespace sconce
