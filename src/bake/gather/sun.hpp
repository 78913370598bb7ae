#pragma once

#include "bake/texels/texels.hpp"
#include "bake/trace/lamp.hpp"

// The brightest sun that cannot be switched is measured apart from the other lamps, since it is drawn through a mask.

namespace sconce::baking {

/// An index into the lights, or -1.
int maskedSunAmong(std::span<const Light> lights);

/// Means over one texel. All but `penumbra` have the cosine in them.
struct Sunlit {
    glm::vec3 light{0};
    float facing = 0;    ///< The cosine alone.
    float open = 0;      ///< What nothing solid hides.
    float penumbra = 0;  ///< Of v (1 - v), where v is the share of the sun's disc in sight.
};

struct LampLight {
    std::vector<Incoming> all;
    std::vector<Sunlit> sun;  ///< Empty if none is masked.
};
SCONCE_FIELDS(LampLight, all, sun);

/// The light that comes straight from these lights to each texel.
LampLight lightDirectly(const Tracer& tracer, const TexelSet& set, std::vector<Light> lights, int samples,
                        std::uint32_t seed, Workers& workers);

}  // namespace sconce::baking
