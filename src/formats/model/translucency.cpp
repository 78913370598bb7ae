#include "formats/model/translucency.hpp"

#include <glm/common.hpp>

#include "scene/reflections.hpp"

namespace sconce {

void frostRoughGlass(Material& material, const std::vector<Texture>& textures) {
    constexpr float kFrostedRoughness = 0.5f;  // The script that reads Blender's files has the same.
    if (material.shading != Shading::Pbr || material.roughness < kFrostedRoughness || material.map(MapSlot::Roughness))
        return;
    const float frosted = material.transmission * meanOfMap(material, MapSlot::Transmission, textures).x *
                          (1 - material.metallic * meanOfMap(material, MapSlot::Metallic, textures).x);
    if (frosted == 0) return;
    // As in glTF, transmission takes its share first.
    if (frosted > material.translucency * (1 - frosted)) material.translucentColor.reset();
    material.translucency = glm::mix(material.translucency, 1.0f, frosted);
    material.transmission = 0;
    material.map(MapSlot::Transmission) = {};
    material.doubleSided = true;
}

void applyTranslucencyMaps(Material& material, const Map& share, const Map& color,
                           const std::vector<Texture>& textures) {
    Material holder;
    holder.map(MapSlot::Transmission) = share;
    holder.map(MapSlot::Color) = color;
    material.translucency *= meanOfMap(holder, MapSlot::Transmission, textures).x;
    if (material.translucentColor) *material.translucentColor *= meanOfMap(holder, MapSlot::Color, textures);
}

}  // namespace sconce
