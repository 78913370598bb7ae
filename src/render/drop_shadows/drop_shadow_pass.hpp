#pragma once

#include "render/drop_shadows/footprints.hpp"
#include "render/lighting/lighting.hpp"

namespace sconce::render {

/// Darkens the baked floors under moving things, all in one draw call. It must follow the passes that draw floors.
class DropShadowPass {
public:
    DropShadowPass(const Context& context, const Lighting& lighting);

    void update();
    void linkProgram(Mode mode);
    bool anyInView(const Viewpoint& viewpoint) const;
    void draw(Drawing& drawing);

private:
    struct Shadow {
        Footprint footprint;
        std::optional<std::vector<DecalCorner>> decal;  // Cut when first seen, and kept while nothing moves.
    };
    // As in drop_shadow.vert.
    struct Vertex {
        glm::vec4 positionAndPull;
        glm::vec4 place;
        glm::vec4 shape;
    };

    void useProgram(Mode mode);
    void addVertices(const Footprint& footprint, std::span<const DecalCorner> decal, const glm::dvec3& eye);

    const Context& context_;
    const Lighting& lighting_;
    Stamp materialsSeen_ = 0;
    Stamp levelSeen_ = 0;
    Stamp moversSeen_ = 0;
    std::vector<int> shadowedSides_;  // For each material.
    std::vector<Shadow> shadows_;
    std::vector<Vertex> vertices_;
    gpu::Buffer buffer_{gpu::BufferUse::Stream};
    gpu::VertexArray array_;
};

}  // namespace sconce::render
