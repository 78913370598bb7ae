#pragma once

#include <list>
#include <map>

#include "assets/images/texture_use.hpp"
#include "render/common/context.hpp"

namespace sconce::render {

/// What shaders call each `MapSlot`.
struct SlotNames {
    const char* macro;
    const char* sampler;
};

inline constexpr std::array<SlotNames, kMapSlotCount> kSlotNames{{{"COLOR_MAP", "uColorMap"},
                                                                  {"EMISSION_MAP", "uEmissionMap"},
                                                                  {"SPECULAR_MAP", "uSpecularMap"},
                                                                  {"NORMAL_MAP", "uNormalMap"},
                                                                  {"GLOSS_MAP", "uGlossMap"},
                                                                  {"SHININESS_MAP", "uShininessMap"},
                                                                  {"ROUGHNESS_MAP", "uRoughnessMap"},
                                                                  {"METALLIC_MAP", "uMetallicMap"},
                                                                  {"OCCLUSION_MAP", "uOcclusionMap"},
                                                                  {"OPACITY_MAP", "uOpacityMap"},
                                                                  {"TRANSMISSION_MAP", "uTransmissionMap"}}};

/// A world's textures on the GPU. An image is there once for each way in which its mips must be made.
/// The world lets go of its own pixels as they are taken, so this remembers all that a material may ask of them later.
class GpuTextures {
public:
    explicit GpuTextures(const Context& context) : context_(context) {}

    /// Uploads the texture the first time that it is asked for, which must not be between a draw's bindings.
    /// The map must have pixels. The reference lasts until the texture is freed.
    const gpu::Texture& get(const Material& material, MapSlot slot);
    const gpu::Texture& get(int texture, TextureUse use);
    /// A target whose picture `get` gives in place of the texture, until the world changes that.
    const gpu::Target& targetFor(int texture, const glm::ivec2& size);
    bool isDrawn(int texture) const { return entries_.contains(texture) && entries_.at(texture).drawn; }
    /// `thumbnailOf` the map's texture. It is empty if there is none.
    const ByteImage& thumbnail(const Map& map);

    /// Has the world let go of a texture's pixels, even if nothing uploads them.
    void release(int texture);
    /// Frees the texture if the world has, and otherwise uploads its new pixels in the place of the old.
    void follow(int texture);
    /// Until now the pixels were kept, so that no file is read twice for a texture that has two uses.
    void endFrame() { taken_.clear(); }

private:
    struct Upload {
        TextureUse use;
        gpu::Texture texture;
    };
    struct Entry {
        std::list<Upload> uploads;
        std::optional<ByteImage> thumbnail;
        std::optional<gpu::Target> drawn;
    };

    const Texture& withPixels(int texture);
    gpu::Texture upload(int texture, const TextureUse& use);

    const Context& context_;
    std::map<int, Entry> entries_;
    std::map<int, Texture> taken_;
};

}  // namespace sconce::render
