#pragma once

#include "io/import/json_output.hpp"
#include "io/level/files.hpp"

namespace sconce {

/// A binary glTF file in the making: its JSON, and its one buffer.
class GlbBuilder {
public:
    GlbBuilder();

    /// Appends to a top-level list, such as "meshes", and returns the index there.
    int add(const char* list, Json item);
    /// The same, unless an equal item is there already.
    int addOnce(const char* list, const Json& item);

    /// `target` is the OpenGL buffer that the bytes are for, or 0.
    int addBufferView(ByteSpan bytes, int target = 0);
    int addIndices(const std::vector<std::uint32_t>& indices, std::size_t vertexCount);

    /// `extra` holds more keys for the accessor.
    template <glm::length_t Size>
    int addAttribute(const std::vector<glm::vec<Size, float>>& values, const Json& extra = Json::object()) {
        return addFloats(asBytes(values), Size, extra);
    }

    /// Every node becomes a root of the one scene.
    void save(const std::filesystem::path& path);

private:
    template <class Item>
    static ByteSpan asBytes(const std::vector<Item>& items) {
        return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(Item)};
    }
    int addFloats(ByteSpan bytes, int width, const Json& extra);

    Json json_;
    Bytes buffer_;
};

}  // namespace sconce
