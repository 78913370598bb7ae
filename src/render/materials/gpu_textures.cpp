#include "render/materials/gpu_textures.hpp"

#include <algorithm>
#include <cassert>

#include "assets/images/mipmaps.hpp"
#include "assets/images/pixel_source.hpp"
#include "render/common/texture_upload.hpp"
#include "scene/reflections.hpp"

namespace sconce::render {
namespace {

bool haveSameMips(const TextureUse& a, const TextureUse& b) {
    // A mask's mips keep its coverage at one cutoff. They serve those near it too, or a dissolve would upload them
    // again in every frame.
    constexpr float kNearCutoff = 0.1f;
    return a.srgb == b.srgb && a.normal == b.normal && a.alphaIsOpacity == b.alphaIsOpacity &&
           a.maskChannel == b.maskChannel &&
           std::abs(std::min(a.maskCutoff, 1.0f) - std::min(b.maskCutoff, 1.0f)) < kNearCutoff;
}

}  // namespace

const Texture& GpuTextures::withPixels(int texture) {
    const Texture& own = context_.world.scene.textures[texture];
    if (!own.source && !own.packed.source) return own;
    const auto known = taken_.find(texture);
    return known != taken_.end() ? known->second : taken_[texture] = context_.world.takeTexture(texture);
}

void GpuTextures::release(int texture) {
    const Texture& own = context_.world.scene.textures[texture];
    const bool inMemory = own.packed.empty() ? !own.image.empty() : !isReleased(own.packed);
    if (entries_.try_emplace(texture).second && inMemory) withPixels(texture);
}

const gpu::Texture& GpuTextures::get(const Material& material, MapSlot slot) {
    const Map& map = material.map(slot);
    if (slot == MapSlot::Roughness || slot == MapSlot::Metallic) thumbnail(map);  // While the pixels are at hand.
    return get(map.texture, useOf(material, slot));
}

const gpu::Texture& GpuTextures::get(int texture, TextureUse use) {
    assert(texture >= 0 && hasPixels(context_.world.scene.textures[texture]));
    const bool packed = !context_.world.scene.textures[texture].packed.empty();
    use.channels = glm::bvec4(true);  // So that maps in different channels can share the upload.
    Entry& entry = entries_[texture];
    if (entry.drawn) return entry.drawn->color();
    for (const Upload& earlier : entry.uploads) {
        if (packed || haveSameMips(earlier.use, use)) return earlier.texture;
    }
    entry.uploads.push_back({use, upload(texture, use)});
    return entry.uploads.back().texture;
}

const gpu::Target& GpuTextures::targetFor(int texture, const glm::ivec2& size) {
    return gpu::fitTarget(entries_[texture].drawn, {.size = size, .hasDepth = false});
}

gpu::Texture GpuTextures::upload(int texture, const TextureUse& use) {
    const Texture& source = withPixels(texture);
    const std::string name = "texture \"" + source.name + "\"";
    const gpu::Capabilities& gpu = context_.device.capabilities();
    return source.packed.empty() ? uploadFitted(withMips(source.image, use), name, gpu)
                                 : uploadFitted(source.packed, name, gpu);
}

void GpuTextures::follow(int texture) {
    const auto entry = entries_.find(texture);
    if (entry == entries_.end()) return;
    taken_.erase(texture);
    if (!hasPixels(context_.world.scene.textures[texture])) return void(entries_.erase(entry));
    entry->second.thumbnail.reset();
    entry->second.drawn.reset();
    for (Upload& earlier : entry->second.uploads) earlier.texture = upload(texture, earlier.use);
}

const ByteImage& GpuTextures::thumbnail(const Map& map) {
    std::optional<ByteImage>& kept = entries_[map.texture].thumbnail;
    return kept ? *kept : kept.emplace(map ? thumbnailOf(withPixels(map.texture)) : ByteImage());
}

}  // namespace sconce::render
