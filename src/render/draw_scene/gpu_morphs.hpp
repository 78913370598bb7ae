#pragma once

#include <span>
#include <vector>

#include "gpu/texture.hpp"
#include "sconce/mesh.hpp"

namespace sconce::render {

/// A mesh's morph targets, as `morph.glsl` reads them. Each keeps only the run of vertices that it moves.
class GpuMorphs {
public:
    /// An element of `MorphBlock`.
    struct Run {
        std::uint32_t firstVertex = 0;
        std::uint32_t vertexCount = 0;
        std::uint32_t firstTexel = 0;
        float weight = 0;
    };

    explicit GpuMorphs(const Mesh& mesh);

    /// Two texels for each vertex of each run: the offsets of its position and of its normal.
    const gpu::Texture& offsets() const { return offsets_; }
    /// Those that these weights bring into play.
    std::vector<Run> runsFor(std::span<const float> weights) const;

private:
    std::vector<Run> runs_;
    gpu::Texture offsets_;
};

}  // namespace sconce::render
