#pragma once

#include "render/materials/gpu_textures.hpp"

namespace sconce::render {

/// A material's own shader, with the values and textures of its uniforms.
class GpuSnippet {
public:
    /// Uploads the textures that are not yet on the GPU.
    GpuSnippet(const Shader& shader, const Context& context, GpuTextures& textures);

    const Snippet& snippet() const { return snippet_; }
    /// Needs the program in use. `look` may be null.
    void bind(const gpu::Program& program, const world::Look* look) const;

private:
    struct Input {
        Snippet::Uniform uniform;
        std::string nameInProgram;
        ShaderValue value;
        const gpu::Texture* texture = nullptr;
        gpu::Sampling sampling;
    };

    const Context& context_;
    Snippet snippet_;
    std::vector<Input> inputs_;
    gpu::Texture white_;  // For a sampler whose texture is missing.
};

gpu::Edge edgeOf(Wrap wrap);

}  // namespace sconce::render
