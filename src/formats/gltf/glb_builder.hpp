#pragma once

#include "formats/files/files.hpp"
#include "formats/json/json_output.hpp"

namespace sconce {

/// A binary glTF file in the making: its JSON, and its one buffer.
class GlbBuilder {
public:
    GlbBuilder();

    /// Appends to a top-level list, such as "meshes", and returns the index there.
    int add(const char* list, Json item);
    /// The same, unless an equal item is there already.
    int addOnce(const char* list, const Json& item);
    int count(const char* list) const { return json_.contains(list) ? static_cast<int>(json_[list].size()) : 0; }
    /// For amending what has been added.
    Json& json() { return json_; }

    /// `target` is the OpenGL buffer that the bytes are for, or 0.
    int addBufferView(ByteSpan bytes, int target = 0);
    int addIndices(const std::vector<std::uint32_t>& indices, std::size_t vertexCount);

    /// Adds an accessor for a vertex attribute. `extra` holds more keys for it.
    template <glm::length_t Size, class Number>
    int addAttribute(const std::vector<glm::vec<Size, Number>>& values, const Json& extra = Json::object()) {
        static_assert(std::is_same_v<Number, float> || std::is_same_v<Number, std::uint16_t>);
        return addAccessor(addBufferView(asBytes(values), kArrayBuffer), values.size(), Size,
                           std::is_same_v<Number, float> ? kFloat : kUnsignedShort, extra);
    }

    /// The same for floats, or vectors or matrices of them, that are not a vertex's.
    template <class Floats>
    int addData(const std::vector<Floats>& values, const Json& extra = Json::object()) {
        constexpr std::size_t kBytes = sizeof(Floats);
        return addAccessor(addBufferView(asBytes(values)), values.size(), kBytes / sizeof(float), kFloat, extra);
    }

    /// Every node without a parent becomes a root of the one scene. Parents must come before their children.
    void save(const std::filesystem::path& path);

private:
    // glTF uses OpenGL's numbers.
    static constexpr int kArrayBuffer = 34962;
    static constexpr int kElementArrayBuffer = 34963;
    static constexpr int kUnsignedShort = 5123;
    static constexpr int kUnsignedInt = 5125;
    static constexpr int kFloat = 5126;

    template <class Item>
    static ByteSpan asBytes(const std::vector<Item>& items) {
        return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(Item)};
    }
    int addAccessor(int view, std::size_t count, int width, int componentType, const Json& extra);

    Json json_;
    Bytes buffer_;
};

}  // namespace sconce
