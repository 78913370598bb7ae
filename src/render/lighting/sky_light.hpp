#pragma once

#include <optional>

#include "gpu/program.hpp"
#include "sconce/light.hpp"

namespace sconce::render {

/// The sky, filtered as `sky_light.glsl` takes it. A sky of one colour needs no textures.
class SkyLight {
public:
    explicit SkyLight(const Sky& sky) : sky_(sky) {}

    /// Filters and uploads the sky, unless that is done or not needed.
    void prepare();
    /// Says that the sky has changed.
    void outdate() { radiance_ = {}; }
    bool hasCubes() const { return static_cast<bool>(radiance_); }

    /// What the textures are multiplied by. They average 1, so that half floats hold a sky of any brightness.
    glm::vec3 color() const { return sky_.type == SkyType::Color ? sky_.color * sky_.intensity : glm::vec3(scale_); }
    /// Its light on a normal, nearly, as the factors of 1, x, y, z, xy, yz, zx, x^2 - z^2 and 3y^2 - 1.
    const std::array<glm::vec4, 9>& harmonics() const { return harmonics_; }

    void bind(const gpu::Program& program) const;

private:
    struct Filtered {
        std::vector<Cube> mips;
        Cube irradiance;
        Cube coarse;  ///< The sky itself.
    };

    static Filtered filter(const Sky& sky);
    Filtered filterGradient();

    const Sky& sky_;
    /// Once a gradient has changed: the shares of its three colours, as R, G and B. Any other is then a sum of those.
    std::optional<Filtered> gradientShares_;
    gpu::Texture radiance_;    ///< As `prefilter` gives it.
    gpu::Texture irradiance_;  ///< Divided by pi, by the direction of the normal.
    std::array<glm::vec4, 9> harmonics_{};
    float scale_ = 0;
};

}  // namespace sconce::render
