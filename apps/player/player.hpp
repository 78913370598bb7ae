#pragma once

#include <string>
#include <vector>

#include <sconce/fly_camera.hpp>
#include <sconce/renderer.hpp>

namespace sconce::web {

/// A door or a switchable light, which the page lists.
struct Switch {
    std::string name;
    bool isDoor = false;
    bool on = false;
};

/// A level to look around in. It knows nothing of the browser.
class Player {
public:
    Player(Scene scene, GlLoader loader, const RenderOptions& options);

    /// Moves the camera and the world by one frame's input.
    void update(const Input& input);
    void draw(const glm::ivec2& size);
    void skip(double seconds) { world_.advance(seconds); }
    /// While it is paused the camera still moves, and doors open and shut at once.
    void pause() { paused_ = true; }
    /// Flies from there, now and after each press of R.
    void lookFrom(const Camera& camera);
    const Camera& camera() const { return fly_.camera(); }
    bool walking() const { return fly_.walking(); }
    std::string notice() const { return std::string(fly_.notice()); }

    /// Opens or shuts the door, if any, at a place in the view: from (0, 0) at the top left to (1, 1).
    void workDoorAt(const glm::vec2& place);
    std::vector<Switch> switches() const;
    /// Sets the doors of that name moving, or switches its lights off or back to how they last shone.
    void turn(const std::string& name, bool on);
    void set(const std::string& name, float value);

    void forgetContext() { renderer_.forgetContext(); }

private:
    void moveDoor(ActorId door, bool open);
    std::vector<int> lightsNamed(const std::string& name) const;
    bool isLit(const std::string& name) const;
    void rememberBrightness(const std::string& name);

    World world_;
    Renderer renderer_;
    float speed_;
    Camera start_;
    FlyCamera fly_;
    float aspect_ = 1;
    bool paused_ = false;
    std::vector<float> litBrightness_;  // For each light, the `Light::level` that its switch turns it on to.
};

}  // namespace sconce::web
