#include "workshop/palette.hpp"

#include <array>
#include <cmath>

#include "workshop/paint.hpp"

namespace workshop {
namespace {

constexpr const char* kMaterials = R"(newmtl plaster
Kd 0.77 0.78 0.77
norm plaster-normal.png
newmtl terracotta
Kd 0.44 0.15 0.085
norm plaster-normal.png
newmtl paint
Kd 0.82 0.83 0.83
newmtl teal
Kd 0.05 0.17 0.18
newmtl parquet
Kd 1 1 1
Ks 0.25 0.25 0.25
Ns 60
map_Kd parquet.png
norm parquet-normal.png
newmtl oak
Kd 1 1 1
map_Kd oak.png
newmtl walnut
Kd 0.36 0.27 0.22
Ks 0.15 0.15 0.15
Ns 40
map_Kd oak.png
newmtl rug
Kd 1 1 1
map_Kd rug.png
newmtl painting
Kd 1 1 1
map_Kd painting.png
newmtl books
Kd 1 1 1
map_Kd books.png
newmtl paper
Kd 0.7 0.64 0.5
newmtl velvet
Kd 0.04 0.15 0.17
newmtl ochre
Kd 0.6 0.33 0.06
newmtl linen
Kd 0.7 0.65 0.55
newmtl porcelain
Kd 0.8 0.8 0.76
Ks 0.6 0.6 0.6
Ns 90
newmtl clay
Kd 0.48 0.19 0.1
newmtl brass
Kd 0.42 0.26 0.07
Ks 1 0.75 0.35
Ns 40
newmtl leaf
Kd 0.08 0.22 0.05
newmtl soil
Kd 0.04 0.03 0.02
newmtl shade
Kd 0.3 0.25 0.2
Ke 1.9 1.2 0.55
)";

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

}  // namespace

Palette homePalette() {
    return {kMaterials,
            {{"parquet.png", [] { return paint(1024, 1024, parquet); }},
             {"parquet-normal.png", [] { return emboss(1024, parquetHeight); }},
             {"plaster-normal.png", [] { return emboss(256, plasterHeight); }},
             {"oak.png", [] { return paint(512, 512, oak); }},
             {"books.png", [] { return paint(512, 256, books); }},
             {"rug.png", [] { return paint(384, 576, rug); }},
             {"painting.png", [] { return paint(640, 400, painting); }}}};
}

}  // namespace workshop
