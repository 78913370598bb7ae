#pragma once

#include "gpu/program.hpp"
#include "sconce/terrain.hpp"

namespace sconce::render {

/// A terrain's `LightmapCuts` in one texture, for terrain_cuts.glsl. It starts with the root of each tile, four to a
/// texel and 0 for none. Each later texel is a node: its vector, its distance, and the texel behind it.
class CutTable {
public:
    CutTable(const LightmapCuts& cuts, int pageSide);

    /// Needs the program in use.
    void bind(const gpu::Program& program) const;

private:
    float tilesPerUv_;
    int tilesAcross_;
    gpu::Texture table_;
};

}  // namespace sconce::render
