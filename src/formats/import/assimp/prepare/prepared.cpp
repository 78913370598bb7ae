#include "formats/import/assimp/prepare/prepared.hpp"

#include <glm/trigonometric.hpp>

#include "core/math.hpp"

namespace sconce {

float intensityOfBlenderLamp(LightType type, double strength, int version) {
    if (type == LightType::Directional) return static_cast<float>(strength);
    if (type == LightType::Area) return static_cast<float>(strength / (version >= 4 ? kPi : 4));
    return static_cast<float>(strength / (4 * kPi));
}

int blenderVersionIn(std::string_view writer) {
    if (!writer.starts_with("Blender")) return 0;
    const std::size_t digit = writer.find_first_of("123456789");
    return digit == std::string_view::npos ? 2 : writer[digit] - '0';
}

float verticalFov(double horizontal, double aspect) {
    return static_cast<float>(glm::degrees(2 * std::atan(std::tan(glm::radians(horizontal) / 2) / aspect)));
}

}  // namespace sconce
