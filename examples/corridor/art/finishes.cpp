#include "finishes.hpp"

#include <glm/gtc/constants.hpp>

#include "workshop/paint.hpp"

namespace corridor {
namespace {

using namespace workshop;

constexpr const char* kHouseMaterials = R"(newmtl marble
Kd 1 1 1
Pr 0.12
map_Kd marble.png
newmtl panelling
Kd 1 1 1
Ks 0.05 0.045 0.04
Ns 40
map_Kd panel.png
norm panel-normal.png
newmtl mahogany
Kd 0.22 0.12 0.09
Ks 0.05 0.045 0.04
Ns 40
map_Kd oak.png
newmtl door
Kd 0.48 0.27 0.17
Ks 0.05 0.045 0.04
Ns 40
map_Kd oak.png
newmtl green-paper
Kd 0.13 0.3 0.27
map_Kd wallpaper.png
newmtl red-paper
Kd 0.46 0.11 0.09
map_Kd wallpaper.png
newmtl blue-paper
Kd 0.22 0.31 0.45
map_Kd wallpaper.png
newmtl ceiling
Kd 0.72 0.72 0.7
newmtl trim
Kd 0.7 0.69 0.64
newmtl stone
Kd 0.55 0.54 0.5
newmtl carpet
Kd 0.3 0.02 0.025
newmtl soot
Kd 0.025 0.022 0.02
newmtl embers
Kd 0.02 0.02 0.02
Ke 0.9 0.12 0.01
newmtl pilot
Kd 0.2 0.1 0.05
Ke 1.2 0.4 0.05
newmtl remedy
Kd 0.02 0.3 0.08
Ke 0.02 0.5 0.12
newmtl steel
Kd 0.3 0.31 0.34
Pm 1
Pr 0.3
)";

/// Four tiles each way, light and dark by turns.
glm::vec3 marble(glm::vec2 uv) {
    const glm::ivec2 tile(4.0f * uv);
    const glm::vec2 cut = uv + glm::vec2(0.37f * tile.y, 0.61f * tile.x);  // Each is from another part of the block.
    const float cloud = noise(cut, {7, 11}) + 0.4f * noise(cut, {23, 23}) + 0.15f * noise(cut, {70, 70});
    const float vein = 1 - glm::smoothstep(0.0f, 0.09f, std::abs(cloud + std::sin(19 * cut.x + 13 * cut.y) - 0.3f));
    const glm::vec3 stone = (tile.x + tile.y) % 2 == 0 ? glm::mix(hex(0xD4CEC0), hex(0xA39E96), 0.5f * vein)
                                                       : glm::mix(hex(0x23282A), hex(0x596260), 0.45f * vein);
    const glm::vec2 inset = 0.5f - glm::abs(glm::fract(4.0f * uv) - 0.5f);
    return glm::mix(hex(0x504C44), stone * (1 + 0.05f * cloud),
                    glm::smoothstep(0.0f, 0.01f, glm::min(inset.x, inset.y)));
}

/// Rosettes in an ogee lattice. It is grey, for each paper to tint.
glm::vec3 wallpaper(glm::vec2 uv) {
    const glm::vec2 wave = glm::cos(glm::two_pi<float>() * uv);
    const float lattice = 1 - glm::smoothstep(0.05f, 0.1f, std::abs(std::abs(wave.x + 0.92f * wave.y) - 0.14f));
    const glm::vec2 cell = (glm::fract(uv + (wave.x + wave.y > 0 ? 0.5f : 0.0f)) - 0.5f) * glm::vec2(1, -1.3f);
    const float angle = std::atan2(cell.x, cell.y), radius = glm::length(cell);
    const float rim = 0.09f + 0.075f * std::sqrt(std::abs(std::cos(2 * angle))) + 0.012f * std::cos(8 * angle);
    const float rosette = (1 - glm::smoothstep(rim - 0.01f, rim + 0.01f, radius)) *
                          glm::smoothstep(0.006f, 0.018f, std::abs(radius - 0.05f));
    return glm::mix(hex(0xBEC2C4), hex(0xEEE6CC), glm::max(0.6f * lattice, rosette));
}

/// How far a point lies within the frame of a raised panel; it is negative on the frame.
float panelInset(glm::vec2 uv) {
    const glm::vec2 inset = glm::vec2(0.38f, 0.3f) - glm::abs(uv - glm::vec2(0.5f, 0.44f));
    return glm::min(inset.x, 1.4f * inset.y);
}

float panelHeight(glm::vec2 uv) {
    const float inset = panelInset(uv);
    return 0.02f * (glm::smoothstep(0.04f, 0.11f, inset) - glm::smoothstep(-0.01f, 0.025f, inset));
}

glm::vec3 panel(glm::vec2 uv) {
    const float groove = 1 - glm::smoothstep(0.0f, 0.03f, std::abs(panelInset(uv) - 0.03f));
    const glm::vec3 wood = glm::mix(hex(0x5A3524), hex(0x7C4E34), grain({uv.y, uv.x}));
    return wood * (panelInset(uv) > 0 ? 1.05f : 0.88f) * (1 - 0.35f * groove);
}

/// A scatter of black holes in a smudge, for a decal.
sconce::ByteImage paintPellets() {
    constexpr int kSide = 128, kPellets = 14;
    sconce::ByteImage image(kSide, kSide);
    for (int i = 0; i < kSide * kSide; ++i) {
        const glm::vec2 place = glm::vec2(i % kSide, i / kSide) / (kSide - 1.0f) - 0.5f;
        float nearest = 1;
        for (int pellet = 0; pellet < kPellets; ++pellet) {
            const float angle = 2.4f * pellet, radius = 0.38f * chance(pellet);
            nearest = glm::min(nearest, glm::distance(place, radius * glm::vec2(std::cos(angle), std::sin(angle))));
        }
        const float hole = 1 - glm::smoothstep(0.02f, 0.04f, nearest + 0.01f * noise(place, {30, 30}));
        const float smudge = 0.6f * (1 - glm::smoothstep(0.05f, 0.48f, glm::length(place)));
        image.pixels[i] = {12, 10, 8, 255 * glm::max(hole, smudge)};
    }
    return image;
}

}  // namespace

Palette housePalette() {
    Palette palette = homePalette();
    palette.materials += kHouseMaterials;
    palette.textures["marble.png"] = [] { return paint(1024, 1024, marble); };
    palette.textures["wallpaper.png"] = [] { return paint(256, 256, wallpaper); };
    palette.textures["panel.png"] = [] { return paint(256, 256, panel); };
    palette.textures["panel-normal.png"] = [] { return emboss(256, panelHeight); };
    palette.textures["pellets.png"] = paintPellets;
    return palette;
}

}  // namespace corridor
