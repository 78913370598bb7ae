#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/handle.hpp"

namespace sconce::gpu {

enum class BufferUse {
    Vertices,  ///< Written once.
    Stream,    ///< Vertices or instances that are written for each pass.
    Uniforms,
};

class Buffer {
public:
    explicit Buffer(BufferUse use);

    /// Replaces the contents. Earlier draws keep what they were given.
    template <class Element>
    void write(const std::vector<Element>& elements) {
        write(elements.data(), elements.size() * sizeof(Element));
    }
    void write(const void* data, std::size_t bytes);

    /// Feeds the uniform blocks that `Program::bindBlock` gave this binding.
    void bindAsBlock(int binding) const;

    unsigned name() const { return handle_.name(); }

private:
    Handle handle_;
    BufferUse use_;
};

/// A shader gets the last as integers, and the others as floats.
enum class Component { Float, Half, Snorm16, Unorm16, Unorm8, Uint32 };

/// Where a vertex shader's input lies in a buffer.
struct Attribute {
    int location = 0;
    int components = 0;
    Component type = Component::Float;
    std::size_t offset = 0;
    std::size_t stride = 0;  ///< 0 for tightly packed.
    bool perInstance = false;
};

/// Indices, and the attributes that they point into. The attributes' buffers must outlive it.
class VertexArray {
public:
    VertexArray();

    /// Stores them in 16 bits where they fit.
    void setIndices(std::span<const std::uint32_t> indices);
    void setAttribute(const Buffer& buffer, const Attribute& attribute);
    /// For a buffer whose elements are made of `vec4`s, one element for each instance. They fill the locations from
    /// `location` on. OpenGL ES 3.0 cannot start a draw at any instance but the first, so this starts at
    /// `firstElement`.
    void setInstanceVectors(const Buffer& buffer, int location, std::size_t elementSize, std::size_t firstElement = 0);

    void bind() const;
    std::size_t indexSize() const { return indexSize_; }

private:
    Handle handle_;
    Handle indices_;
    std::size_t indexSize_ = 0;
};

/// OpenGL takes offsets into buffers as pointers.
inline const void* offsetPointer(std::size_t offset) {
    return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace sconce::gpu
