#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "gpu/program.hpp"
#include "scene/snippet.hpp"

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

    /// Puts a material's own code before the engine's. The snippet is copied.
    Features& insert(const Snippet& snippet, std::string file) {
        snippet_ = {snippet, std::move(file)};
        return add("CUSTOM_VERTEX", !snippet.vertexSource.empty())
            .add("CUSTOM_SURFACE", !snippet.surfaceSource.empty());
    }

    const std::string& text() const { return text_; }

private:
    friend class ShaderLibrary;

    std::pair<Snippet, std::string> snippet_;
    std::string text_;
};

/// The bindings of the uniform blocks in `shadows.glsl`, `placement.glsl` and `morph.glsl`.
inline constexpr int kLampMapBinding = 0;
inline constexpr int kJointBinding = 1;
inline constexpr int kMorphBinding = 2;

/// The uniforms that all programs have alike. They are no blocks: a phone's GPU keeps plain uniforms in registers, but
/// may load a block's for each pixel.
enum class SharedUniforms { Camera, Light };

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
    /// The same for one that the other has returned.
    void use(const gpu::Program& variant);

    /// While it is on, the first `use` gives variants that draw both layers of a `gpu::StereoTarget`.
    void setMultiview(bool on) { multiview_ = on; }
    bool isMultiview() const { return multiview_; }

    /// Has `set` called for each program when it is next put in use.
    void share(SharedUniforms which, std::function<void(const gpu::Program&)> set);

private:
    struct Shared {
        std::function<void(const gpu::Program&)> set;
        std::set<const gpu::Program*> given;
    };

    gpu::Device& device_;
    std::shared_ptr<const gpu::ProgramStore> store_;
    std::map<std::string, gpu::Program> programs_;
    std::array<Shared, 2> shared_;
    bool multiview_ = false;
};

}  // namespace sconce::render
