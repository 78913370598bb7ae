#include "bake/encode/weighted_blocks.hpp"

#include <algorithm>
#include <limits>

#include "bake/compress/blocks.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

using TexelMask = Image<std::uint8_t>;

// Unused space is black, like a black chart's gutter. This close to such a chart, it is taken to be the gutter.
constexpr int kBlackGutterWidth = 3;

TexelMask grown(const TexelMask& mask, int radius) {
    const auto grownAlong = [&](const TexelMask& source, int stepX, int stepY) {
        return generateImage(source.width, source.height, [&](int x, int y) {
            std::uint8_t any = 0;
            for (int i = -radius; i <= radius; ++i) {
                if (source.contains(x + i * stepX, y + i * stepY)) any |= source.at(x + i * stepX, y + i * stepY);
            }
            return any;
        });
    };
    return grownAlong(grownAlong(mask, 1, 0), 0, 1);
}

constexpr float kLeakPenalty = 1000;   // How much worse it is to light a black texel than to miss a lit one.
constexpr float kAcceptableError = 1;  // The mean squared error, in codes, at which a block is not tried again.
constexpr int kRetries = 2;

/// astcenc counts all texels alike, so it is handed several stand-ins for the block, each easier than the last where
/// that matters least, and the results are judged by the texels' own weights.
class BlockFit {
public:
    BlockFit(const std::array<glm::vec3, 36>& codes, float lastBlackCode, AstcCodec& codec)
        : codec_(codec), lastBlack_(lastBlackCode / 255) {
        for (int i = 0; i < 36; ++i) {
            wanted_[i] = glm::vec4(glm::vec3(codes[i].x), codes[i].y) / 255.0f;
            weights_[i] = codes[i].z;
        }
    }

    AstcCodec::Block encode() {
        attempt(withUnusedFilled());
        for (int retry = 0; retry < kRetries && error_ > kAcceptableError; ++retry) {
            if (!attempt(withGuttersAsDecoded())) break;
        }
        for (const float flatness : {0.25f, 0.5f, 1.0f}) {
            if (leaks_) attempt(withLightFlattened(flatness));
        }
        return best_;
    }

private:
    bool isBlack(int i) const { return lastBlack_ > 0 && weights_[i] > 0 && wanted_[i].r == 0; }

    /// Keeps the result if it is the best so far.
    bool attempt(const AstcCodec::Texels& standIn) {
        const AstcCodec::Block block = codec_.encode(standIn);
        const AstcCodec::Texels decoded = codec_.decode(block.data());
        // A GPU that decodes to 8 bits may round up by a code.
        const glm::vec4 safelyBlack(lastBlack_ - 1 / 255.0f);
        float sum = 0;
        float weight = std::numeric_limits<float>::min();
        bool leaks = false;
        for (int i = 0; i < 36; ++i) {
            const glm::vec4 miss = glm::max(decoded[i], safelyBlack) - glm::max(wanted_[i], safelyBlack);
            const bool leak = isBlack(i) && weights_[i] >= kRimWeight && miss.r != 0;
            sum += weights_[i] * (lengthSquared(255.0f * glm::vec3(miss)) / 3 + square(255 * miss.a)) *
                   (leak ? kLeakPenalty : 1);
            weight += weights_[i];
            leaks |= leak;
        }
        if (sum / weight >= error_) return false;
        best_ = block;
        decoded_ = decoded;
        error_ = sum / weight;
        leaks_ = leaks;
        return true;
    }

    /// Unused texels continue the nearest used one, which spares the block an edge.
    AstcCodec::Texels withUnusedFilled() const {
        AstcCodec::Texels texels = wanted_;
        for (int i = 0; i < 36; ++i) {
            if (weights_[i] > 0) continue;
            float nearest = std::numeric_limits<float>::max();
            for (int j = 0; j < 36; ++j) {
                const float distance = lengthSquared(glm::vec2(glm::ivec2(i % 6 - j % 6, i / 6 - j / 6)));
                if (weights_[j] == 0 || distance >= nearest) continue;
                nearest = distance;
                texels[i] = wanted_[j];
            }
        }
        return texels;
    }

    /// A texel that asks for what it already got no longer pulls on the fit.
    AstcCodec::Texels withGuttersAsDecoded() const {
        AstcCodec::Texels texels;
        for (int i = 0; i < 36; ++i) texels[i] = glm::mix(decoded_[i], wanted_[i], isBlack(i) ? 1 : weights_[i]);
        return texels;
    }

    /// Moves the lit texels towards their mean. At 1 the block has two colours, which ASTC can always keep apart.
    AstcCodec::Texels withLightFlattened(float flatness) const {
        glm::vec4 sum(0, 0, 0, std::numeric_limits<float>::min());
        for (int i = 0; i < 36; ++i) sum += isBlack(i) ? glm::vec4(0) : weights_[i] * wanted_[i];
        AstcCodec::Texels texels = withUnusedFilled();
        for (glm::vec4& texel : texels) {
            if (texel.r > 0) texel = glm::mix(texel, sum / sum.a, flatness);
        }
        return texels;
    }

    AstcCodec& codec_;
    float lastBlack_;
    AstcCodec::Texels wanted_{};
    std::array<float, 36> weights_{};

    AstcCodec::Block best_{};
    AstcCodec::Texels decoded_{};
    float error_ = std::numeric_limits<float>::max();
    bool leaks_ = false;
};

}  // namespace

HdrImage weighLight(const HdrImage& mip) {
    const auto maskOf = [&](auto test) {
        return generateImage(mip.width, mip.height, [&](int x, int y) -> std::uint8_t { return test(mip.at(x, y)); });
    };
    const TexelMask nearChart = grown(maskOf([](const glm::vec4& texel) { return texel.a > 0; }), 1);
    const TexelMask nearBlack = grown(
        maskOf([](const glm::vec4& texel) { return texel.a > 0 && maxComponent(texel) <= 0; }), kBlackGutterWidth);

    return generateImage(mip.width, mip.height, [&](int x, int y) {
        const glm::vec3 light = glm::max(glm::vec3(mip.at(x, y)), 0.0f);
        if (mip.at(x, y).a > 0) return glm::vec4(light, kCoveredWeight);
        if (nearChart.at(x, y) != 0) return glm::vec4(light, kRimWeight);
        return glm::vec4(light, maxComponent(light) > 0 || nearBlack.at(x, y) != 0 ? kGutterWeight : 0);
    });
}

// BC5 is two blocks of BC4.
Bytes encodeBcCodes(const CodeImage& codes, PixelFormat format) {
    return encodeEachBlock<4>(codes, format, [&](const auto& texels, std::uint8_t* out) {
        for (int channel = 0; channel < (format == PixelFormat::Bc5 ? 2 : 1); ++channel) {
            Bc4Texels block;
            for (int i = 0; i < 16; ++i) {
                block.values[i] = texels[i][channel];
                block.weights[i] = texels[i].z;
            }
            encodeBc4Block(block, out + 8 * channel);
        }
    });
}

// As luminance and alpha, whose endpoints leave the most bits to the texels.
Bytes encodeAstcCodes(const CodeImage& codes, float lastBlackCode, AstcCodec& codec) {
    return encodeEachBlock<6>(codes, PixelFormat::Astc6x6, [&](const auto& texels, std::uint8_t* out) {
        std::ranges::copy(BlockFit(texels, lastBlackCode, codec).encode(), out);
    });
}

}  // namespace sconce
