#pragma once

#include "render/frame.hpp"

namespace sconce::render {

/// The sky as `sky_light.glsl` takes it. A sky of one colour needs no textures.
class SkyLight {
public:
    explicit SkyLight(const Sky& sky) : sky_(sky) {}

    /// Filters and uploads the sky, unless that is done or not needed. Returns whether it did.
    bool prepare();

    /// What the textures are multiplied by, which is about the sky's mean.
    glm::vec3 color() const { return sky_.type == SkyType::Color ? sky_.color * sky_.intensity : glm::vec3(scale_); }

    void addFeatures(Features& features) const { features.add("SKY_CUBES", static_cast<bool>(radiance_)); }
    void addHarmonics(Features& features) const;
    void bind(const gpu::Program& program) const;

private:
    const Sky& sky_;
    gpu::Texture radiance_;
    gpu::Texture irradiance_;
    std::array<glm::vec4, 9> harmonics_{};
    float scale_ = 0;
};

}  // namespace sconce::render
