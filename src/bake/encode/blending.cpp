#include "bake/compress/blocks.hpp"
#include "bake/encode/brightness.hpp"
#include "bake/encode/weighted_blocks.hpp"
#include "core/color.hpp"

namespace sconce {
namespace {

constexpr int kRounds = 4;
constexpr float kLeastContrast = 1.2f;  // Blending two lights that are closer than this loses under 0.3% of them.

// In the first mip, no texel may outshine those around it by enough to show as a fringe. In the others a texel is
// about a pixel, so no fringe shows, but raising a dim one would carry light further under a wall than its cut allows.
constexpr float kMostOvershoot = 1.03f;
constexpr float kMostGain = 4;
constexpr float kMostGainInMips = 1.5f;

constexpr std::array<glm::ivec2, 4> kCellCorners{{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};

/// The square between the centres of four texels of one chart.
struct BlendCell {
    glm::vec<4, std::uint32_t> texels;
    LightCurve curve;
    float coverage = 0;
    float loss = 0;  ///< The light that blending loses here.
};

glm::vec4 cornersOf(const Image<float>& image, const BlendCell& cell) {
    return {image.pixels[cell.texels[0]], image.pixels[cell.texels[1]], image.pixels[cell.texels[2]],
            image.pixels[cell.texels[3]]};
}

/// Calls `visit` with the corners' weights at each point of a 2x2 Gauss quadrature.
template <class Visitor>
void forEachGaussPoint(const Visitor& visit) {
    constexpr float kNear = 0.2113249f;
    for (const float u : {kNear, 1 - kNear}) {
        for (const float v : {kNear, 1 - kNear}) visit(glm::vec4((1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v));
    }
}

class Blending {
public:
    Blending(const LightMips& page, int mip, const HdrImage& weighed, const Lightmap& lightmap)
        : lightmap_(lightmap),
          mip_(mip),
          light_(
              generateImage(weighed.width, weighed.height, [&](int x, int y) { return brightness(weighed.at(x, y)); })),
          codes_(generateImage(weighed.width, weighed.height,
                               [&](int x, int y) {
                                   return curveFor({x, y}).encode(light_.at(x, y));
                               })),
          ceilings_(light_) {
        for (int y = 0; y + 1 < weighed.height; ++y) {
            for (int x = 0; x + 1 < weighed.width; ++x) addCell(page, weighed, {x, y});
        }
    }

    Image<float> compensated() && {
        for (int i = 0; i < kRounds; ++i) raiseOnce();
        return std::move(codes_);
    }

private:
    LightCurve curveFor(const glm::ivec2& texel) const { return curveAt(lightmap_, texel << mip_); }

    void addCell(const LightMips& page, const HdrImage& weighed, const glm::ivec2& first) {
        BlendCell cell;
        for (int k = 0; k < 4; ++k) {
            const glm::ivec2 texel = first + kCellCorners[k];
            cell.texels[k] = texel.y * weighed.width + texel.x;
            cell.coverage += weighed.pixels[cell.texels[k]].a == kCoveredWeight ? 0.25f : 0;
        }
        const glm::vec4 light = cornersOf(light_, cell);
        const auto [least, most] = std::minmax({light[0], light[1], light[2], light[3]});
        if (cell.coverage == 0 || most <= kLeastContrast * least) return;
        const auto isOnOwnChart = [&](const glm::ivec2& corner) {
            return page.chartAt((first + corner) << mip_) == page.chartAt(first << mip_);
        };
        if (!std::ranges::all_of(kCellCorners, isOnOwnChart)) return;

        cell.curve = curveFor(first);
        if (most > cell.curve.decode(255)) return;  // It is clipped on purpose.
        const glm::vec4 codes = cornersOf(codes_, cell);
        forEachGaussPoint([&](const glm::vec4& weights) {
            cell.loss += cell.coverage / 4 * (glm::dot(weights, light) - cell.curve.decode(glm::dot(weights, codes)));
        });
        if (cell.loss <= 0) return;
        cells_.push_back(cell);
        for (int k = 0; k < 4; ++k) {
            const float allowed =
                mip_ == 0 ? std::min(kMostOvershoot * most, kMostGain * light[k]) : kMostGainInMips * light[k];
            float& ceiling = ceilings_.pixels[cell.texels[k]];
            ceiling = std::max(ceiling, std::min(allowed, cell.curve.decode(255)));
        }
    }

    // The light that each cell loses is shared among its corners by the room that they have left.
    void raiseOnce() {
        Image<float> missing(light_.width, light_.height, 0);
        Image<float> yields(light_.width, light_.height, 1);  // The blended light that a texel adds for each unit.
        for (const BlendCell& cell : cells_) {
            const glm::vec4 light = cornersOf(light_, cell);
            const glm::vec4 codes = cornersOf(codes_, cell);
            const glm::vec4 room = cornersOf(ceilings_, cell) - light;
            const float allRoom = glm::dot(room, glm::vec4(1));
            glm::vec4 perCode(0);
            forEachGaussPoint([&](const glm::vec4& weights) {
                perCode += weights * (cell.curve.stepAt(cell.curve.decode(glm::dot(weights, codes))) / 4);
            });
            for (int k = 0; k < 4 && allRoom > 0; ++k) {
                missing.pixels[cell.texels[k]] += cell.loss / kRounds * (room[k] / allRoom);
                yields.pixels[cell.texels[k]] += cell.coverage * perCode[k] / cell.curve.stepAt(light[k]) - 0.25f;
            }
        }
        tbb::parallel_for(0, missing.height, [&](int y) {
            for (int x = 0; x < missing.width; ++x) {
                if (missing.at(x, y) == 0) continue;
                light_.at(x, y) = std::min(light_.at(x, y) + missing.at(x, y) / yields.at(x, y), ceilings_.at(x, y));
                codes_.at(x, y) = curveFor({x, y}).encode(light_.at(x, y));
            }
        });
    }

    const Lightmap& lightmap_;
    int mip_;
    Image<float> light_;
    Image<float> codes_;
    Image<float> ceilings_;
    std::vector<BlendCell> cells_;
};

}  // namespace

Image<float> codesForBlending(const LightMips& page, int mip, const HdrImage& weighed, const Lightmap& lightmap) {
    return Blending(page, mip, weighed, lightmap).compensated();
}

}  // namespace sconce
