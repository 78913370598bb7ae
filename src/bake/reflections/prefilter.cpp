// Karis, "Real Shading in Unreal Engine 4", 2013, with the filtered samples of Křivánek and Colbert,
// "Real-time Shading with Filtered Importance Sampling", 2008.

#include "bake/reflections/prefilter.hpp"

#include <algorithm>
#include <span>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr int kRoughestSide = 4;
constexpr int kLobeSamples = 48;

// A direction around +Z, and how blurred a mip to read it from.
struct LobeSample {
    glm::vec3 direction;
    float mip;
};

std::vector<LobeSample> sampleLobe(float roughness, int sharpestSide, int leastMip) {
    const float alphaSquared = square(square(roughness));
    const float texelSolidAngle = 4 * kPi / (6 * square(static_cast<float>(sharpestSide)));
    std::vector<LobeSample> samples;
    for (int i = 0; i < kLobeSamples; ++i) {
        const glm::vec2 u = latticePoint(i, kLobeSamples, {0.5f / kLobeSamples, 0});
        const float cosineSquared = (1 - u.x) / (1 + (alphaSquared - 1) * u.x);
        const glm::vec3 half(std::sqrt(1 - cosineSquared) * onCircle(u.y), std::sqrt(cosineSquared));
        const glm::vec3 direction = 2 * half.z * half - glm::vec3(0, 0, 1);
        const float density = alphaSquared / (4 * kPi * square(cosineSquared * (alphaSquared - 1) + 1));
        const float mip = std::log2(1 / (density * kLobeSamples * texelSolidAngle)) / 2 + 0.5f;
        if (direction.z > 0) samples.push_back({direction, std::max(mip, static_cast<float>(leastMip))});
    }
    return samples;
}

Cube convolved(std::span<const Cube> mips, int mip, float roughness) {
    const int side = mips[mip][0].width;
    constexpr float kNarrowLobe = 0.25f;  // Of half a texel's angle. Averaging has blurred more than that already.
    if (square(roughness) * static_cast<float>(side) <= kNarrowLobe) return mips[mip];
    const std::vector<LobeSample> lobe = sampleLobe(roughness, mips[0][0].width, mip - 1);
    return makeCube(side, [&](int face, int x, int y) {
        const glm::mat3 frame = frameAround(glm::normalize(pointOnCube(face, glm::vec2(x, y) + 0.5f, side)));
        glm::vec4 sum(0);
        for (const LobeSample& sample : lobe) {
            const Cube& source = mips[std::min<std::size_t>(std::lround(sample.mip), mips.size() - 1)];
            sum += glm::vec4(sampleCube(source, frame * sample.direction), 1) * sample.direction.z;
        }
        return sum / sum.w;
    });
}

}  // namespace

std::vector<Cube> prefilter(Cube radiance, int firstMip) {
    std::vector<Cube> mips{std::move(radiance)};
    while (mips.back()[0].width > kRoughestSide) mips.push_back(halved(mips.back()));

    const auto lastMip = static_cast<float>(firstMip + std::ssize(mips) - 1);
    std::vector<Cube> filtered{mips[0]};
    for (int mip = 1; mip < std::ssize(mips); ++mip)
        filtered.push_back(convolved(mips, mip, square(static_cast<float>(firstMip + mip) / lastMip)));
    return filtered;
}

}  // namespace sconce::baking
