#pragma once

#include <span>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "core/cube.hpp"
#include "gpu/handle.hpp"
#include "sconce/image.hpp"

namespace sconce::gpu {

/// Beyond this lies infinity, which would spread through filtering as NaN.
inline constexpr float kLargestHalf = 65504;

enum class Edge { Repeat, Mirror, Clamp };

/// How a shader reads a texture. The default is trilinear and clamped.
struct Sampling {
    Edge edgeU = Edge::Clamp;
    Edge edgeV = Edge::Clamp;
    bool nearest = false;  ///< Magnifies without filtering; without `mips`, never filters.
    bool mips = true;
    bool blendMips = true;  ///< Otherwise the nearest is taken, which halves the reads.
    bool compare = false;   ///< For shadow samplers.
    int anisotropy = 1;

    bool operator==(const Sampling&) const = default;
};

/// The formats that can be drawn into. See `Capabilities` for the last two.
enum class TargetFormat { Rgba8, Srgb8, Rgba16F, Rgba32F };

/// The top row of an image lies at v = 0. Whatever is too large for the GPU throws `Error`.
class Texture {
public:
    Texture() = default;
    explicit Texture(const PackedTexture& packed);
    /// In half floats, with no mips.
    explicit Texture(const HdrImage& image);
    explicit Texture(const Image<glm::vec2>& image);
    /// A cubemap in half floats, from its largest mip down.
    explicit Texture(std::span<const Cube> mips);

    /// An array of uncompressed textures that have one size and format.
    static Texture forLayers(std::span<const PackedTexture> layers);
    static Texture forColorTarget(const glm::ivec2& size, TargetFormat format);
    /// An array of two sRGB layers.
    static Texture forEyes(const glm::ivec2& size);
    static Texture forDepthTarget(const glm::ivec2& size);
    static Texture forDepthLayers(const glm::ivec2& size, int layers);

    /// Whole floats, which cannot be filtered.
    static Texture forTable(const HdrImage& table);
    /// A 3D texture in half floats, which is empty until `writeVolume`.
    static Texture forVolume();
    /// RGB9E5 with no mips, which is undefined until `writeRectangle`.
    static Texture forSharedExponents(const glm::ivec2& size);

    // These bind the texture, so they must not come between the bindings of a draw.
    /// X varies fastest, then Y.
    void writeVolume(const glm::ivec3& size, std::span<const glm::vec4> texels);
    void writeRectangle(const glm::ivec2& corner, const glm::ivec2& size, std::span<const std::uint32_t> texels);
    /// Replaces a layer of an array with another of the same size and format.
    void writeLayer(int layer, const PackedTexture& packed);
    /// Averages what was drawn into a whole chain of mips.
    void makeMips() const;

    explicit operator bool() const { return name() != 0; }
    unsigned name() const { return handle_.name(); }
    void bind() const;

private:
    Texture(unsigned kind, const glm::ivec2& size, std::size_t mipCount);
    /// In 2D, with no mips.
    Texture(const glm::ivec2& size, unsigned internalFormat, unsigned channels, unsigned type, const void* texels);

    Handle handle_;
    unsigned kind_ = 0;
};

/// OpenGL's name for the format.
unsigned internalFormatOf(TargetFormat format);

}  // namespace sconce::gpu
