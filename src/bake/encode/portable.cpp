#include "bake/encode/portable.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <new>

#include <zlib.h>

#include "core/math.hpp"

namespace sconce {
namespace {

constexpr float kCodesPerStop = 64;
constexpr float kBrightestCode = 2048;
constexpr float kCodesInGloom = 32;     // To a step.
constexpr float kOctahedronSteps = 40;  // From the middle to an edge. Each is about two degrees.
constexpr float kFocusSteps = 31;

// Weinberger et al., "The LOCO-I Lossless Image Compression Algorithm", 2000.
int predictedFromNeighbors(const CodePlanes& image, int x, int y, int plane) {
    const int left = x > 0 ? image.at(x - 1, y)[plane] : 0, above = y > 0 ? image.at(x, y - 1)[plane] : 0;
    const int between = x > 0 && y > 0 ? image.at(x - 1, y - 1)[plane] : 0;
    return std::clamp(left + above - between, std::min(left, above), std::max(left, above));
}

int predictedFromSharper(const CodePlanes& sharper, int x, int y, int plane) {
    int sum = 2;
    for (int i = 0; i < 4; ++i) sum += sharper.at(2 * x + i % 2, 2 * y + i / 2)[plane];
    return sum >> 2;
}

// The sign goes in the lowest bit, and then seven bits in each byte.
void appendResidual(int residual, Bytes& bytes) {
    unsigned rest = residual < 0 ? -2 * residual - 1 : 2 * residual;
    for (; rest >= 128; rest >>= 7) bytes.push_back((rest & 127) | 128);
    bytes.push_back(rest);
}

int takeResidual(const std::uint8_t*& next) {
    int rest = 0;
    for (int shift = 0; shift == 0 || next[-1] >= 128; shift += 7) rest |= (*next++ & 127) << shift;
    return rest % 2 == 1 ? -(rest + 1) / 2 : rest / 2;
}

Bytes deflatedWith(int strategy, std::span<const std::uint8_t> bytes) {
    constexpr int kMemoryLevel = 8;  // zlib's default.
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, kMemoryLevel, strategy) != Z_OK)
        throw std::bad_alloc();
    Bytes packed(deflateBound(&stream, bytes.size()));
    stream.next_in = const_cast<std::uint8_t*>(bytes.data());
    stream.avail_in = bytes.size();
    stream.next_out = packed.data();
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

// A code that is within `slackAt(texel)` of its prediction becomes that, and then costs next to nothing.
template <class Slack>
void snapToPrediction(CodePlanes& image, const CodePlanes* sharper, const Slack& slackAt) {
    for (int y = 0; y < image.height; ++y) {
        for (int i = 0; i < 3 * image.width; ++i) {
            const int x = i / 3, plane = i % 3, slack = slackAt(glm::ivec2(x, y));
            if (slack == 0) continue;
            std::int16_t& code = image.at(x, y)[plane];
            const int predicted = sharper != nullptr ? predictedFromSharper(*sharper, x, y, plane)
                                                     : predictedFromNeighbors(image, x, y, plane);
            if (std::abs(code - predicted) <= slack) code = static_cast<std::int16_t>(predicted);
        }
    }
}

// `encode` is given a mip's number, a texel's place and its value; and `slackOf` its mip and value.
template <class Encode, class Slack>
PackedCodes packEach(std::span<const HdrImage> mips, const Encode& encode, const Slack& slackOf) {
    std::vector<CodePlanes> codes;
    for (std::size_t mip = 0; mip < mips.size(); ++mip) {
        CodePlanes& planes = codes.emplace_back(mips[mip].width, mips[mip].height);
        for (int y = 0; y < planes.height; ++y) {
            for (int x = 0; x < planes.width; ++x) planes.at(x, y) = encode(mip, glm::ivec2(x, y), mips[mip].at(x, y));
        }
        snapToPrediction(planes, mip > 0 ? &codes[mip - 1] : nullptr,
                         [&](const glm::ivec2& texel) { return slackOf(mip, mips[mip].at(texel.x, texel.y)); });
    }
    return packCodes(codes);
}

// The insides of walls and props hold faint noise, which would cost as much as the light that is seen. This is the
// light below which a texel is taken to be such, since no exposure shows it with the rest.
float gloomOf(const HdrImage& light) {
    constexpr std::size_t kMostSamples = 20'000;
    constexpr int kStopsBelowBrightQuarter = 17;
    std::vector<float> samples;
    for (std::size_t i = 0; i < light.pixels.size(); i += light.pixels.size() / kMostSamples | 1)
        samples.push_back(maxComponent(glm::vec3(light.pixels[i])));
    const auto quartile = samples.begin() + std::ssize(samples) * 3 / 4;
    std::nth_element(samples.begin(), quartile, samples.end());
    return std::ldexp(*quartile, -kStopsBelowBrightQuarter);
}

// Green, and then how far red and blue are from that. Rounding those by themselves keeps an even tint even.
glm::i16vec3 lightCodesOf(const glm::vec3& share, float step) {
    constexpr float kFaintestChannel = 1.0f / 1024;  // Of the brightest. A texel on the GPU cannot hold less.
    const auto codeOf = [&](float value) {
        if (!(value > kFaintestChannel * maxComponent(share))) return 0.0f;
        return std::max(kBrightestCode + kCodesPerStop * std::log2(value), 0.0f);
    };
    const float green = codeOf(share.g);
    return step * glm::round(glm::vec3(green, codeOf(share.r) - green, codeOf(share.b) - green) / step);
}

// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
glm::i16vec3 directionCodesOf(const glm::vec4& texel) {
    const glm::vec3 way = normalizeOr(2.0f * glm::vec3(texel) - 1.0f, {0, 1, 0});
    glm::vec2 place = glm::vec2(way.x, way.z) / glm::dot(glm::abs(way), glm::vec3(1));
    if (way.y < 0)
        place = {std::copysign(1 - std::abs(place.y), place.x), std::copysign(1 - std::abs(place.x), place.y)};
    return glm::round(glm::vec3(kOctahedronSteps * place, kFocusSteps * std::clamp(texel.a, 0.0f, 1.0f)));
}

}  // namespace

Bytes deflated(std::span<const std::uint8_t> bytes) {
    return deflatedWith(Z_DEFAULT_STRATEGY, bytes);
}

PackedCodes packCodes(std::span<const CodePlanes> mips) {
    if (mips.empty()) return {};
    Bytes residuals;
    for (std::size_t mip = 0; mip < mips.size(); ++mip) {
        const CodePlanes& image = mips[mip];
        for (int row = 0; row < 3 * image.height; ++row) {
            const int plane = row / image.height, y = row % image.height;
            for (int x = 0; x < image.width; ++x) {
                const int predicted = mip == 0 ? predictedFromNeighbors(image, x, y, plane)
                                               : predictedFromSharper(mips[mip - 1], x, y, plane);
                appendResidual(image.at(x, y)[plane] - predicted, residuals);
            }
        }
    }
    // Residuals repeat only in runs, so searching for more would be slower and no smaller.
    return {mips[0].width, mips[0].height, static_cast<int>(mips.size()), 1, deflatedWith(Z_RLE, residuals)};
}

CodePlanes unpackFirstMip(const PackedCodes& packed) {
    constexpr std::size_t kLongestResidual = 3;  // In bytes.
    CodePlanes image(packed.width, packed.height);
    uLongf size = 3 * kLongestResidual * image.pixels.size();
    const auto residuals = std::make_unique_for_overwrite<std::uint8_t[]>(size);
    if (uncompress(residuals.get(), &size, packed.bytes.data(), packed.bytes.size()) == Z_MEM_ERROR)
        throw std::bad_alloc();
    const std::uint8_t* next = residuals.get();
    for (int row = 0; row < 3 * image.height; ++row) {
        const int plane = row / image.height, y = row % image.height;
        for (int x = 0; x < image.width; ++x)
            image.at(x, y)[plane] =
                static_cast<std::int16_t>(predictedFromNeighbors(image, x, y, plane) + takeResidual(next));
    }
    return image;
}

PackedCodes packLightCodes(std::span<const HdrImage> mips) {
    float brightest = 0;
    for (const HdrImage& mip : mips) {
        for (const glm::vec3 texel : mip.pixels) brightest = std::max(brightest, maxComponent(texel));
    }
    const float gloom = gloomOf(mips[0]);
    const auto encode = [&](std::size_t /*mip*/, glm::ivec2 /*place*/, const glm::vec3& texel) {
        return lightCodesOf(brightest > 0 ? texel / brightest : texel, maxComponent(texel) < gloom ? kCodesInGloom : 1);
    };
    // A smaller mip is only seen from afar, so it may be off by one. Black may not.
    const auto slackOf = [&](std::size_t mip, const glm::vec4& texel) {
        return mip > 0 && -maxComponent(-glm::vec3(texel)) > gloom ? 1 : 0;
    };
    PackedCodes packed = packEach(mips, encode, slackOf);
    packed.scale = brightest;
    return packed;
}

PackedCodes packDirectionCodes(std::span<const HdrImage> mips, const HdrImage& light, bool hasLayers) {
    const float gloom = hasLayers ? 0 : gloomOf(light);
    const auto encode = [&](std::size_t mip, glm::ivec2 place, const glm::vec4& texel) {
        const glm::ivec2 first = place << static_cast<int>(mip + 1);
        bool isLit = false;
        for (int i = 0; i < 4; ++i) {
            const glm::ivec2 corner = glm::min(first + (glm::ivec2(i % 2, i / 2) << static_cast<int>(mip)),
                                               {light.width - 1, light.height - 1});
            isLit = isLit || maxComponent(glm::vec3(light.at(corner.x, corner.y))) >= gloom;
        }
        return isLit ? directionCodesOf(texel) : glm::i16vec3(0);
    };
    return packEach(mips, encode,
                    [](std::size_t /*mip*/, const glm::vec4& /*texel*/) { return 1; });  // Its noise is more than that.
}

}  // namespace sconce
