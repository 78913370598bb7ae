#pragma once

#include <string>
#include <vector>

#include <sconce/world.hpp>

namespace sconce::web {

/// The doors, or else the switchable lights, of one name.
struct Switch {
    std::string name;
    bool isDoor = false;
    float value = 0;  ///< As `World::set` takes it. A door may still be on its way there.
};

/// A level's doors and lights, as a visitor works them.
class Switchboard {
public:
    explicit Switchboard(World& world);

    const std::vector<Switch>& switches() const { return switches_; }
    /// Sets the doors of that name moving, or switches its lights off or back to how they last shone.
    void turn(const std::string& name, bool on);
    /// As `World::set`.
    void set(const std::string& name, float value);
    /// Opens or shuts it.
    void work(ActorId door);
    /// For a world whose time stands still: doors open and shut at once.
    void hurry() { hurries_ = true; }

private:
    void move(ActorId door, bool open);
    std::vector<int> lightsNamed(const std::string& name) const;
    float brightnessOf(const std::string& name) const;
    void rememberBrightness(const std::string& name);
    void record(const std::string& name, float value);

    World& world_;
    std::vector<Switch> switches_;
    std::vector<float> litBrightness_;  // For each light, the `Light::level` that its switch turns it on to.
    bool hurries_ = false;
};

}  // namespace sconce::web
