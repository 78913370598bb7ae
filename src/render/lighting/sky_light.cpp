#include "render/lighting/sky_light.hpp"

#include <algorithm>

#include "assets/images/prefilter.hpp"
#include "core/color.hpp"
#include "scene/probe_light.hpp"
#include "scene/sky.hpp"

namespace sconce::render {
namespace {

constexpr int kSharpestSide = 128;  // That makes the six mips of sky_light.glsl.
constexpr int kIrradianceSide = 16;

// Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
std::array<glm::vec4, 9> harmonicsOf(const std::vector<CubeTexel>& texels) {
    // What the cosine keeps of each term, over the mean of that term's square.
    constexpr std::array<float, 9> kWeights{1, 2, 2, 2, 15 / 4.0f, 15 / 4.0f, 15 / 4.0f, 15 / 16.0f, 5 / 16.0f};
    std::array<glm::vec4, 9> sums{};
    for (const CubeTexel& texel : texels) {
        const std::array<float, 9> terms = harmonicBasis(texel.direction);
        for (int i = 0; i < 9; ++i) sums[i] += glm::vec4(texel.radiance * terms[i] * kWeights[i], 1) * texel.solidAngle;
    }
    for (glm::vec4& sum : sums) sum /= sum.w;
    return sums;
}

float meanBrightness(const std::vector<CubeTexel>& texels) {
    glm::vec2 sum(0);
    for (const CubeTexel& texel : texels) sum += glm::vec2(brightness(texel.radiance), 1) * texel.solidAngle;
    return sum.x / sum.y;
}

void divide(Cube& cube, float divisor) {
    for (HdrImage& face : cube) {
        for (glm::vec4& texel : face.pixels) texel /= divisor;
    }
}

}  // namespace

SkyLight::Filtered SkyLight::filter(const Sky& sky) {
    Cube cube = cubeOfSky(sky, kSharpestSide);
    std::vector<Cube> mips = prefilter(cube);
    while (cube[0].width > kIrradianceSide) cube = halved(cube);
    return {std::move(mips), convolved(cube, kIrradianceSide, 1), cube};
}

SkyLight::Filtered SkyLight::filterGradient() {
    if (!gradientShares_)
        gradientShares_ =
            filter({.type = SkyType::Gradient, .zenith = {1, 0, 0}, .horizon = {0, 1, 0}, .ground = {0, 0, 1}});
    const glm::mat3 colors = glm::mat3(sky_.zenith, sky_.horizon, sky_.ground) * sky_.intensity;
    const auto paint = [&](Cube& cube) {
        for (HdrImage& face : cube) {
            for (glm::vec4& texel : face.pixels) texel = {colors * glm::vec3(texel), texel.a};
        }
    };
    Filtered filtered = *gradientShares_;
    std::for_each(filtered.mips.begin(), filtered.mips.end(), paint);
    paint(filtered.irradiance);
    paint(filtered.coarse);
    return filtered;
}

void SkyLight::prepare() {
    if (radiance_ || sky_.type == SkyType::Color) return;
    auto [mips, irradiance, coarse] = irradiance_ && sky_.type == SkyType::Gradient ? filterGradient() : filter(sky_);
    const std::vector<CubeTexel> texels = texelsOf(coarse);
    harmonics_ = harmonicsOf(texels);

    scale_ = meanBrightness(texels);
    if (scale_ > 0) {
        for (Cube& mip : mips) divide(mip, scale_);
        divide(irradiance, scale_);
    }
    radiance_ = gpu::Texture(mips);
    irradiance_ = gpu::Texture(std::span(&irradiance, 1));
}

void SkyLight::bind(const gpu::Program& program) const {
    program.set("uSkyRadiance", radiance_);
    program.set("uSkyIrradiance", irradiance_, {.mips = false});
}

}  // namespace sconce::render
