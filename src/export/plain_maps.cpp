#include "bake/compress/unpack.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "export/still_level.hpp"
#include "formats/gltf/glb_writer.hpp"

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

class MapRewriter {
public:
    explicit MapRewriter(Scene& scene) : scene_(scene) {}

    // Sconce reads only X and Y, and a compressed map keeps no more.
    void rewriteNormals(Material& material) {
        Map& map = material.map(MapSlot::Normal);
        const bool yDown = material.normalYDown;
        if (!map || (!yDown && scene_.textures[map.texture].packed.empty())) return;
        const auto withZ = [yDown](BytePixel pixel, BytePixel /*white*/) {
            const glm::vec2 xy = (glm::vec2(pixel) / 127.5f - 1.0f) * glm::vec2(1, yDown ? -1 : 1);
            return codesOf(0.5f + 0.5f * glm::vec4(xy, std::sqrt(std::max(1 - lengthSquared(xy), 0.0f)), 1));
        };
        map.texture = memoized(normals_, {map.texture, yDown}, [&] { return add(map, {}, withZ); });
        material.normalYDown = false;
    }

    // Roughness goes in green and metalness in blue.
    void rewriteRoughnessAndMetal(Material& material) {
        Map &roughness = material.map(MapSlot::Roughness), &metallic = material.map(MapSlot::Metallic);
        if (material.shading != Shading::Pbr) roughness = metallic = {};
        if (!roughness && !metallic) return;
        if (roughness.texture == metallic.texture && roughness.channel == 1 && metallic.channel == 2) return;

        const auto pack = [&](BytePixel rough, BytePixel metal) {
            return BytePixel(255, rough[roughness.channel], metal[metallic.channel], 255);
        };
        Map both = roughness ? roughness : metallic;
        both.texture = memoized(pairs_, {roughness.texture, roughness.channel, metallic.texture, metallic.channel},
                                [&] { return add(roughness, metallic, pack); });
        (roughness = both).channel = 1;
        (metallic = both).channel = 2;
    }

    // glTF reads it from red.
    void rewriteTransmission(Material& material) {
        Map& map = material.map(MapSlot::Transmission);
        if (!map || map.channel == 0) return;
        const auto grey = [&](BytePixel pixel, BytePixel /*white*/) {
            return BytePixel(glm::ivec3(pixel[map.channel]), 255);
        };
        map.texture = memoized(greys_, {map.texture, map.channel}, [&] { return add(map, {}, grey); });
        map.channel = 0;
    }

private:
    int add(const Map& first, const Map& second, const std::function<BytePixel(BytePixel, BytePixel)>& merge) {
        const std::string& name = scene_.textures[(first ? first : second).texture].name;
        return addTo(scene_.textures, {name, mergedMaps(scene_, first, second, merge)});
    }

    Scene& scene_;
    std::map<std::array<int, 2>, int> normals_, greys_;
    std::map<std::array<int, 4>, int> pairs_;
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
        rewriter.rewriteRoughnessAndMetal(material);
        rewriter.rewriteTransmission(material);
        // glTF has no place for these, and the lightmap holds the occlusion already.
        for (const MapSlot slot : {MapSlot::Specular, MapSlot::Gloss, MapSlot::Shininess, MapSlot::Occlusion}) {
            material.map(slot) = {};
        }
    }
}

}  // namespace sconce::exporting
