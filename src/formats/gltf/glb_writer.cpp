#include "formats/gltf/glb_writer.hpp"

#include <algorithm>
#include <limits>

#include <glm/ext/matrix_transform.hpp>

#include "assets/meshes/draw_plan.hpp"
#include "core/containers.hpp"

namespace sconce {
namespace {

std::size_t paddedToWords(std::size_t size) {
    return (size + 3) / 4 * 4;
}

glm::mat4 translationOf(const glm::mat4& transform) {
    return glm::translate(glm::mat4(1), glm::vec3(transform[3]));
}

Json nodeAt(int mesh, const glm::mat4& placement) {
    Json node{{"mesh", mesh}};
    if (placement != glm::mat4(1)) node["matrix"] = listOf(placement);
    return node;
}

}  // namespace

bool suitsNode(const glm::mat4& transform) {
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 a = transform[axis], b = transform[(axis + 1) % 3];
        if (!(std::abs(glm::dot(a, b)) < 1e-6 * glm::length(a) * glm::length(b))) return false;
    }
    return true;
}

bool readsSecondUvs(const Material& material) {
    return std::any_of(material.maps.begin(), material.maps.end(),
                       [](const Map& map) { return map && map.uvSet == 1; });
}

int GlbBuilder::add(const char* list, Json item) {
    json_[list].push_back(std::move(item));
    return static_cast<int>(json_[list].size()) - 1;
}

int GlbBuilder::addOnce(const char* list, const Json& item) {
    const Json& items = json_[list];
    const auto found = std::find(items.begin(), items.end(), item);
    return found != items.end() ? static_cast<int>(found - items.begin()) : add(list, item);
}

void GlbBuilder::addExtension(Json& owner, const char* name, Json content) {
    owner["extensions"][name] = std::move(content);
    addOnce("extensionsUsed", name);
}

void GlbBuilder::require(const char* extension) {
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) addOnce(list, extension);
}

int GlbBuilder::addRoot(Json node) {
    const int index = add("nodes", std::move(node)), scene = json_.value("scene", 0);
    json_["scene"] = scene;
    json_["scenes"][scene]["nodes"].push_back(index);
    return index;
}

std::size_t GlbBuilder::addBytes(ByteSpan bytes) {
    const std::size_t offset = buffer_.size();
    append(buffer_, bytes);
    buffer_.resize(paddedToWords(buffer_.size()));
    return offset;
}

int GlbBuilder::addBufferView(ByteSpan bytes, int target) {
    Json view{{"buffer", 0}, {"byteOffset", addBytes(bytes)}, {"byteLength", bytes.size()}};
    if (target != 0) view["target"] = target;
    return add("bufferViews", std::move(view));
}

ByteSpan GlbBuilder::bufferView(int index) const {
    const Json& view = json_.at("bufferViews").at(index);
    return ByteSpan(buffer_).subspan(view.at("byteOffset"), view.at("byteLength"));
}

int GlbBuilder::addIndices(const std::vector<std::uint32_t>& indices, std::size_t vertexCount) {
    const bool narrow = vertexCount <= std::numeric_limits<std::uint16_t>::max();  // The top value restarts a strip.
    const int view =
        narrow ? addBufferView(bytesOf(std::vector<std::uint16_t>(indices.begin(), indices.end())), kElementArrayBuffer)
               : addBufferView(bytesOf(indices), kElementArrayBuffer);
    return addAccessor(view, indices.size(), 1, narrow ? kUnsignedShort : kUnsignedInt);
}

int GlbBuilder::addOffsets(const std::vector<glm::vec3>& offsets) {
    Bounds bounds;
    std::vector<std::uint32_t> places;
    std::vector<glm::vec3> values;
    for (std::uint32_t i = 0; i < offsets.size(); ++i) {
        bounds.add(offsets[i]);
        if (offsets[i] == glm::vec3(0)) continue;
        places.push_back(i);
        values.push_back(offsets[i]);
    }
    Json extra{{"min", listOf(bounds.min)}, {"max", listOf(bounds.max)}};
    if (bytesOf(places).size() + bytesOf(values).size() >= bytesOf(offsets).size()) return addAttribute(offsets, extra);
    if (!places.empty()) {
        extra["sparse"]["count"] = places.size();
        extra["sparse"]["indices"] = {{"bufferView", addBufferView(bytesOf(places))}, {"componentType", kUnsignedInt}};
        extra["sparse"]["values"]["bufferView"] = addBufferView(bytesOf(values));
    }
    return addAccessor(-1, offsets.size(), 3, kFloat, extra);
}

int GlbBuilder::addAccessor(int view, std::size_t count, int width, int componentType, const Json& extra) {
    const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : "VEC" + std::to_string(width);
    Json accessor{{"bufferView", view}, {"componentType", componentType}, {"count", count}, {"type", type}};
    if (view < 0) accessor.erase("bufferView");
    accessor.update(extra);
    return add("accessors", std::move(accessor));
}

Bytes GlbBuilder::finish(const std::string& where) && {
    if (!json_.contains("scenes")) {
        std::vector<bool> isChild(count("nodes"));
        std::vector<int> roots;
        for (int node = 0; node < count("nodes"); ++node) {
            if (!isChild[node]) roots.push_back(node);
            for (const int child : json_["nodes"][node].value("children", Json::array())) isChild.at(child) = true;
        }
        // glTF forbids empty lists and buffers.
        const int scene = add("scenes", roots.empty() ? Json::object() : Json{{"nodes", roots}});
        json_["scene"] = scene;
    }
    if (!buffer_.empty()) json_["buffers"][0] = {{"byteLength", buffer_.size()}};
    std::string text = toText(json_, -1);
    text.resize(paddedToWords(text.size()), ' ');

    constexpr std::size_t kFileHeader = 12, kChunkHeader = 8;
    const std::size_t size =
        kFileHeader + kChunkHeader + text.size() + (buffer_.empty() ? 0 : kChunkHeader + buffer_.size());
    checkFileSize(size, where);
    const auto wordOf = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
    constexpr std::uint32_t kMagic = 0x46546C67, kVersion = 2, kJsonChunk = 0x4E4F534A, kBinaryChunk = 0x004E4942;
    Bytes head;
    appendRecord(head, std::array{kMagic, kVersion, wordOf(size), wordOf(text.size()), kJsonChunk});
    append(head, bytesOf(text));
    if (!buffer_.empty()) appendRecord(head, std::array{wordOf(buffer_.size()), kBinaryChunk});
    buffer_.insert(buffer_.begin(), head.begin(), head.end());
    return std::move(buffer_);
}

Json GlbWriter::nodeFor(int mesh, int material, const glm::mat4& placement, bool skinned) {
    if (layout_.lightmapped || !suitsNode(placement))
        return nodeWithOwnMesh(scene_.meshes[mesh], material, placement, skinned);
    return nodeAt(useMesh(mesh, material, skinned), placement);
}

Json GlbWriter::nodeFor(const Instance& instance) {
    Json node;
    if (const glm::vec4& rect = instance.lightmapRect; hasRectangle(instance)) {
        // A mirroring is undone too, since Blender turns a mirrored mesh inside out when it joins it to others.
        Mesh mesh = transformed(scene_.meshes[instance.mesh], glm::dmat3(instance.worldFromObject));
        for (glm::vec2& uv : mesh.lightmapUvs) uv = uv * glm::vec2(rect) + glm::vec2(rect.z, rect.w);
        node = nodeWithOwnMesh(mesh, instance.material, translationOf(instance.worldFromObject), false);
    } else {
        node = nodeFor(instance.mesh, instance.material, instance.worldFromObject);
    }
    node["name"] = instance.name;
    return node;
}

Json GlbWriter::nodeWithOwnMesh(const Mesh& mesh, int material, const glm::mat4& placement, bool skinned) {
    // The translation stays on the node, so that a level far from the origin keeps its precision.
    if (!suitsNode(placement))
        return nodeWithOwnMesh(transformed(mesh, glm::dmat3(placement)), material, translationOf(placement), skinned);
    const Json primitive = addPrimitive(mesh, readsSecondUvs(scene_.materials[material]), skinned);
    return nodeAt(addMesh(mesh, primitive, material), placement);
}

int GlbWriter::useMesh(int mesh, int material, bool skinned) {
    const bool secondUvs = readsSecondUvs(scene_.materials[material]);
    const Json& primitive = memoized(primitives_, {mesh, secondUvs, skinned},
                                     [&] { return addPrimitive(scene_.meshes[mesh], secondUvs, skinned); });
    return memoized(meshes_, {mesh, material, skinned},
                    [&] { return addMesh(scene_.meshes[mesh], primitive, material); });
}

int GlbWriter::addMesh(const Mesh& mesh, Json primitive, int material) {
    primitive["material"] = useMaterial(material);
    Json json{{"name", mesh.name}, {"primitives", Json::array({primitive})}};
    for (const MorphTarget& target : mesh.targets) {
        Json& names = json["extras"]["targetNames"];
        names.push_back(target.name.empty() ? std::to_string(names.size()) : target.name);  // Blender needs one.
    }
    return add("meshes", std::move(json));
}

Json GlbWriter::addPrimitive(const Mesh& mesh, bool withSecondUvs, bool skinned) {
    Bounds bounds;
    for (const glm::vec3& position : mesh.positions) bounds.add(position);
    Json attributes{
        {"POSITION", addAttribute(mesh.positions, {{"min", listOf(bounds.min)}, {"max", listOf(bounds.max)}})},
        {"NORMAL", addAttribute(mesh.normals)}};
    if (!mesh.tangents.empty()) attributes["TANGENT"] = addAttribute(mesh.tangents);
    if (!mesh.colors.empty()) {
        std::vector<glm::vec4> colors = mesh.colors;
        for (glm::vec4& color : colors) color = glm::clamp(color, 0.0f, 1.0f);
        attributes["COLOR_0"] = addAttribute(colors);
    }

    // glTF numbers UV sets without gaps, so one that the mesh lacks is written as zeros where a later one follows.
    std::vector<const std::vector<glm::vec2>*> sets{&mesh.uvs[0]};
    if (layout_.lightmapped) sets.push_back(&mesh.lightmapUvs);
    if (withSecondUvs) sets.push_back(&mesh.uvs[1]);
    for (std::size_t i = 0; i < sets.size(); ++i) {
        attributes["TEXCOORD_" + std::to_string(i)] =
            sets[i]->empty() ? addAttribute(std::vector(mesh.positions.size(), glm::vec2(0))) : addAttribute(*sets[i]);
    }
    if (skinned) {
        attributes["JOINTS_0"] = addAttribute(mesh.joints);
        attributes["WEIGHTS_0"] = addAttribute(mesh.weights);
    }
    Json primitive{{"attributes", attributes}, {"indices", addIndices(mesh.indices, mesh.positions.size())}};
    for (const MorphTarget& target : mesh.targets) {
        Json& offsets = primitive["targets"].emplace_back();
        offsets["POSITION"] = target.positions.empty() ? addOffsets(std::vector(mesh.positions.size(), glm::vec3(0)))
                                                       : addOffsets(target.positions);
        if (!target.normals.empty()) offsets["NORMAL"] = addOffsets(target.normals);
    }
    if (const DrawPlan* plan = layout_.withExtras ? planOf(mesh) : nullptr)
        primitive["extras"]["sconce"] = addPlan(*plan, mesh.positions.size());
    return primitive;
}

Json GlbWriter::addPlan(const DrawPlan& plan, std::size_t vertexCount) {
    Json keys = Json::object();
    for (const std::vector<DrawPlan::Level>& levels : plan.clusters) {
        Json numbers = Json::array();
        for (const DrawPlan::Level& level : levels) {
            if (!numbers.empty()) numbers.push_back(level.error);
            numbers.push_back(level.triangles);
        }
        keys["clusters"].push_back(std::move(numbers));
    }
    if (!plan.indices.empty()) keys["indices"] = addIndices(plan.indices, vertexCount);
    if (plan.startsInMesh) keys["starts_in_mesh"] = true;
    for (const auto& [corners, lostAt] : plan.occluders)
        keys["occluders"].push_back(lostAt > 0 ? Json::array({corners, lostAt}) : Json(corners));
    if (!plan.corners.empty()) keys["corners"] = addData(plan.corners);
    return keys;
}

}  // namespace sconce
