#pragma once

#include <optional>
#include <string>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "sconce/image.hpp"

namespace sconce {

enum class LightType {
    Directional,
    Point,
    Spot,
    Area,
    // These two are switches, with no place of their own. Their colour, intensity and level multiply what they switch.
    Emission,  ///< The emission of the materials whose `emissionSwitch` it is.
    Sky,
};

enum class LightMode {
    Baked,
    Switchable,  ///< Baked apart, so that it can be dimmed and recoloured. Those that share a name share a switch.
    Dynamic,     ///< Added as each frame is drawn, with no bounce.
};

/// Angles are in degrees.
struct Light {
    std::string name;
    LightType type = LightType::Point;
    LightMode mode = LightMode::Baked;
    glm::vec3 color{1};
    /// Irradiance on a surface that faces it; for points and spots, at one metre. An area light's is its radiance.
    float intensity = 1;
    float level = 1;  ///< A dimmer, from 0 to 1, which multiplies the intensity of a light that is not `Baked`.
    glm::vec3 position{0};
    glm::vec3 direction{0, -1, 0};  ///< The way that the light travels, at unit length.
    float angle = 0;                ///< A sun's diameter.
    float radius = 0;               ///< The size of a point or a spot.
    /// If not 0, the distance at which the light has faded out: it is multiplied by `1 - (distance / range)^4`.
    float range = 0;
    /// A spot fades between these two angles from its axis, as the square of a ramp over their cosines.
    float innerCone = 0;
    float outerCone = 45;
    /// At right angles to `direction`, at unit length: the way of an area light's first side, and of a profile's first
    /// column. Zero leaves it to Sconce.
    glm::vec3 tangent{0};
    glm::vec2 size{1};   ///< An area light's sides, in metres. It shines one way, and neither stops rays nor is drawn.
    bool round = false;  ///< The area light is the ellipse within those sides.
    /// If not empty, it multiplies a point or a spot by direction, as an IES file does. Its rows go evenly from
    /// `direction` to the opposite way, and its columns once round from `tangent`.
    Image<float> profile;
    /// In real time. Where absent, every lamp but a point has a shadow, since that takes six maps. Baked light always
    /// has.
    std::optional<bool> castsShadow;
};

/// Whether it shines by itself, and is not only the switch of an emissive object or the sky.
inline bool isLamp(const Light& light) {
    return light.type != LightType::Emission && light.type != LightType::Sky;
}

enum class SkyType { Color, Gradient, Image };

/// The radiance that comes from beyond the level. A gradient also shows each directional light as a disc.
struct Sky {
    SkyType type = SkyType::Color;
    glm::vec3 color{0};
    glm::vec3 zenith{0.16f, 0.34f, 0.85f};
    glm::vec3 horizon{0.72f, 0.82f, 0.95f};
    glm::vec3 ground{0.24f, 0.22f, 0.2f};
    HdrImage image;       ///< Equirectangular. Its middle lies towards +X, and +Z is a quarter turn to the right.
    float intensity = 1;  ///< Multiplies any type.
    float rotation = 0;   ///< Turns the image about Y, in degrees.
};

}  // namespace sconce
