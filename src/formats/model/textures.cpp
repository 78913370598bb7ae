#include "formats/model/textures.hpp"

#include <algorithm>

#include "core/containers.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/limits.hpp"
#include "formats/images/image_codec.hpp"

namespace sconce {
namespace {

constexpr int kAlphaChannel = 3;

// These factors are usually 1 only so that their map decides. Without it, all would glow, or be metal or glass.
void removeMap(Material& material, MapSlot slot) {
    material.map(slot) = {};
    if (slot == MapSlot::Emission) material.emission = glm::vec3(0);
    if (slot == MapSlot::Metallic) material.metallic = 0;
    if (slot == MapSlot::Transmission) material.transmission = 0;
}

// Cut-outs such as leaves are masked.
AlphaMode inferAlphaMode(const Material& material, const std::vector<Texture>& textures) {
    if (material.opacity < 1) return AlphaMode::Blend;
    const Map& map = material.map(MapSlot::Opacity);
    if (!map) return AlphaMode::Opaque;
    // A cut-out is part clear only along its outline.
    constexpr int kMargin = 24;
    const std::vector<BytePixel>& pixels = textures[map.texture].image.pixels;
    const std::size_t partClear = std::count_if(pixels.begin(), pixels.end(), [&](BytePixel pixel) {
        return pixel[map.channel] > kMargin && pixel[map.channel] < 255 - kMargin;
    });
    return partClear * 4 < pixels.size() ? AlphaMode::Mask : AlphaMode::Blend;
}

}  // namespace

int TextureLoader::add(Texture texture, std::string where, std::filesystem::path path) {
    sources_.push_back({addTo(scene_.textures, std::move(texture)), std::move(where), std::move(path)});
    return sources_.back().texture;
}

int TextureLoader::addFile(const std::filesystem::path& folder, const std::string& name, const std::string& where) {
    const std::optional<std::filesystem::path> found = findMovedFile(folder, name);
    const std::filesystem::path path = found.value_or(folder / pathFromUtf8(name)).lexically_normal();
    return memoized(texturesByPath_, path, [&] {
        if (found) return add({.name = utf8Of(path.filename())}, utf8Of(*found), *found);
        warn_(where + ": the texture " + inQuotes(name) + " is missing, and is left out" + faultInFileName(name));
        return addTo(scene_.textures, {});
    });
}

double TextureLoader::pixelCountOf(ByteSpan file) const {
    return isWebp(file) && webp_.pixelCount != nullptr ? webp_.pixelCount(file) : pixelsToDecode(file);
}

void TextureLoader::decode(Texture& texture, const std::string& where) const {
    if (!isWebp(texture.file)) return decodeTexture(texture, where);
    if (webp_.decode == nullptr) throw Error(where, std::string("is a WebP image") + kNotForLoadLevel);
    decodeTexture(texture, where, webp_.decode);
}

void TextureLoader::decodeAll(const std::string& where) {
    std::vector<std::string> failures(sources_.size());
    const auto forEachUnfailed = [&](const std::function<void(const Source&, Texture&)>& step) {
        runJobs(sources_.size(), [&](std::size_t i) {
            try {
                if (failures[i].empty()) step(sources_[i], scene_.textures[sources_[i].texture]);
            } catch (const Error& error) {
                failures[i] = error.what();
            }
        });
    };
    forEachUnfailed([](const Source& source, Texture& texture) {
        if (!source.path.empty()) texture.file = readFile(source.path);
    });
    Tally pixels(kPixelLimit, where);
    for (const Source& source : sources_) pixels.add(pixelCountOf(scene_.textures[source.texture].file));
    forEachUnfailed([this](const Source& source, Texture& texture) {
        decode(texture, source.where);
        if (gltfMimeType(texture.file) == nullptr) texture.file = Bytes();
    });
    for (const std::string& failure : failures) {
        if (!failure.empty()) warn_(failure + "; the texture is left out");
    }
    for (Material& material : scene_.materials) {
        for (int slot = 0; slot < kMapSlotCount; ++slot) {
            const Map& map = material.maps[slot];
            if (map && scene_.textures[map.texture].image.empty()) removeMap(material, static_cast<MapSlot>(slot));
        }
        for (Shader::Sampler& sampler : material.shader.textures) {
            if (sampler.map && scene_.textures[sampler.map.texture].image.empty()) sampler.map = {};
        }
    }
}

void settleOpacity(Material& material, const std::vector<Texture>& textures, bool channelGiven, bool modeGiven) {
    Map& map = material.map(MapSlot::Opacity);
    if (map && !channelGiven) {
        const std::vector<BytePixel>& pixels = textures[map.texture].image.pixels;
        if (std::any_of(pixels.begin(), pixels.end(), [](BytePixel pixel) { return pixel.a < 255; }))
            map.channel = kAlphaChannel;
    }
    if (!modeGiven) material.alphaMode = inferAlphaMode(material, textures);
    // A map that repeats the colour map's alpha would count twice.
    if (map.texture == material.map(MapSlot::Color).texture && map.channel == kAlphaChannel) map = {};
}

}  // namespace sconce
