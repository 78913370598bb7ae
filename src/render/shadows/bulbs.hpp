#pragma once

#include <map>

#include "render/draw_scene/mesh_parts.hpp"

namespace sconce::render {

/// Finds the small closed mesh around a spot, which casts no shadow from it. The rule is that of the bake.
class Bulbs {
public:
    /// A part that has some of a bulb's triangles.
    struct Holder {
        int instance = 0;
        const MeshPiece* piece = nullptr;
        glm::dvec3 lampInObject{0};
        std::vector<gpu::IndexRange> rest;  ///< The piece without them.
    };

    Bulbs(const world::State& world, const MeshParts& parts) : world_(world), parts_(parts) {}

    /// Empty if it has no bulb. One that keeps its place around the lamp, as in a torch, is found only once.
    const std::vector<Holder>& around(const Light& spot);

private:
    std::vector<Holder> find(const Light& spot) const;

    const world::State& world_;
    const MeshParts& parts_;
    world::State::Revisions revisions_;
    std::map<const Light*, std::vector<Holder>> found_;
};

}  // namespace sconce::render
