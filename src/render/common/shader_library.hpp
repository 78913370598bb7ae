#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "gpu/program.hpp"

namespace sconce::render {

/// The macros that specialise a shader. A level's own numbers go in uniforms, so that levels share their programs.
class Features {
public:
    Features& add(std::string_view name, bool wanted = true) { return wanted ? define(name, "") : *this; }
    Features& define(std::string_view name, std::string_view value) {
        text_.append("#define ").append(name).append(" ").append(value).append("\n");
        return *this;
    }
    Features& define(std::string_view name, std::size_t count) { return define(name, std::to_string(count)); }

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

/// The bindings of the uniform blocks in `camera.glsl`, `light_block.glsl`, `mesh.vert` and `morph.glsl`.
inline constexpr int kCameraBinding = 0;
inline constexpr int kLightBinding = 1;
inline constexpr int kJointBinding = 2;
inline constexpr int kMorphBinding = 3;

/// The text of a shader file, by its name without the folder, as the build has embedded it. Empty if there is none.
std::string_view shaderFile(std::string_view name);

/// Compiles each variant once.
class ShaderLibrary {
public:
    explicit ShaderLibrary(gpu::Device& device) : device_(device) {}

    /// Null for none.
    void keepIn(std::shared_ptr<const gpu::ProgramStore> store) { store_ = std::move(store); }

    /// Puts a variant in use. The reference lasts as long as the library.
    const gpu::Program& use(const std::string& vertexFile, const std::string& fragmentFile, const Features& features);

private:
    gpu::Device& device_;
    std::shared_ptr<const gpu::ProgramStore> store_;
    std::map<std::string, gpu::Program> programs_;
};

}  // namespace sconce::render
