#include <algorithm>
#include <cstring>
#include <limits>

#include <fmt/core.h>

#include "formats/common/limits.hpp"
#include "formats/gltf/gltf_file.hpp"

namespace sconce {
namespace {

/// Where a run of elements lies in the file.
struct ElementRun {
    ByteSpan bytes;
    std::size_t offset = 0;
    std::size_t stride = 0;  ///< 0 where they are packed.
    std::size_t count = 0;
    int components = 1;
    int componentType = 0;
    bool normalized = false;
};

template <class Stored, class Number>
std::vector<Number> convertRun(const ElementRun& run, int width, const std::string& where) {
    const std::size_t size = run.components * sizeof(Stored);
    const std::size_t stride = run.stride != 0 ? run.stride : size;
    const std::size_t room = run.bytes.size() - std::min(run.offset, run.bytes.size());
    if (run.count > 0 && (room < size || run.count - 1 > (room - size) / stride)) {
        throw Error(where, "runs past the end of its buffer view");
    }
    constexpr bool kScalable = std::is_integral_v<Stored> && std::is_floating_point_v<Number>;
    std::vector<Number> numbers(run.count * width, 1);
    for (std::size_t element = 0; element < run.count; ++element) {
        for (int component = 0; component < run.components; ++component) {
            Stored stored;
            std::memcpy(&stored, &run.bytes[run.offset + element * stride + component * sizeof stored], sizeof stored);
            auto number = static_cast<Number>(+stored);
            if constexpr (kScalable) {
                if (run.normalized) number = std::max(number / Number(std::numeric_limits<Stored>::max()), -1.0f);
            }
            numbers[element * width + component] = number;
        }
    }
    return numbers;
}

template <class Number>
std::vector<Number> readRun(const ElementRun& run, int width, const std::string& where) {
    const auto from = [&](auto stored) { return convertRun<decltype(stored), Number>(run, width, where); };
    if (run.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE) return from(std::uint8_t());
    if (run.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return from(std::uint16_t());
    if (run.componentType == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return from(std::uint32_t());
    if constexpr (std::is_floating_point_v<Number>) {
        if (run.componentType == TINYGLTF_COMPONENT_TYPE_BYTE) return from(std::int8_t());
        if (run.componentType == TINYGLTF_COMPONENT_TYPE_SHORT) return from(std::int16_t());
        if (run.componentType == TINYGLTF_COMPONENT_TYPE_FLOAT) return from(float());
    }
    throw Error(where, fmt::format("the component type {} does not suit its use", run.componentType));
}

template <class Number>
std::vector<Number> readElements(const GltfFile& file, int index, int width) {
    const tinygltf::Accessor& accessor = file.at(file->accessors, index, "accessors");
    const std::string where = file.where("accessors", index);
    ElementRun run{.offset = accessor.byteOffset,
                   .count = accessor.count,
                   .components = tinygltf::GetNumComponentsInType(accessor.type),
                   .componentType = accessor.componentType,
                   .normalized = accessor.normalized};
    if (run.components != width && !(run.components == 3 && width == 4)) {
        throw Error(where, fmt::format("has {} components where {} are needed", run.components, width));
    }

    std::vector<Number> numbers;
    if (accessor.bufferView != -1) {
        run.bytes = file.bufferView(accessor.bufferView);
        run.stride = file->bufferViews[accessor.bufferView].byteStride;
        numbers = readRun<Number>(run, width, where);
    } else {
        checkLimit(kImplicitElementLimit, run.count, where);
        numbers.resize(run.count * width);
    }
    if (!accessor.sparse.isSparse) return numbers;

    const auto& sparse = accessor.sparse;
    run.bytes = file.bufferView(sparse.values.bufferView);
    run.offset = sparse.values.byteOffset;
    run.stride = 0;
    run.count = sparse.count;
    const std::vector<Number> values = readRun<Number>(run, width, where);
    const ElementRun placeRun{.bytes = file.bufferView(sparse.indices.bufferView),
                              .offset = static_cast<std::size_t>(sparse.indices.byteOffset),
                              .count = run.count,
                              .componentType = sparse.indices.componentType};
    const std::vector<std::uint32_t> places = readRun<std::uint32_t>(placeRun, 1, where);
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] >= accessor.count) throw Error(where, "a sparse index is past its last element");
        std::copy_n(&values[i * width], width, &numbers[std::size_t{places[i]} * width]);
    }
    return numbers;
}

}  // namespace

std::vector<float> readFloats(const GltfFile& file, int accessor, int width) {
    return readElements<float>(file, accessor, width);
}

std::vector<std::uint32_t> readIndices(const GltfFile& file, int accessor, std::size_t vertexCount) {
    std::vector<std::uint32_t> indices = readElements<std::uint32_t>(file, accessor, 1);
    for (const std::uint32_t index : indices) {
        if (index < vertexCount) continue;
        throw Error(file.where("accessors", accessor),
                    fmt::format("holds the index {}, but its mesh has {} vertices", index, vertexCount));
    }
    return indices;
}

}  // namespace sconce
