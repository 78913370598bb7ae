#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/texture.hpp"
#include "sconce/context.hpp"

namespace sconce::gpu {

inline constexpr int kTargetFormatCount = static_cast<int>(TargetFormat::Rgba32F) + 1;

struct Capabilities {
    Api api = Api::Gl;
    bool s3tc = false;
    bool s3tcSrgb = false;
    bool rgtc = false;
    bool astc = false;
    bool halfTargets = false;
    bool floatTargets = false;  ///< With blending.
    int maxTextureSide = 2048;
    std::array<int, kTargetFormatCount> maxSamples{};
    int maxAnisotropy = 1;

    int maxSamplesOf(TargetFormat format) const { return maxSamples[static_cast<int>(format)]; }
    /// For a picture in linear light that a shader reads, such as a reflection.
    TargetFormat linearFormat() const { return halfTargets ? TargetFormat::Rgba16F : TargetFormat::Srgb8; }
};

/// Loads OpenGL's functions. Throws `Error` unless the context is at least OpenGL 3.3 or OpenGL ES 3.0.
Capabilities queryCapabilities(GlLoader loader);

/// For a table of numbers, or a picture that is read pixel for pixel.
inline constexpr Sampling kUnfiltered{.nearest = true, .mips = false};

enum class Cull { None, Back, Front };

enum class Blend {
    None,
    Over,         ///< Of premultiplied colour.
    Multiply,     ///< Alpha blends as with `Over`.
    MultiplyMin,  ///< Alpha keeps the least.
};

/// The fixed-function state of a draw. Depth passes where it is nearer or equal, or without `depthTest` everywhere.
struct RasterState {
    Cull cull = Cull::Back;
    bool clockwiseFronts = false;
    bool depthTest = true;
    bool depthWrite = true;
    Blend blend = Blend::None;

    bool operator==(const RasterState&) const = default;
};

enum class Primitive { Triangles, TriangleStrip };

/// A run of a vertex array's indices.
struct IndexRange {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// The current OpenGL context: what it can do, its state, and its draw calls.
class Device {
public:
    explicit Device(GlLoader loader);

    const Capabilities& capabilities() const { return capabilities_; }

    /// Takes the context over from the host, which may have changed any state, and zeroes `drawCalls`.
    void beginFrame();
    /// Unbinds what would change the host's own drawing, or be changed by it.
    void endFrame();

    void setState(const RasterState& state);
    void bindTexture(int unit, const Texture& texture, const Sampling& sampling);

    /// Sends draws to a rectangle of one of the host's framebuffers. Returns whether that encodes colour as sRGB
    /// itself.
    bool bindHostFramebuffer(unsigned framebuffer, const glm::ivec2& corner, const glm::ivec2& size);

    /// Clears the bound target to transparent black and the farthest depth.
    void clear();
    /// Clears its colour to opaque white, and keeps its depth.
    void clearToWhite();

    void draw(const VertexArray& vertices, const IndexRange& range, std::size_t instances = 1,
              Primitive primitive = Primitive::Triangles);
    /// Draws the first `count` vertices in their order, with no indices.
    void drawUnindexed(const VertexArray& vertices, std::size_t count, std::size_t instances = 1,
                       Primitive primitive = Primitive::Triangles);
    /// Draws three vertices with no attributes, for `fullscreen.vert`.
    void drawFullscreen(const RasterState& state);
    std::size_t drawCalls() const { return drawCalls_; }

    /// Waits for all drawing. Throws `Error` if the driver has run out of memory or refused a call.
    void finish();

private:
    unsigned samplerFor(const Sampling& sampling);

    Capabilities capabilities_;
    std::optional<RasterState> state_;
    std::vector<std::pair<Sampling, Handle>> samplers_;
    VertexArray noVertices_;
    int unitsUsed_ = 0;
    std::size_t drawCalls_ = 0;
};

}  // namespace sconce::gpu
