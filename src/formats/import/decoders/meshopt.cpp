#include <meshoptimizer.h>

#include "core/checks.hpp"
#include "formats/import/decoders/import_decoders.hpp"
#include "formats/import/decoders/meshopt_khr.hpp"

namespace sconce {
namespace {

using Mode = MeshoptStream::Mode;
using Filter = MeshoptStream::Filter;

// The library only asserts these.
bool hasValidLayout(const MeshoptStream& stream) {
    const std::size_t stride = stream.stride;
    if (stream.mode != Mode::Attributes) {
        return (stride == 2 || stride == 4) && stream.filter == Filter::None &&
               (stream.mode == Mode::Indices || stream.count % 3 == 0);
    }
    if (stream.filter == Filter::Quaternion) return stride == 8;
    if (stream.filter == Filter::Octahedral || stream.filter == Filter::Color) return stride == 4 || stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

bool decodeElements(const MeshoptStream& stream, Bytes& elements) {
    if (stream.mode == Mode::Attributes && stream.bytes[0] == kMeshoptVersion1)
        return decodeMeshoptVersion1(stream.bytes, stream.stride, elements);
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeVertexBuffer;
    if (stream.mode == Mode::Triangles) decode = meshopt_decodeIndexBuffer;
    if (stream.mode == Mode::Indices) decode = meshopt_decodeIndexSequence;
    return decode(elements.data(), stream.count, stream.stride, stream.bytes.data(), stream.bytes.size()) == 0;
}

}  // namespace

Bytes decodeMeshopt(const MeshoptStream& stream, const std::string& where) {
    constexpr const char* kDamaged = "its meshopt data is damaged or cut off";
    require(hasValidLayout(stream), where, "its meshopt stride, count, mode and filter do not suit each other");
    constexpr std::uint64_t kBestRatio = 1024;  // One byte says that four of each of 256 elements do not change.
    const std::uint64_t size = std::uint64_t{stream.count} * stream.stride;
    require(size > 0 && size <= kBestRatio * stream.bytes.size(), where, kDamaged);

    Bytes elements(static_cast<std::size_t>(size));
    require(decodeElements(stream, elements), where, kDamaged);
    if (stream.filter == Filter::Octahedral) meshopt_decodeFilterOct(elements.data(), stream.count, stream.stride);
    if (stream.filter == Filter::Quaternion) meshopt_decodeFilterQuat(elements.data(), stream.count, stream.stride);
    if (stream.filter == Filter::Exponential) meshopt_decodeFilterExp(elements.data(), stream.count, stream.stride);
    if (stream.filter == Filter::Color) undoMeshoptColorFilter(stream.stride, elements);
    return elements;
}

}  // namespace sconce
