#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "gpu/buffer.hpp"
#include "gpu/capabilities.hpp"

namespace sconce::gpu {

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

/// What one of the host's framebuffers is made of.
struct HostFormat {
    bool srgb = false;
    bool hasAlpha = false;
    int depthBits = 0;
    int samples = 1;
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
    /// One that `isOpaque` is not asked, and does not.
    bool bindHostFramebuffer(unsigned framebuffer, const glm::ivec2& corner, const glm::ivec2& size, bool isOpaque);

    /// Binds it, to ask.
    HostFormat formatOfHost(unsigned framebuffer);
    /// Makes such a rectangle stand in for a `Target`, until `returnHostFramebuffer`. It is cleared to opaque black.
    void borrowHostFramebuffer(unsigned framebuffer, const HostFormat& format, const glm::ivec2& corner,
                               const glm::ivec2& size);
    /// Leaves it bound, and all of its depth undefined.
    void returnHostFramebuffer(unsigned framebuffer);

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
    std::vector<unsigned> boundSamplers_;  // By unit, since `beginFrame`.
    std::optional<int> windowSamples_;
    std::size_t drawCalls_ = 0;
};

}  // namespace sconce::gpu
