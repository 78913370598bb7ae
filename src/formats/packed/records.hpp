#pragma once

#include <array>
#include <cstdint>

#include "formats/packed/mesh_code.hpp"

// A packed file is a row of chunks, each after its length as a uint32. The first is one of these headers.

namespace sconce::packed {

enum class Kind : std::uint32_t { Deflated, Mips, Image, Model };

/// A chunk of deflated bytes begins with this. They are in records of `stride` bytes, and the first bytes of all the
/// records come first, then the second.
struct DeflatedHeader {
    std::uint32_t size = 0;
    std::uint32_t stride = 1;
};

struct MipsHeader {
    Kind kind = Kind::Mips;
    std::uint32_t format = 0;  ///< A `PixelFormat`.
    std::uint32_t srgb = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t mipCount = 0;
    std::uint32_t held = 0;  ///< A `Held`, for a GPU that lacks the format.
};

struct ImageHeader {
    static constexpr std::uint32_t kSrgb = 16, kNormal = 32, kAlphaIsOpacity = 64, kSuitsLargeBlocks = 128;

    Kind kind = Kind::Image;
    std::uint32_t flags = 0;  ///< The lowest four are the channels.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t mipCount = 0;
    std::int32_t maskChannel = -1;
    float maskCutoff = 0;
};

/// Where in a .glb file the lists of one mesh lie. A list that is not there, or is not coded, is at 0.
struct MeshRecord {
    std::uint32_t vertexCount = 0;
    std::uint32_t indexCount = 0;
    std::uint32_t indexBytes = 0;
    std::uint32_t indices = 0;
    std::uint32_t positions = 0;
    std::uint32_t normals = 0;
    std::uint32_t tangents = 0;
    std::array<std::uint32_t, kUvSetCount> uvs{};
    std::array<std::int32_t, kUvSetCount> uvBits{};
};

/// Calls `visit` with the place and the list of each attribute of the vertices.
template <class Record, class Visitor>
void forEachList(Record& record, MeshArrays& mesh, const Visitor& visit) {
    visit(record.positions, mesh.positions);
    visit(record.normals, mesh.normals);
    visit(record.tangents, mesh.tangents);
    for (int set = 0; set < kUvSetCount; ++set) visit(record.uvs[set], mesh.uvs[set]);
}

}  // namespace sconce::packed
