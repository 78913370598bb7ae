#include "render/common/shader_library.hpp"

#include "core/containers.hpp"
#include "sconce/error.hpp"

namespace sconce::render {
namespace {

void appendFile(std::string_view name, std::set<std::string_view>& included, std::string& source) {
    if (!included.insert(name).second) return;
    std::string_view rest = shaderFile(name);
    if (rest.empty()) throw Error(std::string(name), "there is no such shader");

    constexpr std::string_view kInclude = "#include \"";
    for (std::size_t at = rest.find(kInclude); at != std::string_view::npos; at = rest.find(kInclude)) {
        source += rest.substr(0, at);
        rest.remove_prefix(at + kInclude.size());
        const std::size_t length = rest.find('"');
        appendFile(rest.substr(0, length), included, source);
        rest.remove_prefix(length + 1);
    }
    source += rest;
}

// The file after its features, with each `#include "file"` replaced by that file the first time it is met.
std::string composeShader(std::string_view file, const Features& features) {
    std::string source = features.text();
    std::set<std::string_view> included;
    appendFile(file, included, source);
    return source;
}

}  // namespace

const gpu::Program& ShaderLibrary::use(const std::string& vertexFile, const std::string& fragmentFile,
                                       const Features& features) {
    const std::string name = vertexFile + " with " + fragmentFile;
    const gpu::Program& variant = memoized(programs_, name + "\n" + features.text(), [&] {
        gpu::Program program(device_, name, composeShader(vertexFile, features), composeShader(fragmentFile, features),
                             store_.get());
        program.bindBlock("LampMapBlock", kLampMapBinding);
        program.bindBlock("JointBlock", kJointBinding);
        program.bindBlock("MorphBlock", kMorphBinding);
        return program;
    });
    use(variant);
    return variant;
}

void ShaderLibrary::use(const gpu::Program& variant) {
    variant.use();
    for (Shared& shared : shared_) {
        if (shared.set && shared.given.insert(&variant).second) shared.set(variant);
    }
}

void ShaderLibrary::share(SharedUniforms which, std::function<void(const gpu::Program&)> set) {
    shared_[static_cast<int>(which)] = {std::move(set)};
}

}  // namespace sconce::render
