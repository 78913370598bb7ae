#pragma once

#include <tuple>

#include "formats/common/files.hpp"
#include "formats/common/json_writer.hpp"
#include "formats/gltf/gltf.hpp"

namespace sconce {

/// A binary glTF file in the making: its JSON, and its one buffer.
class GlbBuilder {
public:
    // glTF uses OpenGL's numbers.
    static constexpr int kArrayBuffer = 34962;
    static constexpr int kElementArrayBuffer = 34963;
    static constexpr int kByte = 5120;
    static constexpr int kShort = 5122;
    static constexpr int kUnsignedShort = 5123;
    static constexpr int kUnsignedInt = 5125;
    static constexpr int kFloat = 5126;

    GlbBuilder() = default;
    /// Goes on with a file whose first buffer holds these bytes.
    GlbBuilder(Json json, Bytes buffer) : json_(std::move(json)), buffer_(std::move(buffer)) {}

    /// Appends to a top-level list, such as "meshes", and returns the index there.
    int add(const char* list, Json item);
    /// The same, unless an equal item is there already.
    int addOnce(const char* list, const Json& item);
    int count(const char* list) const { return json_.contains(list) ? static_cast<int>(json_[list].size()) : 0; }
    /// For amending what has been added. A reference into it holds only until it gains a key, such as a new list.
    Json& json() { return json_; }
    const Json& json() const { return json_; }
    /// Adds an extension to one of the file's objects, and to its list of those used.
    void addExtension(Json& owner, const char* name, Json content);
    void require(const char* extension);
    /// Adds a node to the default scene.
    int addRoot(Json node);

    /// `target` is the OpenGL buffer that the bytes are for, or 0.
    int addBufferView(ByteSpan bytes, int target = 0);
    /// Returns where they begin in the buffer.
    std::size_t addBytes(ByteSpan bytes);
    ByteSpan bufferView(int index) const;
    /// A `view` of -1 gives zeros.
    int addAccessor(int view, std::size_t count, int width, int componentType, const Json& extra = Json::object());
    int addIndices(const std::vector<std::uint32_t>& indices, std::size_t vertexCount);

    /// Adds an accessor for a vertex attribute. `extra` holds more keys for it.
    template <glm::length_t Size, class Number>
    int addAttribute(const std::vector<glm::vec<Size, Number>>& values, const Json& extra = Json::object()) {
        static_assert(std::is_same_v<Number, float> || std::is_same_v<Number, std::uint16_t>);
        return addAccessor(addBufferView(bytesOf(values), kArrayBuffer), values.size(), Size,
                           std::is_same_v<Number, float> ? kFloat : kUnsignedShort, extra);
    }

    /// The same for floats, or vectors or matrices of them, that are not a vertex's.
    template <class Floats>
    int addData(const std::vector<Floats>& values, const Json& extra = Json::object()) {
        constexpr std::size_t kBytes = sizeof(Floats);
        return addAccessor(addBufferView(bytesOf(values)), values.size(), kBytes / sizeof(float), kFloat, extra);
    }

    /// Adds an accessor for what a morph target adds to an attribute. It is sparse where that is smaller.
    int addOffsets(const std::vector<glm::vec3>& offsets);

    /// Unless it has scenes, every node without a parent becomes a root of one. Parents must then come first.
    Bytes finish(const std::string& where) &&;

private:
    Json json_{{"asset", {{"version", "2.0"}, {"generator", "Sconce"}}}};
    Bytes buffer_;
};

inline constexpr const char* kTransmissionExtension = "KHR_materials_transmission";
inline constexpr const char* kTranslucencyExtension = "KHR_materials_diffuse_transmission";

/// Whether the instance has only a rectangle of its lightmap page, as those of a shared mesh do.
inline bool hasRectangle(const Instance& instance) {
    return instance.lightmap >= 0 && instance.lightmapRect != Instance().lightmapRect;
}

/// Whether the transform has no shear, which glTF does not allow a node.
bool suitsNode(const glm::mat4& transform);

bool readsSecondUvs(const Material& material);

/// Makes a texture's image, which is WebP, that of the extension.
void markAsWebp(GlbBuilder& glb, Json& texture);

/// Adds a scene's meshes and materials as the nodes that it makes need them. Each material is written twice: as near as
/// glTF's own fields come, for other programs, and exactly in its `extras`.
class GlbWriter : public GlbBuilder {
public:
    GlbWriter(const Scene& scene, GlbLayout layout) : scene_(scene), layout_(layout) {}

    /// A node's `mesh` and `matrix`. Nodes share their meshes, unless the layout is lightmapped.
    Json nodeFor(int mesh, int material, const glm::mat4& placement, bool skinned = false);
    /// The same and its `name`. The mesh's lightmap UVs are moved into the instance's rectangle.
    Json nodeFor(const Instance& instance);

    /// The file's index for one of the scene's meshes in a material. Its vertices serve every material.
    int useMesh(int mesh, int material, bool skinned = false);
    /// The file's index for one of the scene's materials.
    int useMaterial(int material);
    /// All of a material but its textures and its translucency.
    Json standardFields(const Material& material);
    /// To a material that has its textures already.
    void addTranslucency(const Material& material, Json& json);

private:
    Json nodeWithOwnMesh(const Mesh& mesh, int material, const glm::mat4& placement, bool skinned);
    int addMesh(const Mesh& mesh, Json primitive, int material);
    Json addPrimitive(const Mesh& mesh, bool withSecondUvs, bool skinned);
    Json addPlan(const DrawPlan& plan, std::size_t vertexCount);
    void addTextures(const Material& material, Json& json);
    Json textureInfo(const Map& map, int image);
    int useImage(int texture);
    int addImage(const Texture& texture, Json json);

    const Scene& scene_;
    GlbLayout layout_;
    std::map<std::tuple<int, int, bool>, int> meshes_;
    std::map<std::tuple<int, bool, bool>, Json> primitives_;
    std::map<int, int> materials_, images_;
};

/// glTF packs several maps into one image. This makes one of two, as large as the larger. An absent map is white.
ByteImage mergedMaps(const Scene& scene, const Map& first, const Map& second,
                     const std::function<BytePixel(BytePixel, BytePixel)>& merge);

}  // namespace sconce
