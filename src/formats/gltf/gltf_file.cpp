#include "formats/gltf/gltf_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/json_node.hpp"
#include "formats/common/limits.hpp"
#include "formats/gltf/gltf_extensions.hpp"
#include "formats/gltf/gltf_parts.hpp"

namespace sconce {
namespace {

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

// The same .glb with other JSON in place of `chunk`.
Bytes withJsonChunk(ByteSpan file, std::string_view chunk, std::string json, const std::string& where) {
    constexpr std::size_t kLengthAt = 8, kJsonLengthAt = 12, kJsonAt = 20;
    std::uint32_t length = 0;
    std::memcpy(&length, &file[kLengthAt], sizeof length);
    const ByteSpan rest = file.first(length).subspan(kJsonAt + chunk.size());
    json.resize((json.size() + 3) / 4 * 4, ' ');
    checkFileSize(std::uint64_t{kJsonAt} + json.size() + rest.size(), where);

    Bytes glb(file.begin(), file.begin() + kJsonAt);
    append(glb, bytesOf(json));
    append(glb, rest);
    const auto setWord = [&](std::size_t at, std::uint32_t word) { std::memcpy(&glb[at], &word, sizeof word); };
    setWord(kLengthAt, glb.size());
    setWord(kJsonLengthAt, json.size());
    return glb;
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

// From version 2.9, tinygltf ignores these unless all are given. Version 2.7 has one fewer.
template <class Callbacks = tinygltf::FsCallbacks>
Callbacks fileCallbacksOf(GltfFile& owner) {
    Callbacks callbacks{.FileExists = [](const std::string&, void*) { return true; },
                        .ExpandFilePath = [](const std::string& uri, void*) { return uri; },
                        .ReadWholeFile = readBufferFile,
                        .WriteWholeFile = [](std::string*, const std::string&, const Bytes&, void*) { return false; },
                        .user_data = &owner};
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
        callbacks.GetFileSizeInBytes = [](std::size_t* size, std::string*, const std::string&, void*) {
            *size = 0;  // It is only held against a limit, and `readFile` has its own.
            return true;
        };
    }
    return callbacks;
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

// tinygltf takes a data URI of a type that it does not know, such as WebP, for the name of a file.
void decodeOtherDataUris(std::vector<tinygltf::Image>& images) {
    for (tinygltf::Image& image : images) {
        const std::size_t data = image.uri.find(";base64,");
        if (!image.uri.starts_with("data:") || data == std::string::npos) continue;
        std::string type;
        tinygltf::DecodeDataURI(&image.image, type, "data:application/octet-stream" + image.uri.substr(data), 0, false);
        image.uri.clear();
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
    double morphed = 0;  ///< Vertices, once for each target.
    double targets = 0;
    bool placed = false;
};

MeshAmounts amountsOf(const GltfFile& file, const tinygltf::Mesh& mesh) {
    MeshAmounts amounts{.parts = static_cast<double>(mesh.primitives.size()),
                        .targets = static_cast<double>(targetCountOf(mesh))};
    const auto addAttributes = [&](const std::map<std::string, int>& attributes) {
        for (const auto& attribute : attributes) amounts.elements += elementsOf(file, attribute.second);
    };
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
        const auto positions = primitive.attributes.find("POSITION");
        if (positions == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) continue;
        const double corners = elementsOf(file, primitive.indices != -1 ? primitive.indices : positions->second);
        amounts.triangles += primitive.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3 : std::max(corners - 2, 0.0);
        amounts.elements += corners;
        const bool flat = !primitive.attributes.contains("NORMAL");  // Each corner then becomes a vertex.
        amounts.morphed += amounts.targets * std::max({elementsOf(file, positions->second), flat ? corners : 0, 1.0});
        addAttributes(primitive.attributes);
        std::for_each(primitive.targets.begin(), primitive.targets.end(), addAttributes);
    }
    return amounts;
}

void checkMeshAmounts(const GltfFile& file, Tally& elements) {
    Tally triangles(kTriangleLimit, file.name()), parts(kPartLimit, file.name()), morphed(kMorphLimit, file.name());
    std::vector<MeshAmounts> meshes;
    for (const tinygltf::Mesh& mesh : file->meshes) {
        triangles.add(meshes.emplace_back(amountsOf(file, mesh)).triangles);
        elements.add(meshes.back().elements);
        morphed.add(meshes.back().morphed);
    }
    for (int index = 0; index < static_cast<int>(file->nodes.size()); ++index) {
        const tinygltf::Node& node = file->nodes[index];
        if (itemOrNull(meshes, node.mesh) == nullptr) continue;
        MeshAmounts& mesh = meshes[node.mesh];
        const auto copies = static_cast<double>(copyCountOf(file, index));
        parts.add(copies * std::max(mesh.parts, 1.0));
        triangles.add(std::max(copies - (mesh.placed ? 0 : 1), 0.0) * mesh.triangles);
        if (mesh.placed && (node.skin != -1 || !node.weights.empty())) elements.add(mesh.elements);  // Read anew.
        morphed.add(mesh.placed && node.skin != -1 ? mesh.morphed : mesh.targets);
        mesh.placed = true;
    }
}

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

GltfFile::GltfFile(const NamedFile& source, std::optional<std::filesystem::path> folder, const WarningSink& warn,
                   const Decoders& decoders)
    : name_(source.where), folder_(std::move(folder)), decoders_(decoders) {
    const Bytes& file = source.bytes;
    const bool binary = textOf(file).starts_with("glTF");
    if (!binary && lowerCase(name_).ends_with(".glb") && file[0] != '{')
        throw Error(name_, "is not a binary glTF file");
    const std::string_view json = binary ? jsonChunkOf(file, name_) : textOf(file);
    checkJson(json, name_);
    text_ = json;

    const std::optional<std::string> adapted = adaptedForParser(json, decoders, name_);
    const auto [errors, parsed] = !adapted ? parse(file)
                                  : binary ? parse(withJsonChunk(file, json, *adapted, name_))
                                           : parse(bytesOf(*adapted));
    // These come first, as they are often why the parse failed.
    if (!model_.asset.version.empty() && !model_.asset.version.starts_with("2"))
        throw Error(name_, "is glTF " + inQuotes(model_.asset.version) + ", and only glTF 2 is read");
    checkRequiredExtensions(model_, decoders, name_);
    if (!parsed) throw Error(name_, "is not valid glTF: " + firstLineOf(errors));

    decodeOtherDataUris(model_.images);
    if (decoders.meshopt != nullptr) unpackMeshopt();
    if (decoders.draco != nullptr) unpackDraco();
    checkAmounts();
    if (!errors.empty()) warn(name_ + ": " + firstLineOf(errors));
    warnOfIgnoredExtensions(model_, decoders, name_, warn);
}

std::pair<std::string, bool> GltfFile::parse(ByteSpan file) {
    tinygltf::TinyGLTF parser;
    parser.SetStoreOriginalJSONForExtrasAndExtensions(true);
    parser.SetImageLoader(keepImageBytes, nullptr);
    parser.SetFsCallbacks(fileCallbacksOf(*this));
    std::string errors, warnings;
    const auto size = static_cast<unsigned>(file.size());
    try {
        const bool parsed =
            textOf(file).starts_with("glTF")
                ? parser.LoadBinaryFromMemory(&model_, &errors, &warnings, file.data(), size)
                : parser.LoadASCIIFromString(&model_, &errors, &warnings, textOf(file).data(), size, "");
        return {errors, parsed};
    } catch (const std::logic_error&) {
        return {"a buffer or an image has no bytes", false};  // tinygltf takes the first with at().
    }
}

// Throws if the file is over a limit, from its counts alone. Meshes, clips and images may share their bytes, so its
// size says little of what reading it would take.
void GltfFile::checkAmounts() const {
    const GltfFile& file = *this;
    Tally elements(kElementLimit, file.name()), keys(kKeyLimit, file.name());
    checkMeshAmounts(file, elements);
    for (const tinygltf::Skin& skin : file->skins) elements.add(elementsOf(file, skin.inverseBindMatrices));
    for (const tinygltf::Image& image : file->images) {
        if (const auto* view = itemOrNull(file->bufferViews, image.bufferView)) elements.add(view->byteLength);
    }
    for (const tinygltf::Animation& animation : file->animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            const auto* sampler = itemOrNull(animation.samplers, channel.sampler);
            if (sampler == nullptr || channel.target_node == -1) continue;
            keys.add(std::max(elementsOf(file, sampler->input), elementsOf(file, sampler->output)));
        }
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
