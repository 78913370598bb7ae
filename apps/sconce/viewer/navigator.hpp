#pragma once

#include "sconce/fly_camera.hpp"

namespace sconce::app {

enum class Travel { Orbit, Fly, Walk };

/// The viewer's three cameras. Each takes over from where the last one was.
class Navigator {
public:
    Navigator(const Camera& start, const World& world);

    /// O changes between orbiting and flying, and F between walking and flying.
    void update(Input input, const World& world);
    /// With no ground below to walk on, it flies.
    void setTravel(Travel travel, const World& world);

    Travel travel() const { return orbit_ ? Travel::Orbit : fly_.walking() ? Travel::Walk : Travel::Fly; }
    const Camera& camera() const { return orbit_ ? *orbit_ : fly_.camera(); }

private:
    void orbit(const Input& input);

    Bounds level_;
    FlyCamera fly_;
    std::optional<Camera> orbit_;  // It turns about what it looks at.
};

}  // namespace sconce::app
