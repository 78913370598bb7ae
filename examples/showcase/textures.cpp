#include "textures.hpp"

#include <array>
#include <cmath>
#include <future>
#include <random>

#include <glm/gtc/noise.hpp>

#include "sconce/image_file.hpp"

namespace showcase {
namespace {

// The colours in this file are sRGB, as a painter would pick them.
glm::vec3 hex(int code) {
    return glm::vec3(code >> 16, code >> 8 & 255, code & 255) / 255.0f;
}

template <class Function>
sconce::ByteImage paint(int width, int height, const Function& colorAt) {
    sconce::ByteImage image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const glm::vec3 color = colorAt((glm::vec2(x, y) + 0.5f) / glm::vec2(width, height));
            image.at(x, y) = glm::vec4(glm::clamp(color, 0.0f, 1.0f), 1) * 255.0f + 0.5f;
        }
    }
    return image;
}

/// A normal map of `heightAt(uv)`, which is in the same units as `uv`.
template <class Function>
sconce::ByteImage emboss(int size, const Function& heightAt) {
    const float step = 0.5f / size;
    return paint(size, size, [&](glm::vec2 uv) {
        const auto slope = [&](glm::vec2 way) { return (heightAt(uv + way) - heightAt(uv - way)) / (2 * step); };
        return 0.5f + 0.5f * glm::normalize(glm::vec3(-slope({step, 0}), -slope({0, -step}), 1));
    });
}

/// Noise from about -1 to 1 that repeats with the texture.
float noise(glm::vec2 uv, glm::vec2 frequency) {
    return glm::perlin(uv * frequency, frequency);
}

/// From 0 to 1 in streaks along U.
float grain(glm::vec2 uv) {
    const float rings = glm::fract(22 * uv.y + 2.5f * noise(uv, {2, 7}));
    return 0.35f + 0.3f * rings + 0.3f * noise(uv, {6, 170});
}

struct Plank {
    glm::ivec2 origin;
    glm::vec2 place;  ///< Along and across it, in plank widths.
};

constexpr int kPlankLength = 6;
constexpr int kParquetCells = 4 * kPlankLength;

/// In a herringbone, a cell's diagonal decides which way its plank runs and how far along the plank it is.
Plank plankAt(glm::vec2 uv) {
    const glm::vec2 point = (glm::fract(uv) + 1.0f) * static_cast<float>(kParquetCells);
    const glm::ivec2 cell(point);
    const int diagonal = (cell.x - cell.y + kParquetCells) % (2 * kPlankLength);
    const bool level = diagonal < kPlankLength;
    const glm::ivec2 origin = cell - (level ? glm::ivec2(diagonal, 0) : glm::ivec2(0, 2 * kPlankLength - 1 - diagonal));
    const glm::vec2 place = point - glm::vec2(origin);
    return {origin % kParquetCells, level ? place : glm::vec2(place.y, place.x)};
}

/// 0 in the joints between planks, and 1 on their faces.
float plankFace(const Plank& plank) {
    const glm::vec2 inset = glm::min(plank.place, glm::vec2(kPlankLength, 1) - plank.place);
    return glm::smoothstep(0.0f, 0.045f, glm::min(inset.x, inset.y));
}

glm::vec3 parquet(glm::vec2 uv) {
    static const auto tones = [] {
        std::array<std::array<float, kParquetCells>, kParquetCells> table{};
        for (int i = 0; i < kParquetCells * kParquetCells; ++i) table[i / kParquetCells][i % kParquetCells] = chance(i);
        return table;
    }();
    const Plank plank = plankAt(uv);
    const float tone = tones[plank.origin.x][plank.origin.y];
    const glm::vec3 wood = glm::mix(hex(0x9A7A5A), hex(0xC2A682), tone);
    return wood * (0.84f + 0.3f * grain(0.1f * plank.place + 37 * tone)) * (0.6f + 0.4f * plankFace(plank));
}

float parquetHeight(glm::vec2 uv) {
    return 0.0004f * plankFace(plankAt(uv));
}

float plasterHeight(glm::vec2 uv) {
    return 0.002f * noise(uv, {9, 9}) + 0.0006f * noise(uv, {50, 50});
}

glm::vec3 oak(glm::vec2 uv) {
    return glm::mix(hex(0xA87F55), hex(0xD8B588), grain(uv));
}

glm::vec3 books(glm::vec2 uv) {
    constexpr std::array kCloths{0x8E3428, 0x2C4A5E, 0xD9C9A8, 0x3E5B45, 0xB9803A, 0x5C3A2A, 0xE6DECB, 0xA8553A};
    const int design = static_cast<int>(uv.x * kBookDesigns);
    const float across = std::abs(glm::fract(uv.x * kBookDesigns) - 0.5f);
    const float label = 0.22f + 0.035f * (design % 5);
    const glm::vec3 cloth = hex(kCloths[design % kCloths.size()]) * (0.8f + 0.25f * design / kBookDesigns);
    if (std::abs(std::abs(uv.y - 0.5f) - 0.42f) < 0.008f) return hex(0xD8B463);
    if (design % 3 != 0 && across < 0.26f && std::abs(uv.y - label) < 0.06f) {
        return glm::fract(uv.y * 30) < 0.35f && across < 0.18f ? hex(0xD8B463) : 0.5f * cloth;
    }
    return cloth;
}

/// A kilim: rows of stepped diamonds inside a toothed border.
glm::vec3 rug(glm::vec2 uv) {
    const glm::vec2 knots(96, 144);
    const glm::vec2 knot = glm::abs(glm::floor(uv * knots) + 0.5f - knots / 2.0f);
    const glm::vec2 inset = knots / 2.0f - knot;
    const float edge = glm::min(inset.x, inset.y);
    const float tooth = std::abs(glm::mod(inset.x < inset.y ? knot.y : knot.x, 8.0f) - 4);
    const glm::vec2 motif = glm::abs(glm::mod(knot + 12.0f, 24.0f) - 12.0f);
    const float ring = motif.x + motif.y;

    const glm::vec3 red = hex(0xA8432E), cream = hex(0xE2D2B2), navy = hex(0x2B4052), gold = hex(0xCE9A48);
    const glm::vec3 border = edge < 2 ? navy : edge > 10 ? navy : std::abs(edge - 4 - tooth) < 1.5f ? red : cream;
    const glm::vec3 field = ring < 2.5f ? gold : ring < 6.5f ? navy : ring < 8.5f ? cream : ring > 21 ? gold : red;
    return (edge < 12 ? border : field) * (1 + 0.06f * noise(uv, {3, 60}) + 0.1f * noise(uv, {190, 190}));
}

/// Hills that fade towards a low sun.
glm::vec3 painting(glm::vec2 uv) {
    constexpr std::array kHills{0xD9A877, 0x9FA58C, 0x5F8580, 0x33595E, 0x1F3642};
    glm::vec3 color = glm::mix(hex(0xF0E4C8), hex(0xF0CC94), 2 * uv.y);
    const float fromSun = glm::length((uv - glm::vec2(0.66f, 0.33f)) * glm::vec2(1.6f, 1));
    color = glm::mix(hex(0xDB7B36), color, glm::smoothstep(0.145f, 0.15f, fromSun));
    for (std::size_t i = 0; i < kHills.size(); ++i) {
        const float crest =
            0.45f + 0.11f * i + 0.06f * std::sin(5.5f * uv.x + 2.3f * i) + 0.02f * std::sin(13 * uv.x + i);
        color = glm::mix(color, hex(kHills[i]), glm::smoothstep(0.0f, 0.004f, uv.y - crest));
    }
    return color * (1 + 0.04f * noise(uv, {30, 90}));
}

/// The view from the windows, all the way round: wooded hills in haze, above dry fields.
glm::vec3 sky(glm::vec2 uv) {
    constexpr std::array kRidges{0xB4C2CE, 0x93A8AC, 0x7F9580, 0x7C8763, 0xA9A183};
    const float elevation = 180 * (0.5f - uv.y);
    glm::vec3 color = glm::mix(hex(0xF4EEE2), hex(0x9CC2FF), glm::smoothstep(0.0f, 26.0f, elevation));
    if (std::abs(elevation) > 12) return elevation > 0 ? color : hex(kRidges.back());
    for (std::size_t i = 0; i < kRidges.size(); ++i) {
        const glm::vec2 along(uv.x, 0.23f * i + 0.1f);
        const float crest = 5.5f - 3.0f * i + 3.5f * noise(along, {15, 1}) + 0.3f * i * noise(along, {170, 1});
        color = glm::mix(color, hex(kRidges[i]), glm::smoothstep(0.0f, 0.3f, crest - elevation));
    }
    return color;
}

}  // namespace

float chance(int first, int second, int third) {
    std::array<std::uint32_t, 1> bits{};
    std::seed_seq({first, second, third}).generate(bits.begin(), bits.end());
    return static_cast<float>(bits[0] >> 8) / (1 << 24);
}

void writeTextures(const std::filesystem::path& folder) {
    std::vector<std::future<void>> jobs;
    const auto save = [&](const char* name, auto make) {
        jobs.push_back(std::async(std::launch::async, [=] { sconce::savePng(make(), folder / name); }));
    };
    save("parquet.png", [] { return paint(1024, 1024, parquet); });
    save("parquet-normal.png", [] { return emboss(1024, parquetHeight); });
    save("plaster-normal.png", [] { return emboss(256, plasterHeight); });
    save("oak.png", [] { return paint(512, 512, oak); });
    save("books.png", [] { return paint(512, 256, books); });
    save("rug.png", [] { return paint(384, 576, rug); });
    save("painting.png", [] { return paint(640, 400, painting); });
    save("sky.png", [] { return paint(2048, 1024, sky); });
    for (std::future<void>& job : jobs) job.get();
}

}  // namespace showcase
