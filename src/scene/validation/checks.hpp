#pragma once

#include <algorithm>
#include <cmath>

#include "scene/validation/validation.hpp"
#include "sconce/error.hpp"

// What the sources of validation.hpp share.

namespace sconce {

/// Such as `mesh 3 "door"`.
std::string placeOf(const char* kind, int index, const std::string& name = {});

inline void require(bool holds, const std::string& where, const char* otherwise) {
    if (!holds) throw Error(where, otherwise);
}

/// Whether it lies between the two, which NaN does not.
inline bool isWithin(float value, float least, float most = std::numeric_limits<float>::max()) {
    return value >= least && value <= most;
}

inline bool isFinite(float value) {
    return std::isfinite(value);
}

/// For GLM's vectors and matrices.
template <class Floats>
bool isFinite(const Floats& floats) {
    for (int i = 0; i < Floats::length(); ++i) {
        if (!isFinite(floats[i])) return false;
    }
    return true;
}

template <class Values>
bool allFinite(const Values& values) {
    return std::all_of(values.begin(), values.end(), [](const auto& value) { return isFinite(value); });
}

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
