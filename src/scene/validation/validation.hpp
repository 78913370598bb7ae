#pragma once

#include "core/checks.hpp"
#include "sconce/scene.hpp"

// A game's own code may build a scene wrongly. These throw `Error` for whatever drawing or baking would trip over.

namespace sconce {

inline constexpr int kSmallestCubemap = 16;
inline constexpr int kLargestCubemap = 512;

inline constexpr int kLargestColorTable = 65;

inline bool isCubemapSize(int side) {
    return side >= kSmallestCubemap && side <= kLargestCubemap && (side & (side - 1)) == 0;
}

void validate(const Scene& scene);

// For a part that is about to take place `index` in a valid scene.
void validate(const Mesh& mesh, int index);
void validate(const Texture& texture, int index);
void validate(const Material& material, int index, const Scene& scene);
void validate(const Light& light, int index);
void validate(const glm::mat4& worldFromObject, int instance);
void validate(const Prefab& prefab, int index, const Scene& scene);
void validate(const Actor& actor, int index, const Scene& scene);
void validate(const Clip::Event& event, const Clip& clip, const std::string& where);
void validate(const Post& post);
void validate(const Shader& shader, const std::string& where);

/// The most particles that a valid emitter can have at once.
double peakCount(const ParticleEmitter& emitter);

/// Throws `Error`, which starts with `where`, unless the emitter is well formed and its particles fit beside `others`.
void validate(const ParticleEmitter& emitter, const std::string& where, std::size_t materialCount, double others = 0);

/// `what` names the list that `index` must lie in.
void validateIndex(int index, std::size_t count, const std::string& where, const char* what);

/// Such as `mesh 3 "door"`.
std::string placeOf(const char* kind, int index, const std::string& name = {});

template <class Item, class Check>
void checkEach(const std::vector<Item>& items, const Check& check) {
    for (int i = 0; i < static_cast<int>(items.size()); ++i) check(items[i], i);
}

template <class Pixel>
void validateImage(const Image<Pixel>& image, const std::string& where) {
    const bool matches = image.width > 0 && image.height > 0 &&
                         image.pixels.size() == static_cast<std::size_t>(image.width) * image.height;
    require(image.empty() || matches, where, "its pixels do not match its size");
}

void validatePacked(const PackedTexture& texture, const std::string& where);

/// The probes, the light plane, the layers and the cubemaps, with their settings.
void validateBakedLight(const Scene& scene);

}  // namespace sconce
