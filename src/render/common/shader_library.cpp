#include "render/common/shader_library.hpp"

#include <charconv>

#include <fmt/core.h>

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

// A snippet's lines are numbered from here on, which is the one mark that every driver's complaint repeats.
constexpr int kLineBeforeSnippet = 100'000;

// The file after any snippet and its macros, with each `#include "file"` replaced by that file the first time it is
// met.
std::string composeShader(std::string_view file, const std::string& macros, const std::string& snippet,
                          bool declaresTime) {
    std::string source;
    std::set<std::string_view> included;
    if (!snippet.empty()) {
        appendFile("snippet.glsl", included, source);
        if (!declaresTime) source += fmt::format("uniform float {}time;\n", kSnippetPrefix);
        source += fmt::format("#line {}\n{}#line 1\n", kLineBeforeSnippet + 1, snippet);
    }
    source += macros;
    appendFile(file, included, source);
    return source;
}

// Drivers write "0:100012(5): error: cause", "ERROR: 0:100012: cause" or "0(100012) : error C1008: cause".
Error blamedOnSnippet(std::string complaint, const std::string& file) {
    for (std::size_t at = 0; (at = complaint.find(kSnippetPrefix)) != std::string::npos;)
        complaint.erase(at, kSnippetPrefix.size());
    complaint.erase(0, complaint.find(": ") + 2);  // The program's name.
    constexpr const char* kDigits = "0123456789";
    for (std::size_t at = 0; (at = complaint.find_first_of(kDigits, at)) != std::string::npos;) {
        int line = 0;
        std::from_chars(&complaint[at], complaint.data() + complaint.size(), line);
        at = std::min(complaint.find_first_not_of(kDigits, at), complaint.size());
        if (line <= kLineBeforeSnippet) continue;
        std::string_view cause =
            std::string_view(complaint).substr(std::min(complaint.find(": ", at), complaint.size()));
        for (const std::string_view lead : {": ", "error: "})
            cause.remove_prefix(cause.starts_with(lead) ? lead.size() : 0);
        return {fmt::format("{}:{}", file, line - kLineBeforeSnippet), std::string(cause)};
    }
    return {file, complaint};
}

}  // namespace

const gpu::Program& ShaderLibrary::use(const std::string& vertexFile, const std::string& fragmentFile,
                                       const Features& features) {
    const Snippet& snippet = features.snippet_.first;
    const std::string name = vertexFile + " with " + fragmentFile;
    const std::string macros = features.text() + (multiview_ ? "#define MULTIVIEW\n" : "");
    const auto link = [&] {
        const std::string extension = multiview_ ? "#extension GL_OVR_multiview2 : require\n" : "";
        const std::string vertex = extension + (multiview_ ? "layout(num_views = 2) in;\n" : "") +
                                   composeShader(vertexFile, macros, snippet.vertexSource, snippet.declaresTime);
        gpu::Program program(
            device_, name, vertex,
            extension + composeShader(fragmentFile, macros, snippet.surfaceSource, snippet.declaresTime), store_.get());
        program.bindBlock("LampMapBlock", kLampMapBinding);
        program.bindBlock("JointBlock", kJointBinding);
        program.bindBlock("MorphBlock", kMorphBinding);
        return program;
    };
    try {
        const gpu::Program& variant =
            memoized(programs_, name + "\n" + macros + snippet.vertexSource + snippet.surfaceSource, link);
        use(variant);
        return variant;
    } catch (const Error& error) {
        if (features.snippet_.second.empty()) throw;
        throw blamedOnSnippet(error.what(), features.snippet_.second);
    }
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
