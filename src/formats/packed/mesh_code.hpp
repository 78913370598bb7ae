#pragma once

#include <memory>

#include "formats/packed/range_coder.hpp"
#include "sconce/mesh.hpp"

// A code for meshes. Positions, the numbers of the vertices and the order of the triangles are kept exactly, so that no
// crack opens and all that refers to them holds. Normals, tangents and UVs are rounded. A triangle's corners may turn.

namespace sconce::packed {

inline constexpr int kUvSetCount = 3;

/// Each list but the first two may be empty. Every vertex is in a triangle, and all of its numbers are finite.
struct MeshArrays {
    std::vector<std::uint32_t> indices;
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::vec4> tangents;
    std::array<std::vector<glm::vec2>, kUvSetCount> uvs;
    /// Each set's UVs become multiples of 2^-bits, of which there must be less than `kMostUvSteps` from 0.
    std::array<int, kUvSetCount> uvBits{};
};

inline constexpr int kMostUvSteps = 1 << 28;

/// Codes meshes one after another, and carries what it has learnt from each to the next.
class MeshCoder {
public:
    MeshCoder();
    ~MeshCoder();

    void encode(RangeEncoder& coder, MeshArrays mesh);
    /// Fills the lists, which must be as long as they were and have their `uvBits`.
    void decode(RangeDecoder& coder, MeshArrays& mesh);

    struct Knowledge;

private:
    std::unique_ptr<Knowledge> knowledge_;
};

}  // namespace sconce::packed
