#include "formats/interchange/assembly/plain_maps.hpp"

#include "core/containers.hpp"
#include "core/math.hpp"
#include "formats/gltf/glb_writer.hpp"

namespace sconce {

// Sconce reads only X and Y, and a compressed map keeps no more.
void MapRewriter::rewriteNormals(Material& material) {
    Map& map = material.map(MapSlot::Normal);
    const bool yDown = material.normalYDown;
    if (!map || (!yDown && scene_.textures[map.texture].packed.empty())) return;
    const auto withZ = [yDown](BytePixel pixel, BytePixel /*white*/) {
        const glm::vec2 xy = (glm::vec2(pixel) / 127.5f - 1.0f) * glm::vec2(1, yDown ? -1 : 1);
        return BytePixel(128.0f + 127.5f * glm::vec4(xy, std::sqrt(std::max(1 - lengthSquared(xy), 0.0f)), 1));
    };
    map.texture = memoized(normals_, {map.texture, yDown}, [&] { return add(map, {}, withZ); });
    material.normalYDown = false;
}

// Roughness goes in green and metalness in blue.
void MapRewriter::rewriteRoughnessAndMetal(Material& material) {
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

// glTF reads these from red.
void MapRewriter::rewriteGrey(Map& map) {
    if (!map || map.channel == 0) return;
    const auto grey = [&](BytePixel pixel, BytePixel /*white*/) {
        return BytePixel(glm::ivec3(pixel[map.channel]), 255);
    };
    map.texture = memoized(greys_, {map.texture, map.channel}, [&] { return add(map, {}, grey); });
    map.channel = 0;
}

int MapRewriter::add(const Map& first, const Map& second, const std::function<BytePixel(BytePixel, BytePixel)>& merge) {
    const std::string& name = scene_.textures[(first ? first : second).texture].name;
    return addTo(scene_.textures, {name, mergedMaps(scene_, first, second, merge)});
}

void MapRewriter::rewrite(Material& material) {
    rewriteNormals(material);
    rewriteRoughnessAndMetal(material);
    for (const MapSlot slot : {MapSlot::Transmission, MapSlot::Occlusion}) rewriteGrey(material.map(slot));
    for (const MapSlot slot : {MapSlot::Specular, MapSlot::Gloss, MapSlot::Shininess}) material.map(slot) = {};
}

}  // namespace sconce
