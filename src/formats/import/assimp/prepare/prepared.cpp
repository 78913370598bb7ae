#include "formats/import/assimp/prepare/prepared.hpp"

#include <glm/trigonometric.hpp>

#include "core/math.hpp"

namespace sconce {

float intensityOfBlenderLamp(LightType type, double strength) {
    if (type == LightType::Directional) return static_cast<float>(strength);
    return static_cast<float>(strength / (type == LightType::Area ? kPi : 4 * kPi));
}

float verticalFov(double horizontal, double aspect) {
    return static_cast<float>(glm::degrees(2 * std::atan(std::tan(glm::radians(horizontal) / 2) / aspect)));
}

}  // namespace sconce
