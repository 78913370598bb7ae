#pragma once

#include "sconce/world.hpp"

namespace sconce {

namespace world {
struct Occupant;
}

/// In metres, seconds and degrees.
struct WalkerOptions {
    float radius = 0.3f;
    float height = 1.8f;       ///< At least twice the radius.
    float stepHeight = 0.35f;  ///< The highest edge that it climbs, and the deepest that it steps down without falling.
    float steepestSlope = 50;  ///< It cannot climb a steeper one, and slides down it.
    float gravity = 9.81f;
    bool blockedByActors = true;   ///< Otherwise only the level and its doors are in its way.
    float characterRadius = 0.3f;  ///< To it, a skinned actor is an upright capsule of this radius, around its origin.
    ActorId self;                  ///< The actor that it carries, if any. It never meets that, or what that holds.
    CollisionLayers layers = kSolidLayer;  ///< What is on one of these is in its way.
};

/// Something that a walker has met.
struct Contact {
    ActorId actor;      ///< Empty for the level.
    int instance = -1;  ///< Index into `Scene::instances`, or -1 for the terrain.
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};  ///< Towards the walker.
    bool isGround = false;
};

/// All that changes about a walker, for a saved game.
struct WalkerState {
    glm::dvec3 feet{0};     ///< Short steps would be lost in a float, far from the origin.
    glm::vec3 velocity{0};  ///< Of its last move. Y is how fast it is rising in the air.
    glm::vec3 drift{0};     ///< The velocity of the ground that it stands on, or last stood on.
    bool grounded = false;
};

/// An upright capsule that walks: it slides along walls, climbs stairs and falls. However fast it goes, it passes
/// through nothing. Doors and actors that move into it push it aside, and what it stands on carries it.
class Walker {
public:
    /// `feet` is its lowest point. Throws `Error` for options that make no capsule.
    explicit Walker(const glm::vec3& feet, const WalkerOptions& options = {});

    /// Walks as far as it can at `velocity`, whose Y is ignored, and falls if nothing holds it.
    void move(const World& world, const glm::vec3& velocity, float seconds);
    /// Leaves the ground at this speed, if it is on it.
    void jump(float speed);
    /// Goes there at once, through anything, and stops falling.
    void teleport(const glm::vec3& feet);

    glm::vec3 feet() const { return state_.feet; }
    bool grounded() const { return state_.grounded; }
    /// How it really went in its last move, apart from being carried.
    glm::vec3 velocity() const { return state_.velocity; }
    /// Whether its last move left something deep inside it, for lack of room: a lift under a roof, say.
    bool isCrushed() const { return crushed_; }
    Capsule capsule() const;
    /// What it touched in its last move: each instance at most once as ground, and once otherwise.
    const std::vector<Contact>& contacts() const { return contacts_; }
    const WalkerOptions& options() const { return options_; }

    const WalkerState& state() const { return state_; }
    /// Call it once the world's actors are back in their places.
    void restore(const World& world, const WalkerState& state);

private:
    // What it stands on, if that can move, and where that was.
    struct Platform {
        std::uint64_t world = 0;
        int instance = 0;
        ActorId actor;
        glm::mat4 worldFromObject{1};
    };
    // Its place among those that a world's doors heed. A copy of a walker has none until it moves.
    struct Presence {
        std::shared_ptr<world::Occupant> occupant;
        std::uint64_t world = 0;

        Presence() = default;
        Presence(const Presence& /*other*/) {}
        Presence(Presence&&) = default;
        // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it changes nothing.
        Presence& operator=(const Presence& /*other*/) { return *this; }
        Presence& operator=(Presence&&) = default;
    };

    glm::vec3 ride(const World& world);
    void step(const World& world, const glm::vec3& stride, float seconds);
    void note(const World& world, const std::vector<Contact>& contacts);
    void announce(const World& world);

    WalkerOptions options_;
    WalkerState state_;
    std::vector<Contact> contacts_;
    bool crushed_ = false;
    std::optional<Platform> platform_;
    Presence presence_;
};

}  // namespace sconce
