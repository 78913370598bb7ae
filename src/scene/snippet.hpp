#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sconce/material.hpp"

namespace sconce {

/// What a snippet's own names begin with once it has been read, so that none can meet one of the engine's.
inline constexpr std::string_view kSnippetPrefix = "snippet_";
inline constexpr std::size_t kMostSnippetBytes = 1 << 18;
inline constexpr std::size_t kMostSnippetTextures = 4;

/// A `Shader`'s source, made ready to go before the engine's own.
struct Snippet {
    struct Uniform {
        enum class Kind { Floats, Whole, Texture };

        std::string name;
        Kind kind = Kind::Floats;
        int count = 1;  ///< Of floats.
    };

    std::vector<Uniform> uniforms;  ///< Without `time`.
    /// Each holds `vertex()` or `surface()` and all that it calls, on their own lines. Empty if it has no such
    /// function.
    std::string vertexSource, surfaceSource;
    bool declaresTime = false;
    bool readsTime = false;
};

/// Reads only the declarations; a driver checks the rest. Throws `Error`, with the file and the line.
Snippet readSnippet(const Shader& shader);

/// Throws `Error` at `where` unless one of the uniforms has that name, and takes such a value.
void checkUniform(const std::vector<Snippet::Uniform>& declared, std::string_view name, const ShaderValue& value,
                  const std::string& where);

/// For messages.
inline std::string fileOf(const Shader& shader) {
    return shader.file.empty() ? "the shader" : shader.file;
}

}  // namespace sconce
