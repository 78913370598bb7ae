#include "formats/model/textures.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "formats/files/limits.hpp"
#include "formats/files/names.hpp"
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

}  // namespace

int TextureLoader::add(Texture texture, std::string where, std::filesystem::path path) {
    sources_.push_back({static_cast<int>(scene_.textures.size()), std::move(where), std::move(path)});
    scene_.textures.push_back(std::move(texture));
    return sources_.back().texture;
}

int TextureLoader::addFile(const std::filesystem::path& folder, const std::string& name, const std::string& where) {
    const std::optional<std::filesystem::path> found = findMovedFile(folder, name);
    const std::filesystem::path path = found.value_or(folder / pathFromUtf8(name)).lexically_normal();
    const auto [entry, added] = texturesByPath_.try_emplace(path, static_cast<int>(scene_.textures.size()));
    if (added && found) add({.name = utf8Of(path.filename())}, utf8Of(*found), *found);
    if (added && !found) {
        warn_(where + ": the texture " + inQuotes(name) + " is missing, and is left out" + faultInFileName(name));
        scene_.textures.emplace_back();
    }
    return entry->second;
}

int TextureLoader::addEmbedded(std::string name, Bytes file, std::string where) {
    return add({.name = std::move(name), .file = std::move(file)}, std::move(where), {});
}

void TextureLoader::decodeAll(const std::string& where) {
    std::vector<std::string> failures(sources_.size());
    const auto forEachSound = [&](const std::function<void(const Source&, Texture&)>& step) {
        runJobs(sources_.size(), [&](std::size_t i) {
            try {
                if (failures[i].empty()) step(sources_[i], scene_.textures[sources_[i].texture]);
            } catch (const Error& error) {
                failures[i] = error.what();
            }
        });
    };
    forEachSound([](const Source& source, Texture& texture) {
        if (!source.path.empty()) texture.file = readFile(source.path);
    });
    Tally pixels(kPixelLimit, where);
    for (const Source& source : sources_) pixels.add(pixelsToDecode(scene_.textures[source.texture].file));
    forEachSound([](const Source& source, Texture& texture) {
        decodeTexture(texture, source.where);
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
    }
}

void preferAlphaChannel(Map& map, const std::vector<Texture>& textures) {
    if (!map) return;
    const std::vector<BytePixel>& pixels = textures[map.texture].image.pixels;
    if (std::any_of(pixels.begin(), pixels.end(), [](BytePixel pixel) { return pixel.a < 255; })) {
        map.channel = kAlphaChannel;
    }
}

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

void dropRepeatedAlpha(Material& material) {
    Map& opacity = material.map(MapSlot::Opacity);
    if (opacity.texture == material.map(MapSlot::Color).texture && opacity.channel == kAlphaChannel) opacity = {};
}

}  // namespace sconce
