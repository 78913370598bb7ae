#include <utility>

#include "core/checks.hpp"
#include "scene/validation/validation.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {
namespace {

// Never empty.
std::vector<int> lightsNamed(std::string_view name, const Scene& scene, const std::vector<world::Slot>& slots) {
    const auto switches = [&](int i) { return scene.lights[i].mode != LightMode::Baked && !slots[i].removed; };
    std::vector<int> found;
    for (int i = world::indexNamed(scene.lights, "switchable light", name, switches);
         i < static_cast<int>(scene.lights.size()); ++i) {
        if (scene.lights[i].name == name && switches(i)) found.push_back(i);
    }
    return found;
}

int checkedLight(LightId id, const std::vector<world::Slot>& slots) {
    if (id && id.index < static_cast<int>(slots.size()) && slots[id.index].holds(id.generation)) return id.index;
    throw Error(id ? "the light has been removed, or is of another world" : "the handle names no light");
}

}  // namespace

void World::setLightLevel(std::string_view name, float level) {
    requireShare(level, "setLightLevel");
    for (const int index : lightsNamed(name, scene(), state_->lightSlots)) {
        if (std::exchange(state_->scene.lights[index].level, level) != level) state_->changes.lights.mark(index);
    }
}

void World::setLightColor(std::string_view name, const glm::vec3& color) {
    require(isRadiance(color), "setLightColor", "the colour must be finite, and not negative");
    for (const int index : lightsNamed(name, scene(), state_->lightSlots)) {
        if (std::exchange(state_->scene.lights[index].color, color) != color) state_->changes.lights.mark(index);
    }
}

float World::lightLevel(std::string_view name) const {
    return scene().lights[lightsNamed(name, scene(), state_->lightSlots).front()].level;
}

LightId World::addLight(Light light) {
    std::vector<world::Slot>& slots = state_->lightSlots;
    const auto isFree = [](const world::Slot& slot) { return slot.removed; };
    const auto index = static_cast<int>(std::find_if(slots.begin(), slots.end(), isFree) - slots.begin());
    light.mode = LightMode::Dynamic;
    validate(light, index);
    if (index == static_cast<int>(slots.size())) {
        slots.emplace_back();
        state_->scene.lights.emplace_back();
    }
    slots[index] = {};
    setLight(index, light);
    return {index, slots[index].generation};
}

void World::setLight(LightId id, Light light) {
    light.mode = LightMode::Dynamic;
    setLight(checkedLight(id, state_->lightSlots), light);
}

void World::removeLight(LightId id) {
    setLight(id, {.intensity = 0, .level = 0});
    state_->lightSlots[id.index].removed = true;
}

void World::setLight(int index, const Light& light) {
    validateIndex(index, scene().lights.size(), "setLight", "light");
    validate(light, index);
    const Light& before = scene().lights[index];
    require(light.type == before.type || (isLamp(light) && isLamp(before)), "setLight",
            "only a lamp can change its type, and only to that of another");
    state_->scene.lights[index] = light;
    state_->changes.lights.mark(index);
}

}  // namespace sconce
