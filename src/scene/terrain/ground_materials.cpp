#include "scene/terrain/ground_materials.hpp"

#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/random.hpp"

namespace sconce {
namespace {

constexpr int kPatternSide = 512;

/// One repeat of a ground. Its tints are around a half, and the material's colour multiplies them.
struct Pattern {
    Image<glm::vec3> tint{kPatternSide, kPatternSide};
    Image<float> relief{kPatternSide, kPatternSide};  ///< In pixels.
};

Image<float> patternNoise(const Octaves& octaves, std::uint32_t seed) {
    return fractalNoise(kPatternSide, octaves, seed);
}

Pattern sandPattern() {
    constexpr float kRipples = 14;
    const Image<float> drift = patternNoise({2, 16, 0.4f}, 1), patches = patternNoise({4, 64, 0.7f}, 2);
    Pattern sand;
    for (std::uint32_t i = 0; i < drift.pixels.size(); ++i) {
        const float across = static_cast<float>(i) / square(kPatternSide);
        const float ripple = std::sin(2 * kPi * kRipples * across + 2.6f * drift.pixels[i]);
        const float grain = unitFloat(hash(i)) - 0.5f;
        sand.relief.pixels[i] = ripple * std::max(0.7f + 0.3f * patches.pixels[i], 0.0f) + 0.4f * grain;
        sand.tint.pixels[i] = glm::vec3(0.8f + 0.025f * (ripple + patches.pixels[i]) + 0.2f * grain);
    }
    return sand;
}

// Blades are drawn over dark soil, and brighten towards their tips.
Pattern grassPattern() {
    constexpr int kBlades = 36000;
    const Image<float> tufts = patternNoise({8, 32, 0.8f}, 3), dryness = patternNoise({4, 16, 0.7f}, 4);
    Pattern grass{.tint{kPatternSide, kPatternSide, {0.24f, 0.15f, 0.2f}}};
    for (std::uint32_t blade = 0; blade < kBlades; ++blade) {
        const auto random = [&](int which) { return unitFloat(hash(blade, which)); };
        const glm::vec2 root = glm::vec2(random(0), random(1)) * float{kPatternSide};
        const float tuft = tufts.at(static_cast<int>(root.x), static_cast<int>(root.y));
        const float dry = 0.3f * dryness.at(static_cast<int>(root.x), static_cast<int>(root.y)) + 1.5f * random(2);
        const glm::vec3 tint =
            glm::mix(glm::vec3(0.5f, 0.62f, 0.5f), glm::vec3(1, 0.76f, 0.9f), glm::smoothstep(0.5f, 1.7f, dry));
        const float angle = 2 * kPi * random(3), length = 7 + 12 * random(4);
        for (int step = 0; step < static_cast<int>(length); ++step) {
            const float along = static_cast<float>(step) / length;
            const float bent = angle + along * (random(5) - 0.5f);
            const glm::vec2 place = root + along * length * glm::vec2(std::cos(bent), std::sin(bent));
            const glm::ivec2 pixel = glm::ivec2(place + float{kPatternSide}) % kPatternSide;
            grass.tint.at(pixel.x, pixel.y) = tint * (0.55f + 0.5f * along + 0.3f * random(6) + 0.09f * tuft);
            grass.relief.at(pixel.x, pixel.y) = 0.9f * along;
        }
    }
    for (std::size_t i = 0; i < tufts.pixels.size(); ++i) grass.relief.pixels[i] += 1.3f * tufts.pixels[i];
    return grass;
}

// Ledges follow the contours of one noise, which a tilt turns into strata.
Pattern rockPattern() {
    constexpr float kStrata = 7;
    const Image<float> folds = patternNoise({2, 64, 0.48f}, 5), crags = patternNoise({4, 256, 0.56f, true}, 6);
    const Image<float> stains = patternNoise({4, 256, 0.8f}, 7);
    Pattern rock;
    for (std::uint32_t i = 0; i < folds.pixels.size(); ++i) {
        const float depth = glm::fract(kStrata * static_cast<float>(i) / square(kPatternSide) + 0.6f * folds.pixels[i]);
        const float ledge = std::min(depth / 0.85f, (1 - depth) / 0.15f);
        const float crevice = glm::smoothstep(0.25f, 0.0f, ledge) * glm::smoothstep(-1.0f, 1.0f, stains.pixels[i]);
        rock.relief.pixels[i] = 6 * ledge + 4.5f * crags.pixels[i];
        const glm::vec3 stain = glm::vec3(0.075f, 0.062f, 0.045f) * stains.pixels[i];
        rock.tint.pixels[i] = (0.5f + stain + 0.06f * crags.pixels[i]) * (1 - 0.5f * crevice);
    }
    return rock;
}

Pattern snowPattern() {
    Pattern snow{.relief = patternNoise({4, 128, 0.5f, true}, 8)};
    for (std::size_t i = 0; i < snow.relief.pixels.size(); ++i) {
        snow.tint.pixels[i] = glm::vec3(0.9f + 0.02f * snow.relief.pixels[i]);
        snow.relief.pixels[i] *= 1.8f;
    }
    return snow;
}

void addPatternMaps(Scene& scene, const Pattern& pattern, Material& material) {
    ByteImage colors(kPatternSide, kPatternSide), normals(kPatternSide, kPatternSide);
    for (int y = 0; y < kPatternSide; ++y) {
        for (int x = 0; x < kPatternSide; ++x) {
            const glm::vec3 tint = pattern.tint.at(x, y);
            const glm::vec2 rise = tiledGradient(pattern.relief, x, y);
            colors.at(x, y) = {srgbFromLinear(tint.r), srgbFromLinear(tint.g), srgbFromLinear(tint.b), 255};
            normals.at(x, y) = {glm::normalize(glm::vec3(-rise.x, rise.y, 1)) * 127.5f + 128.0f, 255};
        }
    }
    material.map(MapSlot::Color).texture = addTo(scene.textures, {material.name + " colour", std::move(colors)});
    material.map(MapSlot::Normal).texture = addTo(scene.textures, {material.name + " normals", std::move(normals)});
}

}  // namespace

TerrainLayer addGround(Scene& scene, Ground ground) {
    struct Recipe {
        const char* name;
        Pattern (*pattern)();
        glm::vec3 color;
        float roughness;
        float tileSize;
    };
    const std::array<Recipe, 4> recipes{{{"sand", sandPattern, {0.5f, 0.42f, 0.27f}, 0.8f, 3},
                                         {"grass", grassPattern, {0.13f, 0.22f, 0.045f}, 0.9f, 3},
                                         {"rock", rockPattern, {0.35f, 0.32f, 0.28f}, 0.7f, 12},
                                         {"snow", snowPattern, {0.82f, 0.84f, 0.88f}, 0.5f, 6}}};
    const Recipe& recipe = recipes[static_cast<int>(ground)];
    Material material{.name = recipe.name, .color = recipe.color, .roughness = recipe.roughness};
    addPatternMaps(scene, recipe.pattern(), material);
    return {.material = addTo(scene.materials, std::move(material)), .tileSize = recipe.tileSize};
}

}  // namespace sconce
