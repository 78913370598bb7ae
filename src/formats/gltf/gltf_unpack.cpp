// Turns compressed buffer views and primitives into plain ones, so that the rest of the reader meets no others.

#include "core/containers.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "formats/common/json_node.hpp"
#include "formats/common/limits.hpp"
#include "formats/gltf/gltf_extensions.hpp"
#include "formats/gltf/gltf_file.hpp"

namespace sconce {
namespace {

MeshoptStream meshoptStreamOf(const GltfFile& file, const JsonNode& keys) {
    constexpr std::array<std::string_view, 3> kModes{"attributes", "triangles", "indices"};
    constexpr std::array<std::string_view, 5> kFilters{"none", "octahedral", "quaternion", "exponential", "color"};
    const ByteSpan buffer = file->buffers[keys["buffer"].indexInto(file->buffers)].data;
    const std::size_t offset = keys["byteOffset"] ? keys["byteOffset"].integer(0) : 0;
    const std::size_t length = keys["byteLength"].integer(1);
    if (offset > buffer.size() || length > buffer.size() - offset) keys.fail("runs past the end of its buffer");

    MeshoptStream stream{buffer.subspan(offset, length)};
    stream.count = keys["count"].integer(1);
    stream.stride = keys["byteStride"].integer(1);
    stream.mode = static_cast<MeshoptStream::Mode>(keys["mode"].word(kModes));
    keys["filter"].read(stream.filter, kFilters);
    return stream;
}

// Gives the view a buffer of its own.
void fillView(tinygltf::Model& model, int view, Bytes bytes) {
    model.bufferViews[view].buffer = countOf(model.buffers);
    model.bufferViews[view].byteOffset = 0;
    model.bufferViews[view].byteLength = bytes.size();
    model.buffers.emplace_back().data = std::move(bytes);
}

int addPlainAccessor(tinygltf::Model& model, DracoMesh::Attribute attribute, std::size_t count) {
    tinygltf::Accessor accessor;
    accessor.bufferView = addTo(model.bufferViews, {});
    accessor.count = count;
    accessor.componentType = attribute.componentType;
    accessor.normalized = attribute.normalized;
    // tinygltf's number for a vector is its width.
    accessor.type = attribute.components == 1 ? TINYGLTF_TYPE_SCALAR : attribute.components;
    fillView(model, accessor.bufferView, std::move(attribute.values));
    return addTo(model.accessors, std::move(accessor));
}

struct DracoPrimitive {
    tinygltf::Primitive* primitive;
    std::string where;
    ByteSpan stream;
    std::map<std::string, int> ids;  ///< Of its attributes in the stream, by their names.
    DracoMesh mesh;
};

// Encoders split and drop vertices and faces, and not all of them mend the accessors' counts.
std::uint64_t mostInDraco(const GltfFile& file, const tinygltf::Primitive& primitive) {
    constexpr double kSlack = 4;
    double count = primitive.indices == -1 ? 0 : file.at(file->accessors, primitive.indices, "accessors").count;
    for (const auto& attribute : primitive.attributes)
        count = std::max<double>(count, file.at(file->accessors, attribute.second, "accessors").count);
    return static_cast<std::uint64_t>(std::min<double>(kSlack * count, kTriangleLimit.most));
}

void replaceWithDecoded(const GltfFile& file, DracoPrimitive& draco, tinygltf::Model& model) {
    tinygltf::Primitive& primitive = *draco.primitive;
    for (const auto& [name, id] : draco.ids) {
        const auto accessor = primitive.attributes.find(name);
        if (accessor == primitive.attributes.end()) continue;
        const auto found = draco.mesh.attributes.find(id);
        if (found == draco.mesh.attributes.end()) throw Error(draco.where, "its Draco data lacks " + inQuotes(name));
        DracoMesh::Attribute attribute = found->second;
        const tinygltf::Accessor& declared = file.at(model.accessors, accessor->second, "accessors");
        if (declared.componentType == attribute.componentType) attribute.normalized = declared.normalized;
        accessor->second = addPlainAccessor(model, std::move(attribute), draco.mesh.vertexCount);
    }
    const ByteSpan indices = bytesOf(draco.mesh.indices);
    primitive.indices = addPlainAccessor(
        model, {{indices.begin(), indices.end()}, 1, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT}, draco.mesh.indices.size());
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    draco.mesh = {};
}

}  // namespace

void GltfFile::unpackMeshopt() {
    std::vector<std::pair<int, MeshoptStream>> streams;
    Tally bytes(kUnpackedLimit, name_);
    for (int view = 0; view < countOf(model_.bufferViews); ++view) {
        JsonDocument extensions(model_.bufferViews[view].extensions_json_string, where("bufferViews", view));
        for (const char* extension : kMeshoptExtensions) {
            const JsonNode keys = extensions.root()[extension];
            if (!keys) continue;
            const MeshoptStream& stream = streams.emplace_back(view, meshoptStreamOf(*this, keys)).second;
            bytes.add(static_cast<double>(stream.count) * static_cast<double>(stream.stride));
        }
    }
    std::vector<Bytes> plain(streams.size());
    runJobs(streams.size(), [&](std::size_t i) {
        plain[i] = decoders_.meshopt(streams[i].second, where("bufferViews", streams[i].first));
    });
    for (std::size_t i = 0; i < streams.size(); ++i) fillView(model_, streams[i].first, std::move(plain[i]));
}

void GltfFile::unpackDraco() {
    std::vector<DracoPrimitive> found;
    for (int mesh = 0; mesh < countOf(model_.meshes); ++mesh) {
        for (tinygltf::Primitive& primitive : model_.meshes[mesh].primitives) {
            JsonDocument extensions(primitive.extensions_json_string, where("meshes", mesh));
            const JsonNode keys = extensions.root()[kDracoExtension];
            if (!keys || primitive.mode < TINYGLTF_MODE_TRIANGLES) continue;
            if (keys["indices"]) primitive.indices = keys["indices"].integer(0);  // Where `adaptedForParser` put them.
            found.push_back({&primitive, where("meshes", mesh), bufferView(keys["bufferView"].integer(0))});
            for (const std::string& name : keys["attributes"].keys())
                found.back().ids[name] = keys["attributes"][name].integer(0);
        }
    }
    if (found.empty()) return;
    checkAmounts();
    runJobs(found.size(), [&](std::size_t i) {
        found[i].mesh = decoders_.draco(found[i].stream, mostInDraco(*this, *found[i].primitive), found[i].where);
    });
    for (DracoPrimitive& draco : found) replaceWithDecoded(*this, draco, model_);
}

}  // namespace sconce
