#pragma once

#include <optional>
#include <string_view>

#include <sconce/fly_camera.hpp>

namespace sconce::web {

/// Where a visitor is and how they get about. A view that they are given is shown exactly: a walker comes down to the
/// floor only with their first step from it.
class Visitor {
public:
    /// At the level's camera. Walks if the level has a floor, unless it is a terrain that is seen from the air.
    explicit Visitor(const World& world);

    /// F walks or flies.
    void update(Input input);
    /// With `exactFov`, an upright screen does not widen it.
    void lookFrom(const Camera& camera, bool exactFov);
    /// Goes to stand there, if it is a floor. Returns whether it is.
    bool goTo(const RayHit& spot);
    /// Without a floor, it flies and has a notice.
    void setWalking(bool walks);
    /// Ends the glide that follows each change of place.
    void arrive() { glide_.reset(); }
    void setAspect(float aspect) { aspect_ = aspect; }

    /// Where it is, or is gliding to, whatever the screen's shape.
    const Camera& camera() const { return fly_.camera(); }
    bool exactFov() const { return exactFov_; }
    /// What the screen shows now.
    Camera shown() const;
    /// Through a place on the screen, from (0, 0) at the top left to (1, 1).
    Ray rayThrough(const glm::vec2& place) const;
    bool walking() const { return walks_; }
    bool gliding() const { return glide_.has_value(); }
    /// What the visitor has yet to be told, or nothing.
    std::string_view takeNotice();

private:
    struct Glide {
        Camera from;
        float done = 0;  // From 0 to 1.
    };

    void standAt(const glm::vec3& eye);
    void glideTo(const FlyCamera& destination);

    const World& world_;
    float speed_;
    FlyCamera fly_;
    std::optional<Glide> glide_;
    float aspect_ = 1;
    bool exactFov_ = false;
    bool hasFloor_ = false;
    bool walks_ = false;  // `fly_` may not have landed yet.
    std::string_view notice_;
};

}  // namespace sconce::web
