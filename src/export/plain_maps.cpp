#include "export/plain_maps.hpp"

#include <map>
#include <tuple>

#include "bake/compress/unpack.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

namespace sconce::exporting {
namespace {

BytePixel codesOf(const glm::vec4& values) {
    return glm::round(255.0f * glm::clamp(values, 0.0f, 1.0f));
}

ByteImage unpackedImage(const PackedTexture& texture) {
    const HdrImage values = unpackTexture(texture, 0);
    ByteImage image(values.width, values.height);
    std::transform(values.pixels.begin(), values.pixels.end(), image.pixels.begin(), codesOf);
    return image;
}

// Sconce reads only X and Y, and a compressed map keeps no more.
ByteImage wholeNormals(ByteImage image, bool yDown) {
    for (BytePixel& pixel : image.pixels) {
        const glm::vec2 xy = (glm::vec2(pixel) / 127.5f - 1.0f) * glm::vec2(1, yDown ? -1 : 1);
        pixel = codesOf(0.5f + 0.5f * glm::vec4(xy, std::sqrt(std::max(1 - lengthSquared(xy), 0.0f)), 1));
    }
    return image;
}

// Roughness goes in green and metalness in blue.
ByteImage finishImage(const Scene& scene, const Map& roughness, const Map& metallic) {
    const ByteImage white(1, 1, BytePixel(255));
    const ByteImage& rough = roughness ? scene.textures[roughness.texture].image : white;
    const ByteImage& metal = metallic ? scene.textures[metallic.texture].image : white;
    ByteImage finish(std::max(rough.width, metal.width), std::max(rough.height, metal.height));
    for (int y = 0; y < finish.height; ++y) {
        for (int x = 0; x < finish.width; ++x) {
            const auto read = [&](const ByteImage& image, const Map& map) {
                return image.at(x * image.width / finish.width, y * image.height / finish.height)[map.channel];
            };
            finish.at(x, y) = {255, read(rough, roughness), read(metal, metallic), 255};
        }
    }
    return finish;
}

ByteImage greyImageOf(ByteImage image, int channel) {
    for (BytePixel& pixel : image.pixels) pixel = {pixel[channel], pixel[channel], pixel[channel], 255};
    return image;
}

class MapRewriter {
public:
    explicit MapRewriter(Scene& scene) : scene_(scene) {}

    void rewriteNormals(Material& material) {
        Map& map = material.map(MapSlot::Normal);
        if (!map || (!material.normalYDown && scene_.textures[map.texture].packed.empty())) return;
        const auto [entry, added] = normals_.try_emplace({map.texture, material.normalYDown});
        if (added) entry->second = add(map, wholeNormals(scene_.textures[map.texture].image, material.normalYDown));
        map.texture = entry->second;
        material.normalYDown = false;
    }

    void rewriteFinish(Material& material) {
        Map &roughness = material.map(MapSlot::Roughness), &metallic = material.map(MapSlot::Metallic);
        if (material.shading != Shading::Pbr) roughness = metallic = {};
        if (!roughness && !metallic) return;
        if (roughness.texture == metallic.texture && roughness.channel == 1 && metallic.channel == 2) return;

        Map both = roughness ? roughness : metallic;
        const auto [entry, added] =
            finishes_.try_emplace({roughness.texture, roughness.channel, metallic.texture, metallic.channel});
        if (added) entry->second = add(both, finishImage(scene_, roughness, metallic));
        both.texture = entry->second;
        (roughness = both).channel = 1;
        (metallic = both).channel = 2;
    }

    // glTF reads it from red.
    void rewriteTransmission(Material& material) {
        Map& map = material.map(MapSlot::Transmission);
        if (!map || map.channel == 0) return;
        const auto [entry, added] = greys_.try_emplace({map.texture, map.channel});
        if (added) entry->second = add(map, greyImageOf(scene_.textures[map.texture].image, map.channel));
        map.texture = entry->second;
        map.channel = 0;
    }

private:
    int add(const Map& source, ByteImage image) {
        scene_.textures.push_back({.name = scene_.textures[source.texture].name, .image = std::move(image)});
        return static_cast<int>(scene_.textures.size()) - 1;
    }

    Scene& scene_;
    std::map<std::tuple<int, bool>, int> normals_;
    std::map<std::tuple<int, int, int, int>, int> finishes_;
    std::map<std::tuple<int, int>, int> greys_;
};

}  // namespace

void makeMapsPlain(Scene& scene) {
    runJobs(scene.textures.size(), [&](std::size_t i) {
        Texture& texture = scene.textures[i];
        if (texture.image.empty() && !texture.packed.empty()) texture.image = unpackedImage(texture.packed);
    });
    MapRewriter rewriter(scene);
    for (Material& material : scene.materials) {
        rewriter.rewriteNormals(material);
        rewriter.rewriteFinish(material);
        rewriter.rewriteTransmission(material);
        // glTF has no place for these, and the lightmap holds the occlusion already.
        for (const MapSlot slot : {MapSlot::Specular, MapSlot::Gloss, MapSlot::Shininess, MapSlot::Occlusion}) {
            material.map(slot) = {};
        }
    }
}

}  // namespace sconce::exporting
