#include "scene/bulb.hpp"

#include <algorithm>

#include "assets/meshes/spiral.hpp"
#include "core/math.hpp"

namespace sconce {

float largestBulbIn(const glm::vec3& levelSize) {
    constexpr float kLargestBulb = 0.5f;
    return std::min(kLargestBulb, maxComponent(levelSize) / 2);
}

bool stopsRay(const LampFace& face, const glm::vec3& direction) {
    const glm::dvec3 a(face.corners[0]), b(face.corners[1]), c(face.corners[2]);
    const double volume = glm::dot(glm::cross(a, b), c);
    const auto within = [&](const glm::dvec3& from, const glm::dvec3& to) {
        return glm::dot(glm::cross(from, to), glm::dvec3(direction)) * volume >= 0;
    };
    return isOpaque(*face.material) && volume != 0 && within(a, b) && within(b, c) && within(c, a);
}

bool faceLamp(std::span<const LampFace> faces) {
    float volume = 0;
    for (const LampFace& face : faces) {
        if (!face.material->doubleSided)
            volume += glm::dot(glm::cross(face.corners[0], face.corners[1]), face.corners[2]);
    }
    return volume < 0;
}

bool encloseLamp(std::span<const LampFace> faces, const Light& lamp) {
    constexpr int kRays = 128;
    constexpr int kMostEscapes = 3;  // Through a bulb's open neck. The mouth of a deep shade lets out more.
    const auto escapes = [&](const glm::vec3& direction) {
        return std::none_of(faces.begin(), faces.end(),
                            [&](const LampFace& face) { return stopsRay(face, direction); });
    };
    if (!mayHaveBulb(lamp) || (lamp.type == LightType::Spot && escapes(lamp.direction))) return false;
    int escaped = 0;
    for (int i = 0; i < kRays && escaped <= kMostEscapes; ++i) escaped += escapes(spiralDirection(i, kRays)) ? 1 : 0;
    return escaped <= kMostEscapes;
}

}  // namespace sconce
