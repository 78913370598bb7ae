#include "render/materials/gpu_snippet.hpp"

#include "assets/images/pixel_source.hpp"

namespace sconce::render {

gpu::Edge edgeOf(Wrap wrap) {
    return wrap == Wrap::Repeat ? gpu::Edge::Repeat : wrap == Wrap::Mirror ? gpu::Edge::Mirror : gpu::Edge::Clamp;
}

GpuSnippet::GpuSnippet(const Shader& shader, const Context& context, GpuTextures& textures)
    : context_(context), snippet_(readSnippet(shader)) {
    for (const Snippet::Uniform& uniform : snippet_.uniforms) {
        Input& input = inputs_.emplace_back(Input{uniform, std::string(kSnippetPrefix) + uniform.name});
        for (const auto& [name, value] : shader.uniforms) {
            if (name == uniform.name) input.value = value;
        }
        for (const Shader::Sampler& sampler : shader.textures) {
            const Map& map = sampler.map;
            if (sampler.name != uniform.name || !map || !hasPixels(context.world.scene.textures[map.texture])) continue;
            input.texture = &textures.get(map.texture, useOf(sampler));
            input.sampling = {.edgeU = edgeOf(map.wrapU),
                              .edgeV = edgeOf(map.wrapV),
                              .nearest = map.nearest,
                              .anisotropy = context.anisotropy};
        }
        if (uniform.kind == Snippet::Uniform::Kind::Texture && input.texture == nullptr && !white_)
            white_ = gpu::Texture(PackedTexture{.width = 1, .height = 1, .mips = {Bytes(4, 255)}});
    }
}

// Materials with one source share a program, so each sets every uniform.
void GpuSnippet::bind(const gpu::Program& program, const world::Look* look) const {
    static const std::string timeName = std::string(kSnippetPrefix) + "time";
    program.set(timeName, static_cast<float>(context_.world.time));
    for (const Input& input : inputs_) {
        const std::string& name = input.nameInProgram;
        const bool isOwn = look != nullptr && look->uniforms.contains(input.uniform.name);
        const glm::vec4 value = (isOwn ? look->uniforms.at(input.uniform.name) : input.value).numbers;
        if (input.uniform.kind == Snippet::Uniform::Kind::Texture) {
            program.set(name, input.texture != nullptr ? *input.texture : white_, input.sampling);
        } else if (input.uniform.kind == Snippet::Uniform::Kind::Whole) {
            program.set(name, static_cast<int>(std::lround(value.x)));
        } else if (input.uniform.count == 1) {
            program.set(name, value.x);
        } else if (input.uniform.count == 2) {
            program.set(name, glm::vec2(value));
        } else if (input.uniform.count == 3) {
            program.set(name, glm::vec3(value));
        } else {
            program.set(name, value);
        }
    }
}

}  // namespace sconce::render
