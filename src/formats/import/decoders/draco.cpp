#include <cstring>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "core/checks.hpp"
#include "formats/common/limits.hpp"
#include "formats/import/decoders/import_decoders.hpp"

namespace sconce {
namespace {

constexpr const char* kDamagedDraco = "its Draco data is damaged or cut off";

draco::DecoderBuffer bufferOver(ByteSpan stream) {
    draco::DecoderBuffer buffer;
    buffer.Init(textOf(stream).data(), stream.size());
    return buffer;
}

// Draco sizes its tables by the two counts that follow the header, before it reads what they count.
void checkDracoCounts(ByteSpan stream, std::uint64_t most, const std::string& where) {
    draco::DecoderBuffer buffer = bufferOver(stream);
    draco::DracoHeader header{};
    require(draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok(), where, kDamagedDraco);
    require(header.encoder_type == draco::TRIANGULAR_MESH && header.version_major == 2 && header.version_minor == 2,
            where, "its Draco data is not a mesh of version 2.2, as glTF asks");
    if ((header.flags & METADATA_FLAG_MASK) != 0) {
        draco::GeometryMetadata metadata;
        require(draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata), where, kDamagedDraco);
    }
    std::uint8_t traversal = 0;
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        require(buffer.Decode(&traversal), where, kDamagedDraco);
    for (int i = 0; i < 2; ++i) {
        std::uint32_t count = 0;
        require(draco::DecodeVarint(&count, &buffer), where, kDamagedDraco);
        require(count <= most, where, "its Draco data holds far more than its accessors say");
    }
}

// OpenGL's number for it. One that glTF has no use for is refused when it is read.
int componentTypeOf(draco::DataType type) {
    constexpr int kByte = 5120, kFloat = 5126;  // Both list the integers in one order, up to 32 bits.
    if (type >= draco::DT_INT8 && type <= draco::DT_UINT32) return kByte + (type - draco::DT_INT8);
    return type == draco::DT_FLOAT32 ? kFloat : 0;
}

DracoMesh::Attribute valuesAtPoints(const draco::PointAttribute& source, std::uint32_t count,
                                    const std::string& where) {
    const std::size_t size =
        static_cast<std::size_t>(source.num_components()) * draco::DataTypeLength(source.data_type());
    DracoMesh::Attribute attribute{Bytes(size * count), source.num_components(), componentTypeOf(source.data_type()),
                                   source.normalized()};
    require(source.is_mapping_identity() || source.indices_map_size() >= count, where, kDamagedDraco);
    for (std::uint32_t point = 0; point < count; ++point) {
        const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(point));
        require(value.value() < source.size(), where, kDamagedDraco);
        std::memcpy(attribute.values.data() + size * point, source.GetAddress(value), size);
    }
    return attribute;
}

}  // namespace

DracoMesh decodeDraco(ByteSpan stream, std::uint64_t most, const std::string& where) {
    checkDracoCounts(stream, most, where);
    draco::DecoderBuffer buffer = bufferOver(stream);
    draco::Mesh source;
    require(draco::Decoder().DecodeBufferToGeometry(&buffer, &source).ok(), where, kDamagedDraco);

    DracoMesh mesh{.vertexCount = source.num_points()};
    Tally bytes(kUnpackedLimit, where);
    for (int i = 0; i < source.num_attributes(); ++i) {
        const draco::PointAttribute& attribute = *source.attribute(i);
        bytes.add(static_cast<double>(attribute.byte_stride()) * source.num_points());
        mesh.attributes[attribute.unique_id()] = valuesAtPoints(attribute, source.num_points(), where);
    }
    for (std::uint32_t face = 0; face < source.num_faces(); ++face) {
        for (const draco::PointIndex& point : source.face(draco::FaceIndex(face)))
            mesh.indices.push_back(point.value());
    }
    return mesh;
}

}  // namespace sconce
