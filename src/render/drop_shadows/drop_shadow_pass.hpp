#pragma once

#include "render/drop_shadows/shadow_decal.hpp"
#include "render/frame.hpp"

namespace sconce::render {

/// Darkens the baked floors under moving things, all in one draw call. It must follow the passes that draw floors.
class DropShadowPass : public Pass {
public:
    explicit DropShadowPass(const Context& context);

    void update() override;
    void drawOpaque(const Frame& frame) override;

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

    void addVertices(const Footprint& footprint, std::span<const DecalCorner> decal, const glm::dvec3& eye);

    const Context& context_;
    std::optional<world::State::Revisions> revisions_;
    std::vector<Shadow> shadows_;
    std::array<const gpu::Program*, kModeCount> programs_{};
    std::vector<Vertex> vertices_;
    gpu::Buffer buffer_{gpu::BufferUse::Stream};
    gpu::VertexArray array_;
};

}  // namespace sconce::render
