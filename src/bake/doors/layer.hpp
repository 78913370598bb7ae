#pragma once

#include "bake/doors/doorway.hpp"
#include "bake/doors/sparse_table.hpp"
#include "bake/gather/light_reach.hpp"

namespace sconce::baking {

using PatchLight = SparseTable<glm::vec3>;

/// The brightness that each patch has whenever a layer shows.
struct OtherLight {
    std::span<const float> shared;
    SparseTable<float> own;

    float operator[](Index patch) const { return shared[patch] + own[patch]; }
    OtherLight copy() const { return {shared, own.copy()}; }
};

/// Where a layer's light starts: at a switch, at all that cannot be switched, or at a relay.
struct Source {
    int light = -1;  ///< As in `LightLayer`.
    int relay = -1;
    std::span<const Lamp> lamps;
    const LightFinder* finder = nullptr;  ///< Of those lamps. Without one, all are tried.
    Bounds lit = kEverywhere;             ///< As `LightReach::lit`.
    const Gatherer* gatherer = nullptr;   ///< It sees the source's sky and emitters, if there can be any.
    float storedScale = 1;                ///< Takes its light as it is solved to the light for a weight of 1.
    float floor = 0;                      ///< The brightness below which its light is lost even in the dark.

    bool isFixed() const { return light < 0 && relay < 0; }

    template <class Visitor>
    void forEachLampNear(const Bounds& place, const Visitor& visit) const {
        if (finder == nullptr) {
            for (const Lamp& lamp : lamps) visit(lamp);
        } else {
            for (const Index lamp : finder->near(place)) visit(lamps[lamp]);
        }
    }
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
    std::vector<Index> rooms;  ///< Those that are wholly in its reach, in rising order.
    // A door's light is negative where its leaf no longer reflects, or casts a new shadow.
    PatchLight beams;       ///< Straight from the lamps.
    PatchLight glow;        ///< From the sky and the emitters, and all else that comes straight through its door.
    PatchLight bounced;     ///< All but the last bounce.
    PatchLight lastBounce;  ///< What that will add. Empty where the bounces before it have settled.
    /// After the level's patches come those of its leaf, if that is posed. The shut leaf's are black.
    PatchLight reflected;

    SparseTable<float> glowVariance;             ///< Of one ray. Only the root of a switched sky or emission has any.
    std::vector<std::vector<DoorRay>> doorRays;  ///< For each of the doorway's receivers.
    std::vector<glm::vec3> onLeaf;               ///< What the layers before it give each patch of its posed leaf.

    /// Whether the sky or emitters shine on it with no door between.
    bool seesSources() const { return doorway == nullptr && source->gatherer != nullptr; }

    glm::vec3 lightAt(Index patch) const {
        return beams[patch] + glow[patch] + bounced[patch] + (lastBounce.empty() ? glm::vec3(0) : lastBounce[patch]);
    }
    float brightnessAt(Index patch) const { return brightness(glm::abs(lightAt(patch))); }

    /// Whether it lights any of these rooms.
    bool lightsAny(std::span<const Index> others) const {
        return std::ranges::any_of(others, [&](Index room) { return std::ranges::binary_search(rooms, room); });
    }

    /// Frees all but what the layers after it read.
    void keepOnlyReflected() {
        *this = {
            .source = source, .parent = parent, .doorway = doorway, .pose = pose, .reflected = std::move(reflected)};
    }
};

/// As `smoothed`, for the patches of a reach. The rest are black.
inline PatchLight smoothedWithin(const Transport& transport, const PatchLight& light, std::span<const Index> reach) {
    PatchLight means = light.blank();
    parallelFor(reach.size(), [&](std::size_t i) {
        means.edit(reach[i]) = smoothedAt(transport.set, transport.neighbors, light, reach[i]);
    });
    return means;
}

}  // namespace sconce::baking
