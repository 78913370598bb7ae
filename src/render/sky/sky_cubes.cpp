#include "render/sky/sky_cubes.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/cube.hpp"
#include "core/math.hpp"
#include "scene/sky.hpp"

namespace sconce::render {
namespace {

constexpr int kSharpestSide = 128;
constexpr int kMipCount = 6;  // As in sky_light.glsl.
// At larger sides, a texel is as wide as the highlight of its mip, and plain averaging blurs enough.
constexpr int kConvolvedSide = 16;

gpu::CubeFaces sampleSky(const Sky& sky) {
    // Samples lie closer together than an image's pixels, so that a small sun keeps its energy.
    const int steps = sky.type == SkyType::Image ? std::clamp(sky.image.width / (2 * kSharpestSide), 1, 8) : 1;
    return makeCube(kSharpestSide, [&](int face, int x, int y) {
        glm::vec3 sum(0);
        for (int i = 0; i < steps * steps; ++i) {
            const glm::vec2 within = (glm::vec2(i % steps, i / steps) + 0.5f) / static_cast<float>(steps);
            sum += skyRadiance(sky, glm::normalize(pointOnCube(face, glm::vec2(x, y) + within, kSharpestSide)));
        }
        return sum / static_cast<float>(steps * steps);
    });
}

struct SkyPatch {
    glm::vec3 direction;
    float solidAngle;  // Up to a constant.
    glm::vec3 radiance;
};

std::vector<SkyPatch> patchesOf(const gpu::CubeFaces& cube) {
    std::vector<SkyPatch> patches;
    const int side = cube[0].width;
    for (int face = 0; face < 6; ++face) {
        for (int i = 0; i < side * side; ++i) {
            const glm::vec3 point = pointOnCube(face, glm::vec2(i % side, i / side) + 0.5f, side);
            const float distance = glm::length(point);
            patches.push_back({point / distance, 1 / (distance * distance * distance), cube[face].pixels[i]});
        }
    }
    return patches;
}

// Weighs the sky by a GGX lobe seen head on: Karis, "Real Shading in Unreal Engine 4", 2013. At a roughness of 1 the
// lobe is the cosine. Summing every patch, unlike sampling some, leaves no speckles around a sun.
gpu::CubeFaces convolved(const std::vector<SkyPatch>& patches, int side, float roughness) {
    const float alphaSquared = square(square(roughness));
    return makeCube(side, [&](int face, int x, int y) {
        const glm::vec3 normal = glm::normalize(pointOnCube(face, glm::vec2(x, y) + 0.5f, side));
        glm::vec4 sum(0);
        for (const SkyPatch& patch : patches) {
            const float cosine = glm::dot(normal, patch.direction);
            if (cosine <= 0) continue;
            const float halfCosineSquared = (1 + cosine) / 2;
            const float weight = cosine * patch.solidAngle / square(halfCosineSquared * (alphaSquared - 1) + 1);
            sum += glm::vec4(patch.radiance, 1) * weight;
        }
        return sum / sum.w;
    });
}

// Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
std::array<glm::vec4, 9> harmonicsOf(const std::vector<SkyPatch>& patches) {
    // What the cosine keeps of each term, over the mean of that term's square.
    constexpr std::array<float, 9> kWeights{1, 2, 2, 2, 15 / 4.0f, 15 / 4.0f, 15 / 4.0f, 15 / 16.0f, 5 / 16.0f};
    std::array<glm::vec4, 9> sums{};
    for (const SkyPatch& patch : patches) {
        const glm::vec3& d = patch.direction;
        const std::array<float, 9> terms{
            1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, d.x * d.x - d.z * d.z, 3 * d.y * d.y - 1};
        for (int i = 0; i < 9; ++i) sums[i] += glm::vec4(patch.radiance * terms[i] * kWeights[i], 1) * patch.solidAngle;
    }
    for (glm::vec4& sum : sums) sum /= sum.w;
    return sums;
}

float meanBrightness(const std::vector<SkyPatch>& patches) {
    glm::vec2 sum(0);
    for (const SkyPatch& patch : patches) sum += glm::vec2(brightness(patch.radiance), 1) * patch.solidAngle;
    return sum.x / sum.y;
}

void divide(gpu::CubeFaces& cube, float divisor) {
    for (HdrImage& face : cube) {
        for (glm::vec4& texel : face.pixels) texel /= divisor;
    }
}

}  // namespace

SkyCubes filterSky(const Sky& sky) {
    SkyCubes cubes;
    cubes.radiance.push_back(sampleSky(sky));
    while (cubes.radiance.back()[0].width > kConvolvedSide) cubes.radiance.push_back(halved(cubes.radiance.back()));
    const std::vector<SkyPatch> patches = patchesOf(cubes.radiance.back());
    cubes.radiance.pop_back();

    for (int mip = static_cast<int>(cubes.radiance.size()); mip < kMipCount; ++mip) {
        cubes.radiance.push_back(
            convolved(patches, kSharpestSide >> mip, square(static_cast<float>(mip) / (kMipCount - 1))));
    }
    cubes.irradiance = convolved(patches, kConvolvedSide, 1);
    cubes.harmonics = harmonicsOf(patches);

    cubes.scale = meanBrightness(patches);
    if (cubes.scale > 0) {
        for (gpu::CubeFaces& mip : cubes.radiance) divide(mip, cubes.scale);
        divide(cubes.irradiance, cubes.scale);
    }
    return cubes;
}

}  // namespace sconce::render
