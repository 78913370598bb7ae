#pragma once

#include <algorithm>

#include "formats/gltf/gltf_file.hpp"

namespace sconce {

/// An accessor's elements as `width` floats each, whatever their type, stride or sparseness in the file.
/// The one element that may be narrower is a colour, which gets an alpha of 1.
std::vector<float> readFloats(const GltfFile& file, int accessor, int width);

/// `Value` is a GLM vector or matrix of floats.
template <class Value>
std::vector<Value> readAccessor(const GltfFile& file, int accessor) {
    const std::vector<float> floats = readFloats(file, accessor, sizeof(Value) / sizeof(float));
    std::vector<Value> values(floats.size() * sizeof(float) / sizeof(Value));
    std::copy(floats.begin(), floats.end(), reinterpret_cast<float*>(values.data()));
    return values;
}

/// Throws unless every index is below `vertexCount`.
std::vector<std::uint32_t> readIndices(const GltfFile& file, int accessor, std::size_t vertexCount);

}  // namespace sconce
