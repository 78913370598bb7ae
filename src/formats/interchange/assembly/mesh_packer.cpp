#include "formats/interchange/assembly/mesh_packer.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "assets/meshes/weld.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

constexpr const char* kMeshopt = "EXT_meshopt_compression";

// In metres. All meshes but the tiny and the vast share this grid, so that those which meet still do.
constexpr float kPositionStep = 1.0f / 4096;
constexpr float kFewestSteps = 1 << 10, kMostSteps = 1 << 20;  // Across a mesh.
constexpr float kUvSteps = 1 << 13;                            // Across a texture, or the part of it that a mesh has.
constexpr int kNormalBits = 8, kFineNormalBits = 12, kTangentBits = 6;

template <glm::length_t Size>
std::pair<glm::vec<Size, float>, glm::vec<Size, float>> rangeOf(const std::vector<glm::vec<Size, float>>& values) {
    std::pair range(values[0], values[0]);
    for (const auto& value : values) range = {glm::min(range.first, value), glm::max(range.second, value)};
    return range;
}

// Rounds the value to a multiple of two to the `exponent`, or as near as 24 bits come, and gives it as the
// exponential filter has it.
std::uint32_t roundedWord(float& value, int exponent) {
    constexpr int kMantissaBits = 24, kMostExponent = 100;
    if (value != 0) exponent = std::max(exponent, std::ilogb(value) + 3 - kMantissaBits);
    exponent = std::clamp(exponent, -kMostExponent, kMostExponent);
    const float mantissa = std::round(std::ldexp(value, -exponent));
    value = std::ldexp(mantissa, exponent);
    return (static_cast<std::uint32_t>(static_cast<int>(mantissa)) & ((1U << kMantissaBits) - 1)) |
           static_cast<std::uint32_t>(exponent) << kMantissaBits;
}

void reorderForCompression(Mesh& mesh, bool keepsOrder) {
    std::vector<std::uint32_t>& indices = mesh.indices;
    if (!keepsOrder)
        meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), mesh.positions.size());
    std::vector<std::uint32_t> places(mesh.positions.size());
    std::vector<std::uint32_t> order(
        meshopt_optimizeVertexFetchRemap(places.data(), indices.data(), indices.size(), places.size()));
    for (std::uint32_t& index : indices) {
        order[places[index]] = index;
        index = places[index];
    }
    selectVertices(mesh, order);
}

Bytes octahedral(const std::vector<glm::vec4>& directions, int stride, int bits) {
    Bytes bytes(directions.size() * stride);
    meshopt_encodeFilterOct(bytes.data(), directions.size(), stride, bits, &directions[0].x);
    return bytes;
}

Bytes compressed(const Bytes& bytes, std::size_t stride, std::string_view mode) {
    const std::size_t count = bytes.size() / stride;
    if (mode == "ATTRIBUTES") {
        Bytes packed(meshopt_encodeVertexBufferBound(count, stride));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), bytes.data(), count, stride));
        return packed;
    }
    std::vector<std::uint32_t> indices(count);
    for (std::size_t i = 0; i < count; ++i) std::memcpy(&indices[i], &bytes[i * stride], stride);
    const std::size_t vertices = std::size_t{1} + *std::max_element(indices.begin(), indices.end());
    const bool triangles = mode == "TRIANGLES";
    Bytes packed((triangles ? meshopt_encodeIndexBufferBound : meshopt_encodeIndexSequenceBound)(count, vertices));
    packed.resize(triangles ? meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), count)
                            : meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), count));
    return packed;
}

}  // namespace

int MeshPacker::addAccessor(const Format& format, ByteSpan bytes, Json extra) {
    const std::string key = fmt::format("{} {} {}", format.name, format.stride, format.filter != nullptr);
    Stream& stream = memoized(streams_, key, [&] { return Stream{format, glb_.add("bufferViews", nullptr)}; });
    // A mesh that is too small for the bake to share is still stored once, as far as its copies come out alike.
    const std::size_t hash = std::hash<std::string_view>()(textOf(bytes)), count = bytes.size() / format.stride;
    for (auto [each, end] = stream.accessors.equal_range(hash); each != end; ++each) {
        const auto [offset, accessor] = each->second;
        if (glb_.json()["accessors"][accessor]["count"] == count &&
            textOf(stream.bytes).substr(offset).starts_with(textOf(bytes)))
            return accessor;
    }
    if (!stream.bytes.empty()) extra["byteOffset"] = stream.bytes.size();
    const int accessor = glb_.addAccessor(stream.view, count, format.width, format.componentType, extra);
    stream.accessors.emplace(hash, std::pair(stream.bytes.size(), accessor));
    append(stream.bytes, bytes);
    return accessor;
}

// A `step` of 0 keeps them exact.
template <glm::length_t Size>
int MeshPacker::addFloats(const char* name, std::vector<glm::vec<Size, float>> values, float step, bool bounded) {
    std::vector<std::uint32_t> words;
    if (step > 0) {
        for (auto& value : values) {
            for (int i = 0; i < Size; ++i) words.push_back(roundedWord(value[i], std::ilogb(step)));
        }
    }
    const auto [least, most] = rangeOf(values);
    return addAccessor({name, GlbBuilder::kFloat, Size, 4 * Size, step > 0 ? "EXPONENTIAL" : nullptr},
                       step > 0 ? bytesOf(words) : bytesOf(values),
                       bounded ? Json{{"min", listOf(least)}, {"max", listOf(most)}} : Json::object());
}

template <glm::length_t Size>
int MeshPacker::addShares(const char* name, const std::vector<glm::vec<Size, float>>& values) {
    std::vector<glm::vec<Size, std::uint16_t>> codes;
    codes.reserve(values.size());
    for (const auto& value : values) codes.emplace_back(glm::round(65535.0f * glm::clamp(value, 0.0f, 1.0f)));
    return addAccessor({name, GlbBuilder::kUnsignedShort, Size, 2 * Size}, bytesOf(codes), {{"normalized", true}});
}

void MeshPacker::addFrames(const Mesh& mesh, const Options& options, Json& attributes) {
    if (options.exact) {
        attributes["NORMAL"] = addFloats("normals", mesh.normals, 0);
        if (!mesh.tangents.empty()) attributes["TANGENT"] = addFloats("tangents", mesh.tangents, 0);
        return;
    }
    std::vector<glm::vec4> normals;
    normals.reserve(mesh.normals.size());
    for (const glm::vec3& normal : mesh.normals) normals.emplace_back(normal, 0);
    const Json normalized{{"normalized", true}};
    const int stride = options.polished ? 8 : 4;
    attributes["NORMAL"] =
        addAccessor({"normals", options.polished ? GlbBuilder::kShort : GlbBuilder::kByte, 3, stride, "OCTAHEDRAL"},
                    octahedral(normals, stride, options.polished ? kFineNormalBits : kNormalBits), normalized);
    if (!mesh.tangents.empty()) {
        attributes["TANGENT"] = addAccessor({"tangents", GlbBuilder::kByte, 4, 4, "OCTAHEDRAL"},
                                            octahedral(mesh.tangents, 4, kTangentBits), normalized);
    }
    glb_.require("KHR_mesh_quantization");
}

// glTF numbers UV sets without gaps, so one that the mesh lacks is written as zeros where a later one follows.
void MeshPacker::addUvs(const Mesh& mesh, const Options& options, Json& attributes) {
    const auto addSet = [&](const std::vector<glm::vec2>& uvs) {
        if (uvs.empty()) return addFloats("uvs", std::vector(mesh.positions.size(), glm::vec2(0)), 1);
        const auto [least, most] = rangeOf(uvs);
        const glm::vec2 size = most - least;
        const float span = std::min(std::max(size.x, size.y), 1 / options.uvScale);
        return addFloats("uvs", uvs, options.exact ? 0 : span / kUvSteps);
    };
    const bool lightmapped = !mesh.lightmapUvs.empty();
    const int first = addSet(mesh.uvs[0]);
    attributes["TEXCOORD_0"] = first;
    if (lightmapped) {
        attributes["TEXCOORD_1"] =
            options.exact ? addFloats("lightmap", mesh.lightmapUvs, 0) : addShares("lightmap", mesh.lightmapUvs);
    }
    if (!options.withSecondUvs) return;
    const int second = addSet(mesh.uvs[1]);
    if (!lightmapped) attributes["TEXCOORD_1"] = second;
    attributes["TEXCOORD_2"] = second;
}

// The mode for triangles may turn each of them round, which the plain one does not.
int MeshPacker::addIndices(const Mesh& mesh, bool exact) {
    const char* mode = exact ? "INDICES" : "TRIANGLES";
    if (mesh.positions.size() > std::numeric_limits<std::uint16_t>::max())
        return addAccessor({mode, GlbBuilder::kUnsignedInt, 1, 4, nullptr, mode}, bytesOf(mesh.indices));
    const std::vector<std::uint16_t> narrow(mesh.indices.begin(), mesh.indices.end());
    return addAccessor({mode, GlbBuilder::kUnsignedShort, 1, 2, nullptr, mode}, bytesOf(narrow));
}

Json MeshPacker::add(Mesh mesh, const Options& options) {
    if (!options.exact) reorderForCompression(mesh, options.keepsOrder);
    const float size = maxComponent(boundsOf(mesh).size());
    const float step =
        options.exact ? 0 : std::clamp(kPositionStep / options.metresPerUnit, size / kMostSteps, size / kFewestSteps);

    Json attributes{{"POSITION", addFloats("positions", mesh.positions, step, true)}};
    addFrames(mesh, options, attributes);
    addUvs(mesh, options, attributes);
    if (!mesh.colors.empty()) attributes["COLOR_0"] = addShares("colors", mesh.colors);
    if (options.skinned) {
        attributes["JOINTS_0"] = addAccessor({"joints", GlbBuilder::kUnsignedShort, 4, 8}, bytesOf(mesh.joints));
        attributes["WEIGHTS_0"] = addFloats("weights", mesh.weights, 0);
    }
    Json primitive{{"attributes", attributes}, {"indices", addIndices(mesh, options.exact)}};
    for (MorphTarget& target : mesh.targets) {
        target.positions.resize(mesh.positions.size(), glm::vec3(0));
        Json offsets{{"POSITION", addFloats("positions", target.positions, step, true)}};
        if (!target.normals.empty())
            offsets["NORMAL"] = addFloats("turns", target.normals, 1.0f / (1 << kFineNormalBits));
        primitive["targets"].push_back(std::move(offsets));
    }
    return primitive;
}

void MeshPacker::finish() {
    if (streams_.empty()) return;
    // The versions of the extension, whatever the library's defaults are. They are global, so they are set once.
    [[maybe_unused]] static const bool kVersionsSet = [] {
        meshopt_encodeVertexVersion(0);
        meshopt_encodeIndexVersion(1);
        return true;
    }();
    std::size_t unpackedSize = 0;
    for (const auto& entry : streams_) {
        const auto& [format, index, bytes, accessors] = entry.second;
        const Bytes packed = compressed(bytes, format.stride, format.mode);
        Json keys{{"buffer", 0},
                  {"byteOffset", glb_.addBytes(packed)},
                  {"byteLength", packed.size()},
                  {"byteStride", format.stride},
                  {"count", bytes.size() / format.stride},
                  {"mode", format.mode}};
        if (format.filter != nullptr) keys["filter"] = format.filter;
        const bool ofIndices = format.width == 1;
        Json view{{"buffer", 1},
                  {"byteOffset", unpackedSize},
                  {"byteLength", bytes.size()},
                  {"target", ofIndices ? GlbBuilder::kElementArrayBuffer : GlbBuilder::kArrayBuffer}};
        if (!ofIndices) view["byteStride"] = format.stride;
        view["extensions"][kMeshopt] = std::move(keys);
        glb_.json()["bufferViews"][index] = std::move(view);
        unpackedSize += (bytes.size() + 3) / 4 * 4;
    }
    glb_.json()["buffers"][1] = {{"byteLength", unpackedSize}, {"extensions", {{kMeshopt, {{"fallback", true}}}}}};
    glb_.require(kMeshopt);
}

}  // namespace sconce
