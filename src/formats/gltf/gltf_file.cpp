#include "formats/gltf/gltf_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/json_node.hpp"
#include "formats/common/limits.hpp"
#include "formats/gltf/gltf_parts.hpp"

namespace sconce {
namespace {

bool isHonoured(std::string_view extension) {
    constexpr std::array<std::string_view, 7> kHonoured{
        "EXT_mesh_gpu_instancing",    "KHR_lights_punctual", "KHR_materials_emissive_strength",
        "KHR_materials_transmission", "KHR_materials_unlit", "KHR_mesh_quantization",
        "KHR_texture_transform"};
    return std::find(kHonoured.begin(), kHonoured.end(), extension) != kHonoured.end();
}

// Checks the header of a .glb and returns its JSON chunk.
std::string_view jsonChunkOf(ByteSpan file, const std::string& where) {
    struct {
        std::uint32_t magic, version, length, jsonLength, jsonType;
    } header{};
    if (file.size() < sizeof header) throw Error(where, "the file is cut off within its header");
    std::memcpy(&header, file.data(), sizeof header);
    if (header.version != 2) throw Error(where, fmt::format("is glTF {}, and only glTF 2 is read", header.version));
    if (header.length > file.size()) {
        throw Error(where, fmt::format("the file is cut off: it has {} of its {} bytes", file.size(), header.length));
    }

    constexpr std::uint64_t kChunkHeaderSize = 8;
    const std::uint64_t jsonEnd = sizeof header + std::uint64_t{header.jsonLength};
    std::uint64_t end = jsonEnd;
    if (jsonEnd + kChunkHeaderSize <= header.length) {
        std::uint32_t binaryLength = 0;
        std::memcpy(&binaryLength, &file[jsonEnd], sizeof binaryLength);
        end += kChunkHeaderSize + binaryLength;
    }
    if (end > header.length) throw Error(where, "the file is damaged: a chunk runs past its end");
    return textOf(file.subspan(sizeof header, header.jsonLength));
}

// tinygltf asks for a buffer's file by its decoded URI, in which it has also turned each plus into a space.
bool readBufferFile(Bytes* bytes, std::string* /*error*/, const std::string& name, void* owner) {
    const auto& model = *static_cast<const GltfFile*>(owner);
    if (!model.folder()) throw Error(model.name(), "must hold its buffer itself, but names " + inQuotes(name));
    std::string withPluses = name;
    std::replace(withPluses.begin(), withPluses.end(), ' ', '+');
    auto path = findMovedFile(*model.folder(), name);
    if (!path) path = findMovedFile(*model.folder(), withPluses);
    if (!path) throw Error(model.name(), "its buffer " + inQuotes(name) + " is missing" + faultInFileName(name));
    try {
        *bytes = readFile(*path);
    } catch (const Error& error) {
        throw Error(model.name(), error.what());
    }
    return true;
}

// Keeps the bytes of a data URI, to be decoded later and in parallel.
bool keepImageBytes(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                    int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
    return true;
}

std::string firstLineOf(const std::string& messages) {
    constexpr std::size_t kLongest = 300;  // A message may repeat a whole data URI.
    const std::string line = printable(messages.substr(0, std::min(messages.find('\n'), kLongest)));
    return line.starts_with("File size mismatch") ? "a buffer is cut off, or belongs to another export (" + line + ")"
                                                  : line;
}

void checkRequirements(const tinygltf::Model& model, const std::string& where) {
    if (!model.asset.version.empty() && !model.asset.version.starts_with("2")) {
        throw Error(where, "is glTF " + inQuotes(model.asset.version) + ", and only glTF 2 is read");
    }
    for (const std::string& name : model.extensionsRequired) {
        if (!isHonoured(name)) {
            throw Error(where, "requires the extension " + inQuotes(name) + ", which Sconce lacks; export without it");
        }
    }
}

// An index that leads nowhere counts for nothing here. It is an error once something needs it.
template <class Item>
const Item* itemOrNull(const std::vector<Item>& items, int index) {
    return index >= 0 && static_cast<std::size_t>(index) < items.size() ? &items[index] : nullptr;
}

double elementsOf(const GltfFile& file, int accessor) {
    const tinygltf::Accessor* found = itemOrNull(file->accessors, accessor);
    if (found == nullptr) return 0;
    return std::max<double>(found->count, found->sparse.isSparse ? found->sparse.count : 0);
}

struct MeshAmounts {
    double triangles = 0;
    double elements = 0;
    double parts = 0;
    bool placed = false;
};

MeshAmounts amountsOf(const GltfFile& file, const tinygltf::Mesh& mesh) {
    MeshAmounts amounts{.parts = static_cast<double>(mesh.primitives.size())};
    const auto addAttributes = [&](const std::map<std::string, int>& attributes) {
        for (const auto& attribute : attributes) amounts.elements += elementsOf(file, attribute.second);
    };
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        const auto positions = primitive.attributes.find("POSITION");
        if (positions == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) continue;
        const double corners = elementsOf(file, primitive.indices != -1 ? primitive.indices : positions->second);
        amounts.triangles += primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max(corners - 2, 0.0);
        amounts.elements += corners;
        addAttributes(primitive.attributes);
        std::for_each(primitive.targets.begin(), primitive.targets.end(), addAttributes);
    }
    return amounts;
}

void checkMeshAmounts(const GltfFile& file, Tally& elements) {
    Tally triangles(kTriangleLimit, file.name()), parts(kPartLimit, file.name());
    std::vector<MeshAmounts> meshes;
    for (const tinygltf::Mesh& mesh : file->meshes) {
        triangles.add(meshes.emplace_back(amountsOf(file, mesh)).triangles);
        elements.add(meshes.back().elements);
    }
    for (int index = 0; index < static_cast<int>(file->nodes.size()); ++index) {
        const tinygltf::Node& node = file->nodes[index];
        if (itemOrNull(meshes, node.mesh) == nullptr) continue;
        MeshAmounts& mesh = meshes[node.mesh];
        const auto copies = static_cast<double>(copyCountOf(file, index));
        parts.add(copies * std::max(mesh.parts, 1.0));
        triangles.add(std::max(copies - (mesh.placed ? 0 : 1), 0.0) * mesh.triangles);
        if (mesh.placed && (node.skin != -1 || !node.weights.empty())) elements.add(mesh.elements);  // Read anew.
        mesh.placed = true;
    }
}

// Throws if the file is over a limit, from its counts alone. Meshes, clips and images may share their bytes, so its
// size says little of what reading it would take.
void checkAmounts(const GltfFile& file) {
    Tally elements(kElementLimit, file.name()), keys(kKeyLimit, file.name());
    checkMeshAmounts(file, elements);
    for (const tinygltf::Skin& skin : file->skins) elements.add(elementsOf(file, skin.inverseBindMatrices));
    for (const tinygltf::Image& image : file->images) {
        if (const auto* view = itemOrNull(file->bufferViews, image.bufferView)) elements.add(view->byteLength);
    }
    for (const tinygltf::Animation& animation : file->animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            const auto* sampler = itemOrNull(animation.samplers, channel.sampler);
            if (sampler == nullptr || channel.target_path == "weights") continue;
            keys.add(std::max(elementsOf(file, sampler->input), elementsOf(file, sampler->output)));
        }
    }
}

}  // namespace

GltfFile::GltfFile(const NamedFile& source, std::optional<std::filesystem::path> folder, const WarningSink& warn)
    : name_(source.where), folder_(std::move(folder)) {
    const std::string& name = name_;
    const Bytes& file = source.bytes;
    const bool binary = textOf(file).starts_with("glTF");
    if (!binary && lowerCase(name).ends_with(".glb") && file[0] != '{') throw Error(name, "is not a binary glTF file");
    checkJson(binary ? jsonChunkOf(file, name) : textOf(file), name);

    tinygltf::TinyGLTF parser;
    parser.SetStoreOriginalJSONForExtrasAndExtensions(true);
    parser.SetImageLoader(keepImageBytes, nullptr);
    parser.SetFsCallbacks({.FileExists = [](const std::string&, void*) { return true; },
                           .ExpandFilePath = [](const std::string& uri, void*) { return uri; },
                           .ReadWholeFile = readBufferFile,
                           .user_data = this});
    std::string errors, warnings;
    const auto size = static_cast<unsigned>(file.size());
    bool parsed = false;
    try {
        parsed = binary ? parser.LoadBinaryFromMemory(&model_, &errors, &warnings, file.data(), size)
                        : parser.LoadASCIIFromString(&model_, &errors, &warnings, textOf(file).data(), size, "");
    } catch (const std::logic_error&) {
        errors = "a buffer or an image has no bytes";  // tinygltf takes the first with at().
    }
    checkRequirements(model_, name);  // First, as a missing extension is often why the parse failed.
    if (!parsed) throw Error(name, "is not valid glTF: " + firstLineOf(errors));
    checkAmounts(*this);
    if (!errors.empty()) warn(name + ": " + firstLineOf(errors));
    for (const std::string& extension : std::set(model_.extensionsUsed.begin(), model_.extensionsUsed.end())) {
        if (!isHonoured(extension)) warn(name + ": the extension " + inQuotes(extension) + " is ignored");
    }
}

std::string GltfFile::where(std::string_view list, int index) const {
    return fmt::format("{}: {}[{}]", name_, list, index);
}

ByteSpan GltfFile::bufferView(int index) const {
    const tinygltf::BufferView& view = at(model_.bufferViews, index, "bufferViews");
    const ByteSpan buffer = at(model_.buffers, view.buffer, "buffers").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
        throw Error(where("bufferViews", index), "runs past the end of its buffer");
    }
    return buffer.subspan(view.byteOffset, view.byteLength);
}

ByteSpan GltfFile::embeddedImage(int index) const {
    const tinygltf::Image& image = at(model_.images, index, "images");
    return image.bufferView == -1 ? ByteSpan(image.image) : bufferView(image.bufferView);
}

}  // namespace sconce
