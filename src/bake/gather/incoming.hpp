#pragma once

#include "core/color.hpp"

namespace sconce::baking {

/// Hashed with the bake's seed, so that no two stages draw the same random numbers.
enum RandomStream : std::uint32_t { kLampsStream = 1, kLinksStream, kGatherStream };

/// The light that arrives at a place.
struct Incoming {
    glm::vec3 color{0};  ///< Irradiance / pi.
    glm::vec3 flow{0};   ///< The directions that it comes from, each weighted by its brightness.

    void add(const glm::vec3& light, const glm::vec3& direction) {
        color += light;
        flow += direction * brightness(light);
    }

    Incoming& operator+=(const Incoming& other) {
        color += other.color;
        flow += other.flow;
        return *this;
    }

    Incoming operator*(float factor) const { return {color * factor, flow * factor}; }
};

}  // namespace sconce::baking
