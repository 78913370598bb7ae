#pragma once

#include <string>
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
    /// Glides to `eye` and turns to face `target`, and is flying from there.
    void flyTo(const glm::vec3& eye, const glm::vec3& target, std::string notice);
    /// What the user has yet to be told: a change of camera, or why one did not happen. Empty if there is nothing.
    std::string takeNotice() { return std::exchange(notice_, {}); }

    CameraMode cameraMode() const {
        return orbit_ ? CameraMode::Orbit : fly_.walking() ? CameraMode::Walk : CameraMode::Fly;
    }
    const Camera& camera() const { return orbit_ ? *orbit_ : fly_.camera(); }

private:
    struct Glide {
        Camera from;
        glm::vec3 eye, target;
        float done = 0;  // From 0 to 1.
    };

    void orbit(const Input& input);
    void glide(float seconds);

    Camera start_;
    Bounds level_;
    FlyCamera fly_;
    std::optional<Camera> orbit_;  // It turns about what it looks at.
    std::optional<Glide> glide_;
    std::string notice_;
};

}  // namespace sconce::app
