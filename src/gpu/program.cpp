#include "gpu/program.hpp"

#include <algorithm>
#include <array>

#include <glad/gl.h>

#include "sconce/error.hpp"

namespace sconce::gpu {
namespace {

// Warnings may come before it.
template <class GetLog>
std::string firstErrorInLog(GLuint object, GetLog getLog) {
    std::array<char, 4096> log{};
    getLog(object, log.size(), nullptr, log.data());
    const std::string text = log.data();
    const std::size_t error = std::min(text.find("error"), text.find("ERROR"));
    const std::size_t start = error == std::string::npos ? 0 : text.rfind('\n', error) + 1;
    return text.substr(start, text.find('\n', start) - start);
}

Handle compile(GLenum stage, Api api, const std::string& source) {
    Handle shader(glCreateShader(stage), [](GLuint object) { glDeleteShader(object); });
    // An extension must be asked for before the preamble's first statement.
    const std::size_t extension = source.starts_with("#extension") ? source.find('\n') + 1 : 0;
    std::string text = std::string(shaderPreamble(api)) + source.substr(extension);
    text.insert(text.find('\n') + 1, source, 0, extension);
    const char* start = text.c_str();
    glShaderSource(shader.name(), 1, &start, nullptr);
    glCompileShader(shader.name());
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
                 const std::string& fragmentSource, const ProgramStore* store)
    : device_(&device), handle_(glCreateProgram(), [](GLuint object) { glDeleteProgram(object); }) {
    const Capabilities& gpu = device.capabilities();
    if (store == nullptr || !gpu.programBinaries) {
        link(name, vertexSource, fragmentSource);
    } else {
        const std::string key =
            gpu.name + '\n' + gpu.version + '\n' + std::string(shaderPreamble(gpu.api)) + vertexSource + fragmentSource;
        if (const std::optional<ProgramBinary> kept = store->load(key); !kept || !adopt(*kept)) {
            glProgramParameteri(handle_.name(), GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
            link(name, vertexSource, fragmentSource);
            if (const ProgramBinary linked = binary(); !linked.bytes.empty()) store->save(key, linked);
        }
    }
    listUniforms();
}

void Program::link(const std::string& name, const std::string& vertexSource, const std::string& fragmentSource) {
    const Api api = device_->capabilities().api;
    const Handle vertex = compile(GL_VERTEX_SHADER, api, vertexSource);
    const Handle fragment = compile(GL_FRAGMENT_SHADER, api, fragmentSource);
    glAttachShader(handle_.name(), vertex.name());
    glAttachShader(handle_.name(), fragment.name());
    glLinkProgram(handle_.name());
    if (parameter(GL_LINK_STATUS) != 0) return;
    // Asking any sooner would keep a driver from compiling the two side by side.
    for (const GLuint shader : {vertex.name(), fragment.name()}) {
        GLint compiled = 0;
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        if (compiled == 0) throw Error(name, firstErrorInLog(shader, glGetShaderInfoLog));
    }
    throw Error(name, firstErrorInLog(handle_.name(), glGetProgramInfoLog));
}

// A driver may refuse any binary. One of a format that it no longer has is an error too, which must not stay pending.
bool Program::adopt(const ProgramBinary& binary) {
    glProgramBinary(handle_.name(), binary.format, binary.bytes.data(), static_cast<GLsizei>(binary.bytes.size()));
    if (parameter(GL_LINK_STATUS) != 0) return true;
    glGetError();
    return false;
}

ProgramBinary Program::binary() const {
    ProgramBinary binary{.bytes = Bytes(parameter(GL_PROGRAM_BINARY_LENGTH))};
    GLsizei length = 0;
    if (!binary.bytes.empty()) {
        glGetProgramBinary(handle_.name(), static_cast<GLsizei>(binary.bytes.size()), &length, &binary.format,
                           binary.bytes.data());
    }
    binary.bytes.resize(length);
    return binary;
}

int Program::parameter(unsigned name) const {
    GLint value = 0;
    glGetProgramiv(handle_.name(), name, &value);
    return value;
}

void Program::listUniforms() {
    use();
    const int count = parameter(GL_ACTIVE_UNIFORMS);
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

const Program::Uniform* Program::change(std::string_view name, const void* value, std::size_t bytes) const {
    const Uniform& uniform = find(name);
    const auto* first = static_cast<const std::uint8_t*>(value);
    if (uniform.location < 0 || bytes == 0 ||
        std::equal(first, first + bytes, uniform.value.begin(), uniform.value.end()))
        return nullptr;
    uniform.value.assign(first, first + bytes);
    return &uniform;
}

void Program::bindBlock(const char* block, int binding) const {
    const GLuint index = glGetUniformBlockIndex(handle_.name(), block);
    if (index != GL_INVALID_INDEX) glUniformBlockBinding(handle_.name(), index, binding);
}

void Program::use() const {
    glUseProgram(handle_.name());
}

void Program::set(std::string_view name, int value) const {
    if (const Uniform* uniform = change(name, &value, sizeof value)) glUniform1i(uniform->location, value);
}

void Program::set(std::string_view name, float value) const {
    if (const Uniform* uniform = change(name, &value, sizeof value)) glUniform1f(uniform->location, value);
}

void Program::set(std::string_view name, const glm::vec2& value) const {
    if (const Uniform* uniform = change(name, &value, sizeof value)) glUniform2fv(uniform->location, 1, &value.x);
}

void Program::set(std::string_view name, const glm::vec3& value) const {
    if (const Uniform* uniform = change(name, &value, sizeof value)) glUniform3fv(uniform->location, 1, &value.x);
}

void Program::set(std::string_view name, const glm::vec4& value) const {
    if (const Uniform* uniform = change(name, &value, sizeof value)) glUniform4fv(uniform->location, 1, &value.x);
}

void Program::set(std::string_view name, std::span<const glm::vec4> values) const {
    if (const Uniform* uniform = change(name, values.data(), values.size_bytes()))
        glUniform4fv(uniform->location, static_cast<GLsizei>(values.size()), &values[0].x);
}

void Program::set(std::string_view name, std::span<const glm::mat3x2> values) const {
    if (const Uniform* uniform = change(name, values.data(), values.size_bytes()))
        glUniformMatrix3x2fv(uniform->location, static_cast<GLsizei>(values.size()), GL_FALSE, &values[0][0].x);
}

void Program::set(std::string_view name, const glm::mat4& value) const {
    if (const Uniform* uniform = change(name, &value, sizeof value))
        glUniformMatrix4fv(uniform->location, 1, GL_FALSE, &value[0].x);
}

void Program::set(std::string_view name, const Texture& texture, const Sampling& sampling) const {
    if (const int unit = find(name).unit; unit >= 0) device_->bindTexture(unit, texture, sampling);
}

}  // namespace sconce::gpu
