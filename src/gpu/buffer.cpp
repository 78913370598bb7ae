#include "gpu/buffer.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include <glad/gl.h>

namespace sconce::gpu {
namespace {

Handle makeBuffer() {
    return Handle::generate(glGenBuffers, [](GLuint name) { glDeleteBuffers(1, &name); });
}

}  // namespace

Buffer::Buffer(BufferUse use) : handle_(makeBuffer()), use_(use) {}

void Buffer::write(const void* data, std::size_t bytes) {
    const GLenum target = use_ == BufferUse::Uniforms ? GL_UNIFORM_BUFFER : GL_ARRAY_BUFFER;
    glBindBuffer(target, name());
    glBufferData(target, static_cast<GLsizeiptr>(bytes), data,
                 use_ == BufferUse::Vertices ? GL_STATIC_DRAW : GL_STREAM_DRAW);
}

void Buffer::bindAsBlock(int binding) const {
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, name());
}

VertexArray::VertexArray()
    : handle_(Handle::generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); })) {}

void VertexArray::setIndices(std::span<const std::uint32_t> indices) {
    bind();
    indices_ = makeBuffer();
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
    const auto upload = [&](const auto& values) {
        indexSize_ = sizeof(values[0]);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(values.size() * indexSize_), values.data(),
                     GL_STATIC_DRAW);
    };
    constexpr std::uint32_t kRestartIndex = 0xffff;  // Always in force in WebGL.
    if (std::all_of(indices.begin(), indices.end(), [](std::uint32_t index) { return index < kRestartIndex; })) {
        upload(std::vector<std::uint16_t>(indices.begin(), indices.end()));
    } else {
        upload(indices);
    }
}

void VertexArray::setAttribute(const Buffer& buffer, const Attribute& attribute) {
    constexpr std::array<GLenum, 5> kTypes{GL_FLOAT, GL_HALF_FLOAT, GL_SHORT, GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE};
    const auto stride = static_cast<GLsizei>(attribute.stride);
    const void* offset = offsetPointer(attribute.offset);
    const bool normalized = attribute.type != Component::Float && attribute.type != Component::Half;
    bind();
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
    glEnableVertexAttribArray(attribute.location);
    if (attribute.type == Component::Uint32) {
        glVertexAttribIPointer(attribute.location, attribute.components, GL_UNSIGNED_INT, stride, offset);
    } else {
        const GLenum type = kTypes[static_cast<int>(attribute.type)];
        glVertexAttribPointer(attribute.location, attribute.components, type, normalized, stride, offset);
    }
    glVertexAttribDivisor(attribute.location, attribute.perInstance ? 1 : 0);
}

void VertexArray::setInstanceVectors(const Buffer& buffer, int location, std::size_t elementSize,
                                     std::size_t firstElement) {
    constexpr std::size_t kVectorSize = 4 * sizeof(float);
    assert(elementSize % kVectorSize == 0);
    for (std::size_t offset = 0; offset < elementSize; offset += kVectorSize)
        setAttribute(buffer, {location++, 4, Component::Float, firstElement * elementSize + offset, elementSize, true});
}

void VertexArray::bind() const {
    glBindVertexArray(handle_.name());
}

}  // namespace sconce::gpu
