#pragma once

#include <map>
#include <string>
#include <string_view>

#include "gpu/program.hpp"

namespace sconce::render {

/// The macros that specialise a shader.
class Features {
public:
    Features& add(std::string_view name, bool wanted = true) { return wanted ? define(name, "") : *this; }
    Features& define(std::string_view name, std::string_view value);

    /// Declares a constant, for what lasts as long as the level. llvmpipe checks and loads every number of a uniform
    /// again for each few pixels, and eight of those cost as much as a texture fetch.
    Features& constant(std::string_view name, const glm::vec4& value);
    Features& constant(std::string_view name, std::span<const glm::vec4> values);

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

/// The bindings of the uniform blocks in `camera.glsl`, `light_block.glsl` and `mesh.vert`.
inline constexpr int kCameraBinding = 0;
inline constexpr int kLightBinding = 1;
inline constexpr int kJointBinding = 2;

/// A shader file after its features, with each `#include "file"` replaced by that file the first time it is met.
std::string composeShader(std::string_view file, const Features& features);

/// Compiles each variant once.
class ShaderLibrary {
public:
    explicit ShaderLibrary(gpu::Device& device) : device_(device) {}

    /// The reference lasts as long as the library. Keep it, as looking it up allocates.
    const gpu::Program& program(const std::string& vertexFile, const std::string& fragmentFile,
                                const Features& features);

private:
    gpu::Device& device_;
    std::map<std::string, gpu::Program> programs_;
};

}  // namespace sconce::render
