#pragma once

#include "bake/doors/doorway.hpp"
#include "bake/trace/lamp.hpp"

namespace sconce::baking {

/// Where a layer's light starts: at a switch, at all that cannot be switched, or at a relay.
struct Source {
    int light = -1;  ///< As in `LightLayer`.
    int relay = -1;
    std::span<const Lamp> lamps;
    const Gatherer* gatherer = nullptr;  ///< It sees the source's sky and emitters, if there can be any.
    float storedScale = 1;               ///< Takes its light as it is solved to the light for a weight of 1.
    float floor = 0;                     ///< The brightness below which its light is lost even in the dark.

    bool isFixed() const { return light < 0 && relay < 0; }
};

/// A ray from a patch or a probe that meets something else once a door has moved.
struct DoorRay {
    glm::vec3 direction{0};
    float weight = 0;       ///< Its solid angle over pi, times the cosine if it left a surface.
    glm::vec3 admitted{0};  ///< The radiance that it gains from the layers before this one.
    Link before;
    Link after;

    /// The radiance that it gains where each patch reflects this much.
    glm::vec3 gain(std::span<const glm::vec3> reflected) const {
        return after.radianceIn(reflected) - before.radianceIn(reflected);
    }
};

/// One term of the level's light: that of one source with every door shut, or what one more door adds to another
/// term. With T the transport and R what is reflected, a door's is (T_moved - T_shut) R_parent + T_moved R_own.
struct Layer {
    const Source* source = nullptr;
    const Layer* parent = nullptr;
    const Doorway* doorway = nullptr;
    Pose pose = kLeafGone;

    /// The patches that it may light, in rising order. The tables are for all patches, and are black elsewhere.
    std::vector<Index> reach;
    // A door's light is negative where its leaf no longer reflects, or casts a new shadow.
    std::vector<glm::vec3> beams;  ///< Straight from the lamps.
    std::vector<glm::vec3> glow;  ///< From the sky and the emitters, and all else that comes straight through its door.
    std::vector<glm::vec3> bounced;     ///< All but the last bounce.
    std::vector<glm::vec3> lastBounce;  ///< What that will add. Empty where the bounces before it have settled.
    /// After the level's patches come those of its leaf, if that is posed. The shut leaf's are black.
    std::vector<glm::vec3> reflected;

    std::vector<float> glowVariance;             ///< Of one ray. Only the root of a switched sky or emission has any.
    std::vector<std::vector<DoorRay>> doorRays;  ///< For each of the doorway's receivers.
    std::vector<glm::vec3> onLeaf;               ///< What the layers before it give each patch of its posed leaf.

    /// Whether the sky or emitters shine on it with no door between.
    bool seesSources() const { return doorway == nullptr && source->gatherer != nullptr; }

    glm::vec3 lightAt(Index patch) const {
        return beams[patch] + glow[patch] + bounced[patch] + (lastBounce.empty() ? glm::vec3(0) : lastBounce[patch]);
    }
    float brightnessAt(Index patch) const { return brightness(glm::abs(lightAt(patch))); }

    /// Frees all but what the layers after it read.
    void keepOnlyReflected() {
        *this = {
            .source = source, .parent = parent, .doorway = doorway, .pose = pose, .reflected = std::move(reflected)};
    }
};

}  // namespace sconce::baking
