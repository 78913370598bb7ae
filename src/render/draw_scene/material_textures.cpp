#include "render/draw_scene/material_textures.hpp"

#include "assets/images/mipmaps.hpp"
#include "render/common/texture_upload.hpp"

namespace sconce::render {

const gpu::Texture& MaterialTextures::get(const Material& material, MapSlot slot) {
    const int index = material.map(slot).texture;
    const Texture& source = scene_.textures[index];
    const bool packed = !source.packed.empty();
    TextureUse use = packed ? TextureUse() : useOf(material, slot);
    use.channels = glm::bvec4(true);  // So that maps in different channels can share the upload.

    gpu::Texture& texture =
        textures_[{index, use.srgb, use.normal, use.alphaIsOpacity, use.maskChannel, use.maskCutoff}];
    if (!texture) {
        const std::string name = "texture \"" + source.name + "\"";
        texture = packed ? uploadFitted(source.packed, name, capabilities_)
                         : uploadFitted(withMips(source.image, use), name, capabilities_);
    }
    return texture;
}

}  // namespace sconce::render
