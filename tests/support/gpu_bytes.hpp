#pragma once

#include <string_view>

#include "sconce/window.hpp"

namespace sconce::test {

/// The bytes of texture memory that a renderer asks for, and later writes, if its loader is `GpuBytes::loader`.
struct GpuBytes {
    static inline std::size_t allocated = 0;
    static inline std::size_t rewritten = 0;

    /// Starts the counts again when it is asked for `glTexImage2D`, which each new renderer does once.
    static void* loader(const char* name) {
        const std::string_view function = name;
        if (function == "glTexImage2D") {
            allocated = rewritten = 0;
            return reinterpret_cast<void*>(image2D);
        }
        if (function == "glTexImage3D") return reinterpret_cast<void*>(image3D);
        if (function == "glCompressedTexImage2D") return reinterpret_cast<void*>(compressedImage2D);
        if (function == "glTexSubImage2D") return reinterpret_cast<void*>(subImage2D);
        return HeadlessContext::loader()(name);
    }

private:
    template <class... Arguments>
    static void pass(const char* name, Arguments... arguments) {
        reinterpret_cast<void (*)(Arguments...)>(HeadlessContext::loader()(name))(arguments...);
    }

    static std::size_t texelBytes(int format) {
        constexpr int kR8 = 0x8229, kRg8 = 0x822b, kRgba16F = 0x881a, kRgba32F = 0x8814;
        return format == kR8 ? 1 : format == kRg8 ? 2 : format == kRgba16F ? 8 : format == kRgba32F ? 16 : 4;
    }

    static void image2D(unsigned target, int mip, int format, int width, int height, int border, unsigned channels,
                        unsigned type, const void* data) {
        allocated += texelBytes(format) * width * height;
        pass("glTexImage2D", target, mip, format, width, height, border, channels, type, data);
    }

    static void image3D(unsigned target, int mip, int format, int width, int height, int depth, int border,
                        unsigned channels, unsigned type, const void* data) {
        allocated += texelBytes(format) * width * height * depth;
        pass("glTexImage3D", target, mip, format, width, height, depth, border, channels, type, data);
    }

    static void compressedImage2D(unsigned target, int mip, unsigned format, int width, int height, int border,
                                  int bytes, const void* data) {
        allocated += bytes;
        pass("glCompressedTexImage2D", target, mip, format, width, height, border, bytes, data);
    }

    // The renderer rewrites only RGB9E5 this way.
    static void subImage2D(unsigned target, int mip, int x, int y, int width, int height, unsigned channels,
                           unsigned type, const void* data) {
        rewritten += sizeof(std::uint32_t) * width * height;
        pass("glTexSubImage2D", target, mip, x, y, width, height, channels, type, data);
    }
};

}  // namespace sconce::test
