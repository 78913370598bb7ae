#include "assets/images/texture_use.hpp"

namespace sconce {
namespace {

TextureUse merged(const TextureUse& first, const TextureUse& second) {
    if (!first.used()) return second;
    if (!second.used()) return first;
    const TextureUse& mask = first.maskChannel >= 0 ? first : second;
    return {.channels = first.channels || second.channels,
            .srgb = first.srgb || second.srgb,
            .normal = first.normal || second.normal,
            .nearest = first.nearest || second.nearest,
            .alphaIsOpacity = first.alphaIsOpacity && second.alphaIsOpacity,
            .maskChannel = mask.maskChannel,
            .maskCutoff = mask.maskCutoff};
}

}  // namespace

TextureUse useOf(const Material& material, MapSlot slot) {
    const Map& map = material.map(slot);
    TextureUse use{.srgb = holdsSrgb(slot), .normal = slot == MapSlot::Normal, .nearest = map.nearest};
    if (use.srgb || use.normal) {
        use.channels = {true, true, use.srgb, false};
    } else {
        use.channels[map.channel] = true;
    }
    if ((slot != MapSlot::Color && slot != MapSlot::Opacity) || material.alphaMode == AlphaMode::Opaque) return use;

    const int opacityChannel = slot == MapSlot::Color ? 3 : map.channel;
    use.channels[opacityChannel] = true;
    use.alphaIsOpacity = opacityChannel == 3;
    if (material.alphaMode == AlphaMode::Mask && material.opacity > 0) {
        use.maskChannel = opacityChannel;
        use.maskCutoff = material.alphaCutoff / material.opacity;
    }
    return use;
}

TextureUse useOf(const Shader::Sampler& sampler) {
    return {.channels = glm::bvec4(true), .srgb = sampler.srgb, .nearest = sampler.map.nearest};
}

std::vector<TextureUse> textureUses(std::span<const Material> materials, std::size_t textureCount) {
    std::vector<TextureUse> uses(textureCount);
    for (const Material& material : materials) {
        for (int slot = 0; slot < kMapSlotCount; ++slot) {
            const Map& map = material.maps[slot];
            if (map) uses[map.texture] = merged(uses[map.texture], useOf(material, static_cast<MapSlot>(slot)));
        }
        for (const Shader::Sampler& sampler : material.shader.textures) {
            if (sampler.map) uses[sampler.map.texture] = merged(uses[sampler.map.texture], useOf(sampler));
        }
    }
    return uses;
}

}  // namespace sconce
