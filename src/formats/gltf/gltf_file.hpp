#pragma once

#include <algorithm>

#include "formats/common/files.hpp"
#include "formats/libraries/tinygltf.hpp"
#include "formats/model/decoders.hpp"
#include "sconce/error.hpp"

namespace sconce {

/// A parsed .gltf or .glb with its buffers, unpacked. tinygltf checks few indices and offsets, so all reads go through
/// here.
class GltfFile {
public:
    /// `folder` holds the files that it names. Without one, it must hold all of its buffers itself.
    GltfFile(const NamedFile& source, std::optional<std::filesystem::path> folder, const WarningSink& warn,
             const Decoders& decoders = {});

    const tinygltf::Model* operator->() const { return &model_; }
    const std::string& name() const { return name_; }
    /// Its JSON, as it was written.
    const std::string& text() const { return text_; }
    const std::optional<std::filesystem::path>& folder() const { return folder_; }
    const Decoders& decoders() const { return decoders_; }

    /// The file and an element of it, as "a.gltf: meshes[2]".
    std::string where(std::string_view list, int index) const;

    /// The element at `index` of one of the file's lists, which is called `list`.
    template <class Item>
    const Item& at(const std::vector<Item>& items, int index, std::string_view list) const {
        if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
            throw Error(where(list, index), "is referred to, but does not exist");
        }
        return items[index];
    }

    ByteSpan bufferView(int index) const;

    /// The bytes of an image that the file embeds. Empty where it names another file.
    ByteSpan embeddedImage(int index) const;

private:
    /// Returns the parser's messages, and whether it succeeded.
    std::pair<std::string, bool> parse(ByteSpan file);
    void checkAmounts() const;
    // In gltf_unpack.cpp.
    void unpackMeshopt();
    void unpackDraco();

    std::string name_;
    std::string text_;
    std::optional<std::filesystem::path> folder_;
    Decoders decoders_;
    tinygltf::Model model_;
};

/// An accessor's elements as `width` floats each, whatever their type, stride or sparseness in the file.
/// The one element that may be narrower is a colour, which gets an alpha of 1.
std::vector<float> readFloats(const GltfFile& file, int accessor, int width);

/// `Value` is a float, or a GLM vector or matrix of floats.
template <class Value>
std::vector<Value> readAccessor(const GltfFile& file, int accessor) {
    constexpr int kFloatBytes = sizeof(float), kWidth = sizeof(Value) / kFloatBytes;
    const std::vector<float> floats = readFloats(file, accessor, kWidth);
    std::vector<Value> values(floats.size() / kWidth);
    std::copy(floats.begin(), floats.end(), reinterpret_cast<float*>(values.data()));
    return values;
}

/// Throws unless every index is below `vertexCount`.
std::vector<std::uint32_t> readIndices(const GltfFile& file, int accessor, std::size_t vertexCount);

}  // namespace sconce
