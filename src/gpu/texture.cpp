#include "gpu/texture.hpp"

#include <array>
#include <cassert>

#include <fmt/core.h>
#include <glad/gl.h>
#include <glm/common.hpp>

#include "core/pixel_format.hpp"
#include "sconce/error.hpp"

namespace sconce::gpu {
namespace {

struct GlFormat {
    GLenum internal;
    GLenum channels = 0;  // None for compressed blocks.
    GLenum type = GL_UNSIGNED_BYTE;
};

GlFormat glFormatOf(const PackedTexture& texture) {
    const auto either = [&](GLenum linear, GLenum srgb) { return texture.srgb ? srgb : linear; };
    switch (texture.format) {
        case PixelFormat::R8:
            return {GL_R8, GL_RED};
        case PixelFormat::Rg8:
            return {GL_RG8, GL_RG};
        case PixelFormat::Rgba8:
            return {either(GL_RGBA8, GL_SRGB8_ALPHA8), GL_RGBA};
        case PixelFormat::Rgba16F:
            return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
        case PixelFormat::Rgb9E5:
            return {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV};
        case PixelFormat::Bc1:
            return {either(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_S3TC_DXT1_EXT)};
        case PixelFormat::Bc3:
            return {either(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT)};
        case PixelFormat::Bc4:
            return {GL_COMPRESSED_RED_RGTC1};
        case PixelFormat::Bc5:
            return {GL_COMPRESSED_RG_RGTC2};
        case PixelFormat::Etc2Rgb:
            return {either(GL_COMPRESSED_RGB8_ETC2, GL_COMPRESSED_SRGB8_ETC2)};
        case PixelFormat::Etc2Rgba:
            return {either(GL_COMPRESSED_RGBA8_ETC2_EAC, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC)};
        case PixelFormat::EacR11:
            return {GL_COMPRESSED_R11_EAC};
        case PixelFormat::EacRg11:
            return {GL_COMPRESSED_RG11_EAC};
        case PixelFormat::Astc4x4:
            return {either(GL_COMPRESSED_RGBA_ASTC_4x4_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR)};
        case PixelFormat::Astc6x6:
            break;
    }
    return {either(GL_COMPRESSED_RGBA_ASTC_6x6_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR)};
}

void uploadAsHalves(GLenum face, int mip, HdrImage image) {
    for (glm::vec4& pixel : image.pixels) pixel = glm::min(pixel, kLargestHalf);
    glTexImage2D(face, mip, GL_RGBA16F, image.width, image.height, 0, GL_RGBA, GL_FLOAT, image.pixels.data());
}

}  // namespace

unsigned internalFormatOf(TargetFormat format) {
    constexpr std::array<GLenum, 4> kFormats{GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA16F, GL_RGBA32F};
    return kFormats[static_cast<int>(format)];
}

Texture::Texture(unsigned kind, const glm::ivec2& size, std::size_t mipCount)
    : handle_(Handle::generate(glGenTextures, [](GLuint name) { glDeleteTextures(1, &name); })), kind_(kind) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (size.x > limit || size.y > limit) {
        throw Error(
            fmt::format("an image of {}x{} is too large for this GPU, which takes {} a side", size.x, size.y, limit));
    }
    bind();
    glTexParameteri(kind, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(mipCount) - 1);
}

Texture::Texture(const glm::ivec2& size, unsigned internalFormat, unsigned channels, unsigned type, const void* texels)
    : Texture(GL_TEXTURE_2D, size, 1) {
    glTexImage2D(kind_, 0, static_cast<GLint>(internalFormat), size.x, size.y, 0, channels, type, texels);
}

Texture::Texture(const PackedTexture& packed)
    : Texture(GL_TEXTURE_2D, {packed.width, packed.height}, packed.mips.size()) {
    const GlFormat format = glFormatOf(packed);
    for (int mip = 0; mip < static_cast<int>(packed.mips.size()); ++mip) {
        const Bytes& texels = packed.mips[mip];
        const int width = mipExtent(packed.width, mip);
        const int height = mipExtent(packed.height, mip);
        if (format.channels != 0) {
            glTexImage2D(kind_, mip, static_cast<GLint>(format.internal), width, height, 0, format.channels,
                         format.type, texels.data());
        } else {
            glCompressedTexImage2D(kind_, mip, format.internal, width, height, 0, static_cast<GLsizei>(texels.size()),
                                   texels.data());
        }
    }
}

Texture::Texture(const HdrImage& image) : Texture(GL_TEXTURE_2D, {image.width, image.height}, 1) {
    uploadAsHalves(kind_, 0, image);
}

Texture::Texture(const Image<glm::vec2>& image)
    : Texture({image.width, image.height}, GL_RG16F, GL_RG, GL_FLOAT, image.pixels.data()) {}

Texture::Texture(std::span<const Cube> mips) : Texture(GL_TEXTURE_CUBE_MAP, glm::ivec2(mips[0][0].width), mips.size()) {
    for (int mip = 0; mip < static_cast<int>(mips.size()); ++mip) {
        GLenum face = GL_TEXTURE_CUBE_MAP_POSITIVE_X;
        for (const HdrImage& image : mips[mip]) uploadAsHalves(face++, mip, image);
    }
}

Texture Texture::forLayers(std::span<const PackedTexture> layers) {
    const PackedTexture& first = layers.front();
    const GlFormat format = glFormatOf(first);
    Texture texture(GL_TEXTURE_2D_ARRAY, {first.width, first.height}, first.mips.size());
    for (int mip = 0; mip < static_cast<int>(first.mips.size()); ++mip) {
        Bytes all;
        for (const PackedTexture& layer : layers) all.insert(all.end(), layer.mips[mip].begin(), layer.mips[mip].end());
        glTexImage3D(GL_TEXTURE_2D_ARRAY, mip, static_cast<GLint>(format.internal), mipExtent(first.width, mip),
                     mipExtent(first.height, mip), static_cast<GLsizei>(layers.size()), 0, format.channels, format.type,
                     all.data());
    }
    return texture;
}

Texture Texture::forColorTarget(const glm::ivec2& size, TargetFormat format) {
    const bool bytes = format == TargetFormat::Rgba8 || format == TargetFormat::Srgb8;
    const GLenum type = bytes ? GL_UNSIGNED_BYTE : GL_FLOAT;
    return {size, internalFormatOf(format), GL_RGBA, type, nullptr};
}

Texture Texture::forDepthTarget(const glm::ivec2& size) {
    return {size, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, nullptr};
}

Texture Texture::forEyes(const glm::ivec2& size) {
    Texture texture(GL_TEXTURE_2D_ARRAY, size, 1);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_SRGB8_ALPHA8, size.x, size.y, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    return texture;
}

Texture Texture::forDepthLayers(const glm::ivec2& size, int layers) {
    Texture texture(GL_TEXTURE_2D_ARRAY, size, 1);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, size.x, size.y, layers, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, nullptr);
    return texture;
}

Texture Texture::forTable(const HdrImage& table) {
    return {{table.width, table.height}, GL_RGBA32F, GL_RGBA, GL_FLOAT, table.pixels.data()};
}

Texture Texture::forVolume() {
    return {GL_TEXTURE_3D, glm::ivec2(1), 1};
}

Texture Texture::forSharedExponents(const glm::ivec2& size) {
    return {size, GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, nullptr};
}

void Texture::writeVolume(const glm::ivec3& size, std::span<const glm::vec4> texels) {
    bind();
    glTexImage3D(kind_, 0, GL_RGBA16F, size.x, size.y, size.z, 0, GL_RGBA, GL_FLOAT, texels.data());
}

void Texture::writeRectangle(const glm::ivec2& corner, const glm::ivec2& size, std::span<const std::uint32_t> texels) {
    assert(std::ssize(texels) == size.x * size.y);
    bind();
    glTexSubImage2D(kind_, 0, corner.x, corner.y, size.x, size.y, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, texels.data());
}

void Texture::writeLayer(int layer, const PackedTexture& packed) {
    const GlFormat format = glFormatOf(packed);
    bind();
    for (int mip = 0; mip < static_cast<int>(packed.mips.size()); ++mip) {
        glTexSubImage3D(kind_, mip, 0, 0, layer, mipExtent(packed.width, mip), mipExtent(packed.height, mip), 1,
                        format.channels, format.type, packed.mips[mip].data());
    }
}

void Texture::makeMips() const {
    constexpr GLint kEveryMip = 1000;  // OpenGL's default.
    bind();
    glTexParameteri(kind_, GL_TEXTURE_MAX_LEVEL, kEveryMip);
    glGenerateMipmap(kind_);
}

void Texture::bind() const {
    glBindTexture(kind_, name());
}

}  // namespace sconce::gpu
