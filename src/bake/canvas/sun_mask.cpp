// Near a straight edge, blurred coverage is a distance to that edge, and filtering keeps it one. So the shader can
// cut it at a half, however large the texels are. Green, "Improved Alpha-Tested Magnification", 2007.

#include "bake/canvas/sun_mask.hpp"

#include <algorithm>
#include <utility>

#include "assets/images/sun_mask.hpp"
#include "bake/compress/blocks.hpp"
#include "bake/pages/pages.hpp"
#include "core/bilinear.hpp"

namespace sconce::baking {
namespace {

// Calls `visit` with the 3x3 texels around one and their binomial weights. It stands in for those of other charts.
template <class Visitor>
void forEachAround(const Page& page, const glm::ivec2& texel, const Visitor& visit) {
    const Index owner = page.ownerOf(texel);
    const auto isOwn = [&](const glm::ivec2& other) {
        return std::min(other.x, other.y) >= 0 && std::max(other.x, other.y) < page.side &&
               page.ownerOf(other) == owner;
    };
    for (int i = 0; i < 9; ++i) {
        const glm::ivec2 step(i % 3 - 1, i / 3 - 1);
        glm::ivec2 other = texel + step;
        if (!isOwn(other))
            other = isOwn({other.x, texel.y}) ? glm::ivec2(other.x, texel.y) : glm::ivec2(texel.x, other.y);
        if (!isOwn(other)) other = texel;
        visit(other.x, other.y, static_cast<float>((2 - std::abs(step.x)) * (2 - std::abs(step.y))) / 16);
    }
}

// Whether any of the 3x3 texels around one is `wanted`, on whatever chart. It rules most out quickly.
template <class Pixel, class Test>
bool anyAround(const Image<Pixel>& image, int x, int y, const Test& wanted) {
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, image.height - 1); ++row) {
        for (int column = std::max(x - 1, 0); column <= std::min(x + 1, image.width - 1); ++column) {
            if (wanted(image.at(column, row))) return true;
        }
    }
    return false;
}

// The ratio of two sums over the texels around one.
template <class Fraction>
glm::vec3 ratioAround(const Page& page, const glm::ivec2& texel, const Fraction& fractionAt) {
    glm::vec4 sum(0);
    forEachAround(page, texel, [&](int x, int y, float weight) { sum += weight * fractionAt(x, y); });
    return sum.w > 0 ? glm::vec3(sum) / sum.w : glm::vec3(0);
}

// The codes leave room at both ends, so that compression can neither light a shadow nor dim the sun.
float codeOfShare(float share) {
    return 0.5f + (share - 0.5f) / kSunMaskGain;
}

// Using that room steepens the foot of a ramp a little, which no one sees, unless a door's layer should cancel it.
float safeCodeOfShare(float share) {
    return share < 1e-3f ? 0 : codeOfShare(share);
}

// What the texels around one say of a shadow's edge.
struct EdgeNear {
    float blurred = 0;
    float contrast = 0;
    float slope = 0;
    float penumbra = 0;  // Blurred as the slope is.
    float unblurring = 0;
    float depth = 0;  // The contrast of the blurred shares. It is low for a thin bar, however that lies on the texels.
};

Image<EdgeNear> findEdges(const Page& page, const HdrImage& shares, const HdrImage& sight) {
    Image<EdgeNear> edges = generateImage(page.side, page.side, [&](int x, int y) {
        const float own = shares.at(x, y).x;
        if (!anyAround(shares, x, y, [&](const glm::vec4& other) { return other.x != own; })) return EdgeNear{own};
        EdgeNear edge;
        glm::vec2 gradient(0), range(own);
        forEachAround(page, {x, y}, [&](int column, int row, float weight) {
            const float share = shares.at(column, row).x;
            edge.blurred += weight * share;
            edge.penumbra += weight * sight.at(column, row).z;
            // What one texel gains the other loses, so neither may be full or empty.
            edge.unblurring += weight * (own - share) * std::min(8 * std::min({own, share, 1 - own, 1 - share}), 1.0f);
            gradient += 2 * weight * share * glm::vec2(column - x, row - y);
            range = {std::min(range.x, share), std::max(range.y, share)};
        });
        edge.contrast = range.y - range.x;
        edge.slope = glm::length(gradient);
        return edge;
    });
    parallelFor(edges.height, [&](std::size_t row) {
        for (glm::ivec2 texel(0, row); texel.x < edges.width; ++texel.x) {
            EdgeNear& edge = edges.at(texel.x, texel.y);
            if (edge.contrast == 0) continue;
            glm::vec2 range(edge.blurred);
            forEachAround(page, texel, [&](int x, int y, float /*weight*/) {
                range = {std::min(range.x, edges.at(x, y).blurred), std::max(range.y, edges.at(x, y).blurred)};
            });
            edge.depth = range.y - range.x;
        }
    });
    return edges;
}

// Where a penumbra is wide, or a shadow thinner than a texel, the share itself is the best that can be kept.
glm::vec4 sharpened(const Page& page, const Image<EdgeNear>& edges, float share, const glm::ivec2& texel) {
    constexpr float kBlurWidth = 2.3f;  // In texels, of a hard edge's ramp once it is blurred.
    constexpr float kUnblurring = 0.55f;
    EdgeNear around;
    forEachAround(page, texel, [&](int x, int y, float weight) {
        const EdgeNear& edge = edges.at(x, y);
        around.depth = std::max(around.depth, edge.depth);
        around.slope += weight * edge.slope;
        around.penumbra += weight * edge.penumbra;
    });
    // Across a ramp of width w, v (1 - v) adds up to w / 6, and the slope to 1.
    const float width = 6 * around.penumbra / std::max(around.slope, 1e-3f);
    const float sharp = glm::smoothstep(0.32f, 0.44f, around.depth) * (1 - glm::smoothstep(1.5f, 2.8f, width));
    if (around.penumbra > 0.5f) return {codeOfShare(share), 1, 0, 1};  // A door's layer meets it.
    // Filtering will blur a soft edge once more, which this undoes.
    const EdgeNear& own = edges.at(texel.x, texel.y);
    const float crisp = std::clamp(share + kUnblurring * own.unblurring, 0.0f, 1.0f);
    return {safeCodeOfShare(glm::mix(crisp, own.blurred, sharp)),
            glm::mix(1.0f, width / std::hypot(kBlurWidth, width), sharp), sharp, 1};
}

float shareDrawn(const HdrImage& codes, const glm::ivec2& texel) {
    constexpr int kSide = 4;
    float sum = 0;
    for (int i = 0; i < kSide * kSide; ++i)
        sum += sunShareOf(bilinear(codes, glm::vec2(texel) + (glm::vec2(i % kSide, i / kSide) + 0.5f) / float{kSide}));
    return sum / (kSide * kSide);
}

// The blur rounds corners and thins bars. This moves the edge until each texel gets its share again.
void restoreCorners(const HdrImage& shares, const Image<EdgeNear>& edges, HdrImage& codes) {
    constexpr int kRounds = 8;
    constexpr float kStep = 0.4f;
    constexpr float kCoarseness = 0.12f;  // Of a share that eight sites have measured.
    std::vector<glm::ivec2> texels;
    for (int i = 0; i < std::ssize(codes.pixels); ++i) {
        if (codes.pixels[i].z > 0.5f && edges.pixels[i].contrast > 0.3f && shares.pixels[i].a > 0)
            texels.emplace_back(i % codes.width, i / codes.width);
    }
    std::vector<float> misses(texels.size());
    for (int round = 0; round < kRounds; ++round) {
        parallelFor(texels.size(), [&](std::size_t i) {
            const float miss = shares.at(texels[i].x, texels[i].y).x - shareDrawn(codes, texels[i]);
            misses[i] = miss - std::clamp(miss, -kCoarseness, kCoarseness);
        });
        for (std::size_t i = 0; i < texels.size(); ++i) {
            float& code = codes.at(texels[i].x, texels[i].y).x;
            code = std::clamp(code + kStep * misses[i], 0.0f, 1.0f);
        }
    }
}

// Beside a sharp edge any width would do, and any low distance. Those that change least compress best.
void widenSharpBands(const Image<EdgeNear>& edges, HdrImage& codes) {
    constexpr int kRings = 3;
    constexpr float kNarrow = 0.8f, kNotQuiteBlack = 1.0f / 255;
    std::vector<glm::ivec2> ring, next;
    for (int i = 0; i < std::ssize(codes.pixels); ++i) {
        if (codes.pixels[i].y < kNarrow) ring.emplace_back(i % codes.width, i / codes.width);
    }
    for (int count = 0; count <= kRings; ++count, ring = std::exchange(next, {})) {
        for (const glm::ivec2& texel : ring) {
            glm::vec4& code = codes.at(texel.x, texel.y);
            code.x = std::max(code.x, kNotQuiteBlack);
            for (int i = 0; i < 9 && count < kRings; ++i) {
                const glm::ivec2 other = glm::clamp(texel + glm::ivec2(i % 3 - 1, i / 3 - 1), 0, codes.width - 1);
                glm::vec4& beside = codes.at(other.x, other.y);
                const bool isWhole = beside.x == 0 || beside.x == 1;
                if (beside.y < kNarrow || !isWhole || edges.at(other.x, other.y).contrast > 0) continue;
                beside.y = code.y;
                next.push_back(other);
            }
        }
    }
}

// Away from any edge, a code goes to the end of its room.
glm::vec4 plainCode(const HdrImage& shares, int x, int y) {
    const float share = glm::clamp(shares.at(x, y).x, 0.0f, 1.0f), whole = std::round(share);
    const bool atEdge =
        anyAround(shares, x, y, [&](const glm::vec4& other) { return std::abs(other.x - whole) > 0.01f; });
    return {atEdge ? safeCodeOfShare(share) : whole, 1, 0, 1};
}

}  // namespace

// A texel that faces away has no share of its own, and continues that of those beside it.
HdrImage shareInSight(const Page& page, const HdrImage& sight) {
    const auto fractionAt = [&](int x, int y) { return glm::vec4(sight.at(x, y).x, 0, 0, sight.at(x, y).y); };
    return generateImage(page.side, page.side, [&](int x, int y) {
        const glm::vec4& own = sight.at(x, y);
        if (own.y > 0) return glm::vec4(own.x / own.y, 0, 0, own.a);
        const bool nearSun = anyAround(sight, x, y, [](const glm::vec4& other) { return other.x > 0; });
        return glm::vec4(nearSun ? ratioAround(page, {x, y}, fractionAt) : glm::vec3(0), own.a);
    });
}

void encodeSunEdges(const Page& page, const HdrImage& sight, std::vector<HdrImage>& mips) {
    const HdrImage& shares = mips[0];
    const Image<EdgeNear> edges = findEdges(page, shares, sight);
    HdrImage codes = generateImage(page.side, page.side, [&](int x, int y) {
        if (edges.at(x, y).contrast < 0.01f) return plainCode(shares, x, y);
        return sharpened(page, edges, shares.at(x, y).x, {x, y});
    });
    restoreCorners(shares, edges, codes);
    widenSharpBands(edges, codes);
    mips[0] = std::move(codes);
    for (HdrImage& mip : std::span(mips).subspan(1))
        mip = generateImage(mip.width, mip.height, [&](int x, int y) { return plainCode(mip, x, y); });
}

std::vector<HdrImage> sunTints(const Page& page, const HdrImage& light, const HdrImage& sight,
                               const glm::vec3& strength) {
    constexpr float kUnseenTint = 0.01f;
    const auto fractionAt = [&](int x, int y) {
        const float open = sight.at(x, y).x;
        const glm::vec3 passed = glm::vec3(light.at(x, y)) / strength;
        return glm::vec4(glm::mix(glm::vec3(open), passed, glm::greaterThan(strength, glm::vec3(0))), open);
    };
    bool tinted = false;
    for (int i = 0; i < page.side * page.side && !tinted; ++i) {
        if (sight.pixels[i].x == 0) continue;
        const glm::vec4 fraction = fractionAt(i % page.side, i / page.side);
        tinted = maxComponent(fraction.w - glm::vec3(fraction)) > kUnseenTint * fraction.w + 1e-3f;
    }
    if (!tinted) return {};

    // Filtering reads a little way into the shadows, so the tint goes on there.
    HdrImage tints = generateImage(page.side, page.side, [&](int x, int y) {
        const glm::vec4 fraction = fractionAt(x, y);
        return fraction.w > 0 ? fraction / fraction.w : glm::vec4(1, 1, 1, 0);
    });
    for (int ring = 0; ring < std::max(page.grid.reach(), 2.0f) + 1; ++ring) {
        tints = generateImage(page.side, page.side, [&](int x, int y) {
            const auto isKnown = [](const glm::vec4& tint) { return tint.a > 0; };
            if (isKnown(tints.at(x, y)) || !anyAround(tints, x, y, isKnown)) return tints.at(x, y);
            const auto knownAt = [&](int column, int row) { return tints.at(column, row) * tints.at(column, row).a; };
            const glm::vec3 mean = ratioAround(page, {x, y}, knownAt);
            return mean != glm::vec3(0) ? glm::vec4(mean, 1) : tints.at(x, y);
        });
    }
    std::vector<HdrImage> mips{std::move(tints)};
    while (std::ssize(mips) < page.grid.mips) mips.push_back(halve(mips.back()));
    return mips;
}

}  // namespace sconce::baking
