#include "hours.hpp"

namespace nightfall {
namespace {

template <class Value>
Value atHour(float hour, const Value& day, const Value& dusk, const Value& night) {
    return hour < 0.5f ? glm::mix(day, dusk, 2 * hour) : glm::mix(dusk, night, 2 * hour - 1);
}

}  // namespace

void setHour(sconce::World& world, float hour) {
    world.setLightColor("sky", atHour<glm::vec3>(hour, {1, 1, 1}, {0.42f, 0.27f, 0.3f}, {0.012f, 0.02f, 0.045f}));
    world.setLightColor("sun", {1, 0.95f, 0.86f});
    world.set("sun", 1 - glm::smoothstep(0.0f, 0.4f, hour));
    world.setLightColor("evening sun",
                        atHour<glm::vec3>(hour, {1, 0.8f, 0.5f}, {0.5f, 0.19f, 0.06f}, {0.2f, 0.02f, 0}));
    world.set("evening sun", glm::smoothstep(0.1f, 0.4f, hour) - glm::smoothstep(0.5f, 0.8f, hour));
    world.set("windows", glm::smoothstep(0.3f, 0.6f, hour));
    world.set("lamps", glm::smoothstep(0.4f, 0.55f, hour));
}

float exposureAt(float hour) {
    return atHour(hour, 0.8f, 1.3f, 1.7f);
}

}  // namespace nightfall
