#pragma once

#include <glm/trigonometric.hpp>

#include "core/math.hpp"
#include "sconce/scene.hpp"

// What the bake and the renderer must agree on about reflections.

namespace sconce {

/// Whether a material could show a picture of its room, whatever its maps hold.
bool mayMirror(const Material& material);

/// Whether it does, on more than a few specks. This reads a small mip of its roughness and metallic maps.
bool mirrors(const Material& material, const std::vector<Texture>& textures);

/// All that `glossOf` reads of a texture, for those who let go of its pixels. It is empty for a texture of floats.
ByteImage thumbnailOf(const Texture& texture);

/// From its thumbnail. White where there is no map.
glm::vec3 meanOfMap(const Material& material, MapSlot slot, const std::vector<Texture>& textures);

/// How a material mirrors its room, over all of its maps.
struct Gloss {
    float share = 0;          ///< Of the reflection that comes from a cubemap, where the baked light will not serve.
    float roughness = 0;      ///< The mean where it does.
    float polishedMetal = 0;  ///< The share of its surface that is nearly a mirror.

    /// On more than a few specks.
    bool mirrors() const { return share > 0.01f; }
};
Gloss glossOf(const Material& material, const ByteImage& roughnessThumbnail, const ByteImage& metallicThumbnail);

/// Whether it is a metal with no more blur than this, all over.
inline bool isMirrorMetal(const Material& material, float roughest) {
    constexpr float kLeastMetallic = 0.95f;
    return material.shading == Shading::Pbr && material.metallic >= kLeastMetallic && material.roughness <= roughest &&
           !material.map(MapSlot::Metallic) && material.alphaMode != AlphaMode::Blend;
}

/// The axes of a cubemap's box, which is turned by so many degrees about the upright.
inline glm::mat3 axesOfTurn(float degrees) {
    const float cosine = std::cos(glm::radians(degrees)), sine = std::sin(glm::radians(degrees));
    return {cosine, 0, -sine, 0, 1, 0, sine, 0, cosine};
}

/// How far a cubemap's box runs on a side that is open to the sky, in lengths of the level.
inline constexpr float kSkyDistance = 20;

/// Whether a cubemap's box is open to the sky on more than one side. Such a box may hold whole buildings.
inline bool isOutdoors(const Bounds& box, const Bounds& level) {
    const float reach = kSkyDistance / 2 * maxComponent(level.size());
    int openSides = 0;
    for (int axis = 0; axis < 3; ++axis)
        openSides += int{box.min[axis] < level.min[axis] - reach} + int{box.max[axis] > level.max[axis] + reach};
    return openSides > 1;
}

}  // namespace sconce
