#pragma once

#include "render/frame.hpp"
#include "render/material_textures.hpp"

namespace sconce::render {

/// The optional attributes that a mesh has.
struct VertexTraits {
    bool tangents = false;
    bool secondUvs = false;
    bool colors = false;

    bool operator==(const VertexTraits&) const = default;
};

/// A material as `mesh.vert` and `mesh.frag` take it in one mode, with only the maps and terms that show there.
class MaterialBinding {
public:
    MaterialBinding(const Material& material, const VertexTraits& traits, int page, const Frame& frame,
                    const Context& context, MaterialTextures& textures);

    const gpu::Program& program() const { return *program_; }

    /// Sets the uniforms and textures of the program in use.
    void bind() const;

private:
    struct BoundMap {
        const char* sampler;
        const gpu::Texture* texture;
        gpu::Sampling sampling;
    };

    void addMaps(Features& features, const VertexTraits& traits, const Context& context, MaterialTextures& textures);

    Material material_;
    const gpu::Program* program_ = nullptr;
    std::vector<BoundMap> maps_;
    /// For each slot, and last for the maps that are placed alike.
    std::array<glm::mat3x2, kMapSlotCount + 1> uvTransforms_{};
};

}  // namespace sconce::render
