#include "render/material_textures.hpp"

#include "scene/mipmaps.hpp"
#include "sconce/error.hpp"

namespace sconce::render {
namespace {

bool takes(const gpu::Capabilities& capabilities, const PackedTexture& texture) {
    const PixelFormat format = texture.format;
    if (format == PixelFormat::Bc1 || format == PixelFormat::Bc3) {
        return texture.srgb ? capabilities.s3tcSrgb : capabilities.s3tc;
    }
    if (format == PixelFormat::Bc4 || format == PixelFormat::Bc5) return capabilities.rgtc;
    return format != PixelFormat::Astc6x6 || capabilities.astc;
}

}  // namespace

gpu::Texture uploadPacked(const PackedTexture& packed, const std::string& name, const gpu::Capabilities& capabilities) {
    if (!takes(capabilities, packed)) {
        throw Error(name, "this GPU lacks its compressed format; pass queryTextureSupport() to the loader");
    }
    try {
        return gpu::Texture(packed);
    } catch (const Error& error) {
        throw Error(name, error.what());
    }
}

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
        texture = packed ? uploadPacked(source.packed, name, capabilities_)
                         : uploadPacked(withMips(source.image, use), name, capabilities_);
    }
    return texture;
}

}  // namespace sconce::render
