#pragma once

#include "core/checks.hpp"
#include "scene/validation/validation.hpp"

// What the sources of validation.hpp share.

namespace sconce {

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
