#include <cstring>

#include <zlib.h>

#include "core/checks.hpp"
#include "core/math.hpp"
#include "core/pixel_format.hpp"
#include "formats/gltf/gltf_file.hpp"
#include "formats/packed/blocks_for_gpu.hpp"
#include "formats/packed/packed_file.hpp"
#include "formats/packed/records.hpp"
#include "formats/packed/rgtc_code.hpp"

namespace sconce::packed {
namespace {

Bytes chunkOf(ByteSpan content) {
    Bytes chunk;
    appendRecord(chunk, static_cast<std::uint32_t>(content.size()));
    append(chunk, content);
    return chunk;
}

template <class Header>
Bytes headerChunkOf(const Header& header) {
    return chunkOf({reinterpret_cast<const std::uint8_t*>(&header), sizeof header});
}

Bytes deflatedInPlanes(ByteSpan bytes, std::uint32_t stride) {
    Bytes planes;
    planes.reserve(bytes.size());
    for (std::size_t first = 0; first < stride; ++first) {
        for (std::size_t i = first; i < bytes.size(); i += stride) planes.push_back(bytes[i]);
    }
    Bytes content;
    appendRecord(content, DeflatedHeader{static_cast<std::uint32_t>(bytes.size()), stride});
    append(content, zlibOf(planes));
    return content;
}

// With whichever of the strides packs a sample from its middle best.
Bytes deflatedChunkOf(ByteSpan bytes, std::initializer_list<std::uint32_t> strides = {}) {
    const auto ratioWith = [&](std::uint32_t stride) {
        constexpr std::size_t kSampleBytes = 200'000;
        const std::size_t count = bytes.size() / stride, taken = std::min(count, kSampleBytes / stride);
        const ByteSpan sample = bytes.subspan((count - taken) / 2 * stride, taken * stride);
        return static_cast<double>(sample.size()) / static_cast<double>(deflatedInPlanes(sample, stride).size());
    };
    std::pair<double, std::uint32_t> best{ratioWith(1), 1};
    for (const std::uint32_t stride : strides) {
        if (bytes.size() % stride == 0) best = std::max(best, {ratioWith(stride), stride});
    }
    return chunkOf(deflatedInPlanes(bytes, best.second));
}

/// Lifts the meshes out of a .glb file, and leaves zeros.
class MeshLifter {
public:
    explicit MeshLifter(const NamedFile& glb) : gltf_(glb, std::nullopt, ignoreWarning), rest_(glb.bytes) {
        constexpr std::size_t kJsonAt = 20, kChunkHeader = 8;
        if (textOf(rest_).starts_with("glTF") && gltf_->buffers.size() == 1 && gltf_->buffers[0].uri.empty())
            bufferAt_ = kJsonAt + gltf_.text().size() + kChunkHeader;
    }

    const GltfFile& gltf() const { return gltf_; }
    const Bytes& rest() const { return rest_; }

    /// Nothing for a mesh that the code cannot hold, or whose vertices another has brought.
    std::optional<std::pair<MeshRecord, MeshArrays>> lift(const tinygltf::Primitive& primitive,
                                                          const std::array<int, kUvSetCount>& uvBits) {
        MeshRecord record{.uvBits = uvBits};
        MeshArrays mesh{.uvBits = uvBits};
        record.positions = read(primitive, "POSITION", mesh, mesh.positions);
        if (record.positions == 0 || primitive.mode != TINYGLTF_MODE_TRIANGLES || primitive.indices < 0) return {};
        mesh.indices = readIndices(gltf_, primitive.indices, mesh.positions.size());
        record.vertexCount = mesh.positions.size();
        record.indexCount = mesh.indices.size();
        record.indexBytes = tinygltf::GetComponentSizeInBytes(gltf_->accessors[primitive.indices].componentType);
        record.indices = placeOf(primitive.indices);
        std::vector<bool> used(record.vertexCount);
        for (const std::uint32_t index : mesh.indices) used[index] = true;
        if (record.indices == 0 || record.indexBytes < 2 || record.indexCount % 3 != 0) return {};
        if (std::find(used.begin(), used.end(), false) != used.end()) return {};

        record.normals = read(primitive, "NORMAL", mesh, mesh.normals);
        if (record.normals != 0) record.tangents = read(primitive, "TANGENT", mesh, mesh.tangents);
        for (int set = 0; set < kUvSetCount; ++set) {
            record.uvs[set] = read(primitive, "TEXCOORD_" + std::to_string(set), mesh, mesh.uvs[set],
                                   std::ldexp(static_cast<float>(kMostUvSteps), -uvBits[set]));
        }
        clear(record.indices, std::size_t{record.indexCount} * record.indexBytes);
        forEachList(record, mesh, [&](std::uint32_t place, const auto& list) { clear(place, bytesOf(list).size()); });
        return std::pair(record, std::move(mesh));
    }

    void clearImages() {
        for (const tinygltf::Image& image : gltf_->images) {
            if (image.bufferView < 0 || bufferAt_ == 0) continue;
            const std::size_t size = gltf_.bufferView(image.bufferView).size();
            clear(bufferAt_ + gltf_->bufferViews[image.bufferView].byteOffset, size);
        }
    }

private:
    // In the file, of an accessor that has been read. It is 0 unless its elements lie side by side, and are still
    // there.
    std::uint32_t placeOf(int index) const {
        const tinygltf::Accessor& accessor = gltf_->accessors[index];
        if (bufferAt_ == 0 || accessor.bufferView < 0 || accessor.sparse.isSparse || accessor.count == 0) return 0;
        const tinygltf::BufferView& view = gltf_->bufferViews[accessor.bufferView];
        const std::size_t place = bufferAt_ + view.byteOffset + accessor.byteOffset;
        return view.byteStride != 0 || cleared_.contains(place) ? 0 : place;
    }

    // Leaves the list empty, and returns 0, unless it is plain floats that are all less than `limit`.
    template <class Value>
    std::uint32_t read(const tinygltf::Primitive& primitive, const std::string& name, const MeshArrays& mesh,
                       std::vector<Value>& list, float limit = std::numeric_limits<float>::max()) const {
        const auto found = primitive.attributes.find(name);
        if (found == primitive.attributes.end()) return 0;
        const tinygltf::Accessor& accessor = gltf_.at(gltf_->accessors, found->second, "accessors");
        if (accessor.componentType != TINYGLTF_COMPONENT_TYPE_FLOAT || accessor.type != Value::length()) return 0;
        std::vector<Value> values = readAccessor<Value>(gltf_, found->second);
        const auto fits = [&](const Value& value) { return glm::all(glm::lessThan(glm::abs(value), Value(limit))); };
        const bool matches = mesh.positions.empty() || values.size() == mesh.positions.size();
        if (!matches || placeOf(found->second) == 0 || !std::all_of(values.begin(), values.end(), fits)) return 0;
        list = std::move(values);
        return placeOf(found->second);
    }

    void clear(std::size_t place, std::size_t size) {
        std::fill_n(rest_.begin() + static_cast<std::ptrdiff_t>(place), size, 0);
        cleared_.insert(place);
    }

    GltfFile gltf_;
    Bytes rest_;
    std::size_t bufferAt_ = 0;
    std::set<std::size_t> cleared_;
};

}  // namespace

Bytes zlibOf(ByteSpan bytes) {
    uLongf size = compressBound(bytes.size());
    Bytes stream(size);
    constexpr int kLevel = 7;  // Higher ones take several times as long, for a percent.
    if (compress2(stream.data(), &size, bytes.data(), bytes.size(), kLevel) != Z_OK) throw std::bad_alloc();
    stream.resize(size);
    return stream;
}

Pieces packBytes(ByteSpan file) {
    // Floats and shared exponents, half floats, a layer's tiles and its probes, and the probes of the grid.
    return {headerChunkOf(Kind::Deflated), deflatedChunkOf(file, {4, 8, 12, 72, 88})};
}

Pieces packMips(const PackedTexture& texture, Held held) {
    const auto word = [](auto value) { return static_cast<std::uint32_t>(value); };
    Pieces pieces{headerChunkOf(MipsHeader{Kind::Mips, word(texture.format), texture.srgb, word(texture.width),
                                           word(texture.height), word(texture.mips.size()), word(held)})};
    if (isRgtc(texture.format)) {
        for (const Bytes& chunk : encodeRgtcChunks(texture)) pieces.push_back(chunkOf(chunk));
        return pieces;
    }
    for (auto mip = texture.mips.rbegin(); mip != texture.mips.rend(); ++mip)
        pieces.push_back(deflatedChunkOf(*mip, {word(blockOf(texture.format).bytes)}));
    return pieces;
}

Pieces packImage(const ByteImage& image, const TextureUse& use, int mipCount, const ImagePrecision& precision) {
    ImageHeader header{.flags = use.srgb * ImageHeader::kSrgb | use.normal * ImageHeader::kNormal |
                                use.alphaIsOpacity * ImageHeader::kAlphaIsOpacity,
                       .width = static_cast<std::uint32_t>(image.width),
                       .height = static_cast<std::uint32_t>(image.height),
                       .mipCount = static_cast<std::uint32_t>(mipCount),
                       .maskChannel = use.maskChannel,
                       .maskCutoff = use.maskCutoff};
    for (int channel = 0; channel < 4; ++channel) header.flags |= use.channels[channel] << channel;
    if (suitsLargeBlocks(image, use, precision.largeBlockError)) header.flags |= ImageHeader::kSuitsLargeBlocks;
    Pieces pieces{headerChunkOf(header)};
    for (const Bytes& chunk : encodeImageChunks(image, use, precision.stepOf)) pieces.push_back(chunkOf(chunk));
    return pieces;
}

Pieces packModel(const NamedFile& glb, const ModelPacking& packing) {
    MeshLifter lifter(glb);
    RangeEncoder coder;
    MeshCoder meshes;
    Bytes records;
    for (const tinygltf::Mesh& mesh : lifter.gltf()->meshes) {
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            auto lifted = lifter.lift(primitive, packing.uvBits);
            if (!lifted) continue;
            appendRecord(records, lifted->first);
            meshes.encode(coder, std::move(lifted->second));
        }
    }
    if (!packing.keepsImages) lifter.clearImages();
    return {headerChunkOf(Kind::Model), deflatedChunkOf(lifter.rest()), deflatedChunkOf(records, {sizeof(MeshRecord)}),
            chunkOf(std::move(coder).finish())};
}

}  // namespace sconce::packed
