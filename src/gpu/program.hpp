#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>

#include "gpu/device.hpp"

namespace sconce::gpu {

/// The lines that make one dialect valid as GLSL 330 or as GLSL ES 300.
std::string_view shaderPreamble(Api api);

/// A linked program, as one driver saved it.
struct ProgramBinary {
    unsigned format = 0;
    Bytes bytes;
};

/// Keeps programs between runs. A key is a long text, of all that a binary depends on.
class ProgramStore {
public:
    virtual ~ProgramStore() = default;
    virtual std::optional<ProgramBinary> load(std::string_view key) const = 0;
    virtual void save(std::string_view key, const ProgramBinary& binary) const = 0;
};

/// A vertex and a fragment shader, linked. Each sampler gets a texture unit of its own.
class Program {
public:
    /// The sources have no preamble, and may start with one `#extension`. Throws `Error` with the driver's complaint,
    /// under `name`.
    Program(Device& device, const std::string& name, const std::string& vertexSource, const std::string& fragmentSource,
            const ProgramStore* store = nullptr);

    void bindBlock(const char* block, int binding) const;
    void use() const;

    // These need `use` first. A uniform that this variant of the shader lacks, or has that value, is passed over.
    void set(std::string_view name, int value) const;
    void set(std::string_view name, float value) const;
    void set(std::string_view name, const glm::vec2& value) const;
    void set(std::string_view name, const glm::vec3& value) const;
    void set(std::string_view name, const glm::vec4& value) const;
    void set(std::string_view name, std::span<const glm::vec4> values) const;
    void set(std::string_view name, std::span<const glm::mat3x2> values) const;
    void set(std::string_view name, const glm::mat4& value) const;
    void set(std::string_view name, const Texture& texture, const Sampling& sampling = {}) const;

private:
    struct Uniform {
        std::string name;
        int location = -1;
        int unit = -1;
        mutable Bytes value;  // As it was last set.
    };

    void link(const std::string& name, const std::string& vertexSource, const std::string& fragmentSource);
    bool adopt(const ProgramBinary& binary);
    ProgramBinary binary() const;
    int parameter(unsigned name) const;
    void listUniforms();
    const Uniform& find(std::string_view name) const;
    /// Null if the uniform is absent, or holds that value already.
    const Uniform* change(std::string_view name, const void* value, std::size_t bytes) const;

    Device* device_;
    Handle handle_;
    std::vector<Uniform> uniforms_;  // Sorted by name.
    Uniform absent_;
};

}  // namespace sconce::gpu
