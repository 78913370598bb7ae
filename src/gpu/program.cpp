#include "gpu/program.hpp"

#include <algorithm>
#include <array>

#include <glad/gl.h>

#include "sconce/error.hpp"

namespace sconce::gpu {
namespace {

template <class GetLog>
std::string firstLineOfLog(GLuint object, GetLog getLog) {
    std::array<char, 512> log{};
    getLog(object, log.size(), nullptr, log.data());
    const std::string text = log.data();
    return text.substr(0, text.find('\n'));
}

Handle compile(GLenum stage, Api api, const std::string& name, const std::string& source) {
    Handle shader(glCreateShader(stage), [](GLuint object) { glDeleteShader(object); });
    const std::string text = std::string(shaderPreamble(api)) + source;
    const char* start = text.c_str();
    glShaderSource(shader.name(), 1, &start, nullptr);
    glCompileShader(shader.name());
    GLint compiled = 0;
    glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
    if (compiled == 0) throw Error(name, firstLineOfLog(shader.name(), glGetShaderInfoLog));
    return shader;
}

bool isSampler(GLenum type) {
    constexpr std::array<GLenum, 8> kSamplers{GL_SAMPLER_2D,
                                              GL_SAMPLER_3D,
                                              GL_SAMPLER_CUBE,
                                              GL_SAMPLER_2D_ARRAY,
                                              GL_SAMPLER_2D_SHADOW,
                                              GL_INT_SAMPLER_2D,
                                              GL_SAMPLER_2D_ARRAY_SHADOW,
                                              GL_UNSIGNED_INT_SAMPLER_2D};
    return std::find(kSamplers.begin(), kSamplers.end(), type) != kSamplers.end();
}

}  // namespace

std::string_view shaderPreamble(Api api) {
    if (api == Api::Gl) return "#version 330 core\n";
    return "#version 300 es\n"
           "precision highp float;\n"
           "precision highp int;\n"
           "precision highp sampler2D;\n"
           "precision highp sampler3D;\n"
           "precision highp samplerCube;\n"
           "precision highp sampler2DArray;\n"
           "precision highp sampler2DArrayShadow;\n";
}

Program::Program(Device& device, const std::string& name, const std::string& vertexSource,
                 const std::string& fragmentSource)
    : device_(&device), handle_(glCreateProgram(), [](GLuint object) { glDeleteProgram(object); }) {
    const Api api = device.capabilities().api;
    const Handle vertex = compile(GL_VERTEX_SHADER, api, name, vertexSource);
    const Handle fragment = compile(GL_FRAGMENT_SHADER, api, name, fragmentSource);
    glAttachShader(handle_.name(), vertex.name());
    glAttachShader(handle_.name(), fragment.name());
    glLinkProgram(handle_.name());
    GLint linked = 0;
    glGetProgramiv(handle_.name(), GL_LINK_STATUS, &linked);
    if (linked == 0) throw Error(name, firstLineOfLog(handle_.name(), glGetProgramInfoLog));
    listUniforms();
}

void Program::listUniforms() {
    use();
    GLint count = 0;
    glGetProgramiv(handle_.name(), GL_ACTIVE_UNIFORMS, &count);
    int nextUnit = 0;
    for (int i = 0; i < count; ++i) {
        std::array<char, 128> name{};
        GLint size = 0;
        GLenum type = 0;
        glGetActiveUniform(handle_.name(), i, name.size(), nullptr, &size, &type, name.data());
        Uniform uniform{.name = name.data(), .location = glGetUniformLocation(handle_.name(), name.data())};
        if (uniform.location < 0) continue;  // A member of a block.
        if (uniform.name.ends_with("[0]")) uniform.name.resize(uniform.name.size() - 3);
        if (isSampler(type)) {
            uniform.unit = nextUnit++;
            glUniform1i(uniform.location, uniform.unit);
        }
        uniforms_.push_back(std::move(uniform));
    }
    std::sort(uniforms_.begin(), uniforms_.end(), [](const Uniform& a, const Uniform& b) { return a.name < b.name; });
}

const Program::Uniform& Program::find(std::string_view name) const {
    const auto found = std::partition_point(uniforms_.begin(), uniforms_.end(),
                                            [&](const Uniform& uniform) { return uniform.name < name; });
    return found != uniforms_.end() && found->name == name ? *found : absent_;
}

void Program::bindBlock(const char* block, int binding) const {
    const GLuint index = glGetUniformBlockIndex(handle_.name(), block);
    if (index != GL_INVALID_INDEX) glUniformBlockBinding(handle_.name(), index, binding);
}

void Program::use() const {
    glUseProgram(handle_.name());
}

void Program::set(std::string_view name, int value) const {
    glUniform1i(find(name).location, value);
}

void Program::set(std::string_view name, float value) const {
    glUniform1f(find(name).location, value);
}

void Program::set(std::string_view name, const glm::vec2& value) const {
    glUniform2fv(find(name).location, 1, &value.x);
}

void Program::set(std::string_view name, const glm::vec3& value) const {
    glUniform3fv(find(name).location, 1, &value.x);
}

void Program::set(std::string_view name, const glm::vec4& value) const {
    glUniform4fv(find(name).location, 1, &value.x);
}

void Program::set(std::string_view name, std::span<const glm::vec4> values) const {
    if (!values.empty()) glUniform4fv(find(name).location, static_cast<GLsizei>(values.size()), &values[0].x);
}

void Program::set(std::string_view name, std::span<const glm::mat3x2> values) const {
    glUniformMatrix3x2fv(find(name).location, static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0].x);
}

void Program::set(std::string_view name, const glm::mat4& value) const {
    glUniformMatrix4fv(find(name).location, 1, GL_FALSE, &value[0].x);
}

void Program::set(std::string_view name, const Texture& texture, const Sampling& sampling) const {
    if (const int unit = find(name).unit; unit >= 0) device_->bindTexture(unit, texture, sampling);
}

}  // namespace sconce::gpu
