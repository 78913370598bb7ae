#pragma once

#include <utility>

#include "sconce/fly_camera.hpp"

namespace sconce::app {

enum class CameraMode { Orbit, Fly, Walk };

/// The viewer's three cameras. Each takes over from where the last one was.
class Navigator {
public:
    Navigator(const Camera& start, const World& world);

    /// O changes between orbiting and flying, and F between walking and flying. R resets.
    void update(Input input, const World& world);
    /// With no floor to walk on, it flies.
    void setCameraMode(CameraMode mode, const World& world);
    /// Flies from the starting camera again.
    void reset();
    /// What the user has yet to be told: a change of camera, or why one did not happen. Empty if there is nothing.
    std::string_view takeNotice() { return std::exchange(notice_, {}); }

    CameraMode cameraMode() const {
        return orbit_ ? CameraMode::Orbit : fly_.walking() ? CameraMode::Walk : CameraMode::Fly;
    }
    const Camera& camera() const { return orbit_ ? *orbit_ : fly_.camera(); }

private:
    void orbit(const Input& input);

    Camera start_;
    Bounds level_;
    FlyCamera fly_;
    std::optional<Camera> orbit_;  // It turns about what it looks at.
    std::string_view notice_;
};

}  // namespace sconce::app
