#include "assets/images/prefilter.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace sconce {

std::vector<CubeTexel> texelsOf(const Cube& cube) {
    std::vector<CubeTexel> texels;
    const int side = cube[0].width;
    for (int face = 0; face < 6; ++face) {
        for (int i = 0; i < side * side; ++i) {
            const glm::vec3 point = pointOnCube(face, glm::vec2(i % side, i / side) + 0.5f, side);
            const float distance = glm::length(point);
            texels.push_back({point / distance, 1 / (distance * distance * distance), cube[face].pixels[i]});
        }
    }
    return texels;
}

// Summing every texel, unlike sampling some, leaves no speckles around a sun.
Cube convolved(const Cube& radiance, int side, float roughness) {
    const std::vector<CubeTexel> texels = texelsOf(radiance);
    const float alphaSquared = square(square(roughness));
    return makeCube(side, [&](int face, int x, int y) {
        const glm::vec3 normal = glm::normalize(pointOnCube(face, glm::vec2(x, y) + 0.5f, side));
        glm::vec4 sum(0);
        for (const CubeTexel& texel : texels) {
            const float cosine = glm::dot(normal, texel.direction);
            if (cosine <= 0) continue;
            const float halfCosineSquared = (1 + cosine) / 2;
            const float weight = cosine * texel.solidAngle / square(halfCosineSquared * (alphaSquared - 1) + 1);
            sum += glm::vec4(texel.radiance, 1) * weight;
        }
        return sum / sum.w;
    });
}

std::vector<Cube> prefilter(Cube radiance, int firstMip) {
    constexpr int kRoughestSide = 4;
    constexpr int kLeastSummedSide = 16, kMostSummedSide = 32;  // Fewer texels would show, and more take too long.
    std::vector<Cube> mips{std::move(radiance)};
    while (mips.back()[0].width > kRoughestSide) mips.push_back(halved(mips.back()));

    const auto lastMip = static_cast<float>(firstMip + std::ssize(mips) - 1);
    std::vector<Cube> filtered = mips;
    for (int mip = 1; mip < std::ssize(mips); ++mip) {
        const int side = mips[mip][0].width;
        const float roughness = square(static_cast<float>(firstMip + mip) / lastMip);
        // Where the lobe is no wider than a texel, averaging has blurred enough.
        if (square(roughness) * static_cast<float>(side) <= 1) continue;
        const int summedSide = std::clamp(side, kLeastSummedSide, kMostSummedSide);
        const auto summed =
            std::find_if(mips.begin(), mips.end(), [&](const Cube& cube) { return cube[0].width <= summedSide; });
        filtered[mip] = convolved(*summed, side, roughness);
    }
    return filtered;
}

}  // namespace sconce
