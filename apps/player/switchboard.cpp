#include "switchboard.hpp"

#include <algorithm>
#include <set>

namespace sconce::web {

Switchboard::Switchboard(World& world) : world_(world), litBrightness_(world.scene().lights.size(), 1) {
    std::set<std::string> taken{""};
    for (const ActorId id : world.actors()) {
        const Actor& actor = world.actor(id);
        if (actor.door && taken.insert(actor.name).second) switches_.push_back({actor.name, true, world.openness(id)});
    }
    for (const Light& light : world.scene().lights) {
        if (light.mode != LightMode::Baked && taken.insert(light.name).second)
            switches_.push_back({light.name, false, brightnessOf(light.name)});
    }
}

void Switchboard::turn(const std::string& name, bool on) {
    bool isDoor = false;
    for (const ActorId id : world_.actors()) {
        if (!world_.actor(id).door || world_.actor(id).name != name) continue;
        move(id, on);
        isDoor = true;
    }
    if (isDoor) return;
    if (!on || lightsNamed(name).empty()) return set(name, 0);  // That names what there is, if nothing has the name.
    rememberBrightness(name);
    for (const int index : lightsNamed(name)) {
        Light light = world_.scene().lights[index];
        light.level = litBrightness_[index];
        world_.setLight(index, light);
    }
    record(name, brightnessOf(name));
}

void Switchboard::set(const std::string& name, float value) {
    rememberBrightness(name);
    world_.set(name, value);
    record(name, value);
}

void Switchboard::work(ActorId door) {
    move(door, !world_.isOpening(door));
}

void Switchboard::move(ActorId door, bool open) {
    record(world_.actor(door).name, open ? 1 : 0);
    if (hurries_) return world_.setOpenness(door, open ? 1 : 0);
    open ? world_.openDoor(door) : world_.shutDoor(door);
}

std::vector<int> Switchboard::lightsNamed(const std::string& name) const {
    const std::vector<Light>& lights = world_.scene().lights;
    std::vector<int> found;
    for (int i = 0; i < static_cast<int>(lights.size()); ++i) {
        if (lights[i].mode != LightMode::Baked && lights[i].name == name) found.push_back(i);
    }
    return found;
}

float Switchboard::brightnessOf(const std::string& name) const {
    float most = 0;
    for (const int index : lightsNamed(name)) most = std::max(most, world_.scene().lights[index].level);
    return most;
}

void Switchboard::rememberBrightness(const std::string& name) {
    if (brightnessOf(name) == 0) return;
    for (const int index : lightsNamed(name)) litBrightness_[index] = world_.scene().lights[index].level;
}

void Switchboard::record(const std::string& name, float value) {
    for (Switch& entry : switches_) {
        if (entry.name == name) entry.value = value;
    }
}

}  // namespace sconce::web
