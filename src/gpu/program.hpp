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

/// A vertex and a fragment shader, linked. Each sampler gets a texture unit of its own.
class Program {
public:
    /// The sources have no preamble. Throws `Error` with the driver's complaint, under `name`.
    Program(Device& device, const std::string& name, const std::string& vertexSource,
            const std::string& fragmentSource);

    void bindBlock(const char* block, int binding) const;
    void use() const;

    // These need `use` first. A uniform that this variant of the shader lacks is passed over.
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
        int location = -1;  // OpenGL ignores this one.
        int unit = -1;
    };

    void listUniforms();
    const Uniform& find(std::string_view name) const;

    Device* device_;
    Handle handle_;
    std::vector<Uniform> uniforms_;  // Sorted by name.
    Uniform absent_;
};

}  // namespace sconce::gpu
