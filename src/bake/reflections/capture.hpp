#pragma once

#include <map>

#include "bake/geometry/atlas.hpp"
#include "bake/trace/tracer.hpp"
#include "core/cube.hpp"
#include "sconce/baked_light.hpp"

namespace sconce::baking {

/// A surface, or the sky, that one of a cubemap's rays meets. Its share of a texel is `glow + albedo * light`.
struct CubeSample {
    glm::ivec3 texel{0};  ///< A column, a row and a face.
    Index page = kNone;   ///< None where no lightmap lights it.
    glm::vec2 uv{0};      ///< In texels of that page.
    glm::vec3 albedo{0};
    glm::vec3 glow{0};
    int glowSwitch = -1;  ///< A sample that has one has only its glow, which is no part of the fixed light.
};

/// What a cubemap sees, whatever the light: so each light layer costs it a lookup, and no rays.
struct CubeCapture {
    static constexpr int kDoorsShut = -1;

    int side = 0;
    /// With every door shut; and for each door in sight, what opening it shows, less what it takes away.
    std::map<int, std::vector<CubeSample>> samplesByDoor;
};

/// `cubemap` is in level space.
CubeCapture captureCube(const Tracer& tracer, const Atlas& atlas, const BakedCubemap& cubemap, int side);

}  // namespace sconce::baking
