#pragma once

#include "render/frame.hpp"

namespace sconce::render {

/// A terrain's layers as `terrain_layers.glsl` takes them. Whatever the size, format and channels of their maps,
/// they are redrawn into two arrays, so that a pixel can read any layer with the same two fetches.
class LayerMaps {
public:
    /// Leaves some other target bound.
    explicit LayerMaps(const Context& context);

    /// The distance beyond which the maps have faded to their means.
    float reach() const { return reach_; }

    void addFeatures(Features& features) const;
    /// Needs the program in use.
    void bind(const gpu::Program& program, const gpu::Sampling& sampling) const;

private:
    gpu::Texture tones_;  // The colour over its mean, and the roughness.
    gpu::Texture normals_;
    std::vector<glm::vec4> constants_;
    float reach_ = 0;
};

}  // namespace sconce::render
