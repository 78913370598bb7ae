// Specular-glossiness as metallic-roughness. glTF defines the second by the first:
//     diffuse = base * (1 - metallic) * (1 - 0.04) / (1 - the largest of specular)
//     specular = mix(0.04, base, metallic)
// so the metalness is the root of a quadratic, and the base colour follows from either line.

#include <cmath>
#include <tuple>

#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "formats/common/limits.hpp"
#include "formats/gltf/gltf_parts.hpp"

namespace sconce {
namespace {

constexpr float kDielectric = 0.04f;

struct MetalRough {
    glm::vec4 color;
    float metallic;
    float roughness;
};

// The alphas are the opacity and the glossiness.
MetalRough metalRoughOf(const glm::vec4& diffuse, const glm::vec4& finish) {
    const glm::vec3 specular(finish), scattered = glm::vec3(diffuse) * (1 - maxComponent(specular)) / (1 - kDielectric);
    const float b = brightness(scattered) + brightness(specular) - 2 * kDielectric;
    const float c = kDielectric - brightness(specular);
    const float metallic =
        c >= 0 ? 0 : std::min((std::sqrt(b * b - 4 * kDielectric * c) - b) / (2 * kDielectric), 1.0f);

    // Each line is trusted where it does not divide by nearly nothing.
    constexpr float kLeast = 1e-4f;
    const glm::vec3 byDiffuse = scattered / std::max(1 - metallic, kLeast);
    const glm::vec3 bySpecular = (specular - kDielectric * (1 - metallic)) / std::max(metallic, kLeast);
    const glm::vec3 color = glm::clamp(glm::mix(byDiffuse, bySpecular, square(metallic)), 0.0f, 1.0f);
    return {{color, diffuse.a}, metallic, 1 - finish.a};
}

glm::vec4 linearTexel(const BytePixel& code) {
    return {linearFromSrgb(code.r), linearFromSrgb(code.g), linearFromSrgb(code.b), code.a / 255.0f};
}

// A factor times a map, if there is one.
struct Factored {
    glm::vec4 factor;
    const ByteImage* image = nullptr;

    glm::ivec2 size() const { return image != nullptr ? glm::ivec2(image->width, image->height) : glm::ivec2(1); }

    // For a texel of an image that covers the same UVs, and is at least as large.
    glm::vec4 at(const glm::ivec2& texel, const glm::ivec2& grid) const {
        if (image == nullptr) return factor;
        const auto read = [&](int x, int y) { return linearTexel(image->at(x, y)); };
        if (grid == size()) return factor * read(texel.x, texel.y);
        const glm::vec2 place = glm::max((glm::vec2(texel) + 0.5f) * glm::vec2(size()) / glm::vec2(grid) - 0.5f, 0.0f);
        const glm::ivec2 low(place), high = glm::min(low + 1, size() - 1);
        const glm::vec2 share = place - glm::vec2(low);
        return factor * glm::mix(glm::mix(read(low.x, low.y), read(high.x, low.y), share.x),
                                 glm::mix(read(low.x, high.y), read(high.x, high.y), share.x), share.y);
    }

    Factored mean() const {
        glm::dvec4 sum(0);
        for (const BytePixel& code : image->pixels) sum += linearTexel(code);
        return {factor * glm::vec4(sum / static_cast<double>(image->pixels.size()))};
    }
};

std::uint8_t codeOfShare(float share) {
    return static_cast<std::uint8_t>(std::lround(share * 255));
}

template <class Encode>
ByteImage convertedImage(const Factored& diffuse, const Factored& finish, Tally& pixels, const Encode& encode) {
    const glm::ivec2 size = glm::max(diffuse.size(), finish.size());
    pixels.add(static_cast<double>(size.x) * size.y);
    ByteImage image(size.x, size.y);
    runBands(size.y, [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            for (int x = 0; x < size.x; ++x)
                image.at(x, y) = encode(metalRoughOf(diffuse.at({x, y}, size), finish.at({x, y}, size)));
        }
    });
    return image;
}

// Returns the index of the colour, which roughness and metalness follow. The opacity's factor is left out of it.
int addConvertedTextures(Scene& scene, const Material& material, Tally& pixels) {
    const Map &first = material.map(MapSlot::Color), &second = material.map(MapSlot::Specular);
    const auto imageOf = [&](const Map& map) { return map ? &scene.textures[map.texture].image : nullptr; };
    const Factored diffuse{{material.color, 1}, imageOf(first)},
        finish{{material.specular, material.gloss}, imageOf(second)};
    // Maps that are placed differently share no texels, so each is converted with the mean of the other.
    const bool apart = first && second && (first.uvSet != second.uvSet || first.transform != second.transform);
    ByteImage color = convertedImage(diffuse, apart ? finish.mean() : finish, pixels, [](const MetalRough& texel) {
        const glm::vec4& base = texel.color;
        return BytePixel(srgbFromLinear(base.r), srgbFromLinear(base.g), srgbFromLinear(base.b), codeOfShare(base.a));
    });
    ByteImage rest = convertedImage(apart ? diffuse.mean() : diffuse, finish, pixels, [](const MetalRough& texel) {
        return BytePixel(255, codeOfShare(texel.roughness), codeOfShare(texel.metallic), 255);
    });
    const int index = addTo(scene.textures, {material.name + " colour", std::move(color)});
    scene.textures.push_back({material.name + " roughness and metalness", std::move(rest)});
    return index;
}

void useConvertedTextures(Material& material, int first) {
    Map color = material.map(MapSlot::Color), finish = material.map(MapSlot::Specular);
    if (!color) color = finish;
    if (!finish) finish = color;
    color.texture = first;
    finish.texture = first + 1;
    material.map(MapSlot::Color) = color;
    (material.map(MapSlot::Roughness) = finish).channel = 1;
    (material.map(MapSlot::Metallic) = finish).channel = 2;
    material.color = glm::vec3(1);
    material.metallic = material.roughness = 1;
}

}  // namespace

void convertSpecularGlossiness(Scene& scene, const std::vector<int>& materials, const std::string& where) {
    Tally pixels(kPixelLimit, where);
    std::vector<std::pair<Material, int>> converted;  // With their first textures, for others that would get the same.
    const auto inputsOf = [](const Material& of) {
        return std::tie(of.color, of.specular, of.gloss, of.map(MapSlot::Color), of.map(MapSlot::Specular));
    };
    for (const int index : materials) {
        Material& material = scene.materials[index];
        // Without any metal, the base colour is in proportion to the diffuse, whose map can stay.
        const bool keepsMap = !material.map(MapSlot::Color) || brightness(material.specular) <= kDielectric;
        if (keepsMap && !material.map(MapSlot::Specular)) {
            const MetalRough factors = metalRoughOf({material.color, 1}, {material.specular, material.gloss});
            material.color = factors.color;
            material.metallic = factors.metallic;
            material.roughness = factors.roughness;
        } else {
            auto same = std::find_if(converted.begin(), converted.end(),
                                     [&](const auto& other) { return inputsOf(other.first) == inputsOf(material); });
            if (same == converted.end())
                same = converted.emplace(same, material, addConvertedTextures(scene, material, pixels));
            useConvertedTextures(material, same->second);
        }
        material.map(MapSlot::Specular) = {};
        material.specular = glm::vec3(0);
        material.gloss = 1;
    }
}

}  // namespace sconce
