#pragma once

#include "render/materials/gpu_textures.hpp"

namespace sconce::render {

/// A terrain's layers as `terrain_layers.glsl` takes them. Whatever the size, format and channels of their maps,
/// they are redrawn into two arrays, so that a pixel can read any layer with the same two fetches.
class LayerMaps {
public:
    LayerMaps(const Context& context, GpuTextures& textures) : context_(context), textures_(textures) {}

    /// Redraws them if what they hold of a material has changed, and then leaves some other target bound.
    void update();

    /// The distance beyond which the maps have faded to their means.
    float reach() const;
    /// Needs the program in use.
    void bind(const gpu::Program& program, const gpu::Sampling& sampling) const;

private:
    struct Layer {
        Material drawn;
        glm::vec3 meanColor;
    };

    void redraw(GpuTextures& textures);

    const Context& context_;
    GpuTextures& textures_;
    std::vector<Layer> layers_;
    gpu::Texture tones_;  // The colour over its mean, and the roughness.
    gpu::Texture normals_;
};

}  // namespace sconce::render
