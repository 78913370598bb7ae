#pragma once

#include "bake/layers/doorway.hpp"
#include "bake/trace/lamp.hpp"

namespace sconce::baking {

/// One term of the level's light: that of one source with every door shut, or what one more open door adds to another
/// term. With T the transport and R what is reflected, a door's is (T_open - T_shut) R_parent + T_open R_own.
struct Layer {
    const Switch* source = nullptr;  ///< None for the light that cannot be switched.
    std::span<const Lamp> lamps;
    const Layer* parent = nullptr;
    const Doorway* doorway = nullptr;

    // For each patch. A door's may be negative, where its leaf no longer reflects.
    std::vector<glm::vec3> direct;
    std::vector<glm::vec3> bounced;     ///< All but the last bounce.
    std::vector<glm::vec3> lastBounce;  ///< What that will add. Empty where the bounces before it have settled.
    std::vector<glm::vec3> reflected;
    /// The brightness below which its source's light is lost even in the dark.
    float faintest = 0;

    float brightnessAt(Index patch) const {
        return brightness(
            glm::abs(direct[patch] + bounced[patch] + (lastBounce.empty() ? glm::vec3(0) : lastBounce[patch])));
    }

    /// The brightness below which it would not be seen beside other light.
    float leastShown(float otherLight) const { return 0.015f * otherLight + faintest; }

    /// A switchable light's layers are stored for an intensity of 1.
    float storedScale() const { return source != nullptr ? 1 / source->strength : 1; }

    /// In the order that its light passes them.
    std::vector<int> doors() const;

    /// Whether the sky and the emitters shine straight into it.
    bool hasSources() const { return source == nullptr && parent != nullptr && parent->parent == nullptr; }

    /// Whether a ray to a lamp may pass its doors in the right order.
    bool mayPass(const Ray& ray, float slack) const;

    /// The radiance of the terms before it that opening its door adds along a ray.
    glm::vec3 admitted(const Glimpse& glimpse) const;
};

}  // namespace sconce::baking
