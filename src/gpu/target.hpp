#pragma once

#include <initializer_list>
#include <memory>
#include <optional>

#include "gpu/texture.hpp"

namespace sconce::gpu {

/// Tells the driver that nothing will read these attachments of the bound framebuffer, so that a tiled GPU neither
/// stores them nor loads them again.
void invalidate(std::initializer_list<unsigned> attachments);

/// Colour and depth to draw into.
class Target {
public:
    struct Layout {
        glm::ivec2 size{0};
        TargetFormat format = TargetFormat::Srgb8;
        int samples = 1;
        /// The samples never leave the GPU's tiles, so it must be drawn in one go, with no `copyDepth`.
        /// It needs `Capabilities::resolvesOnTile`.
        bool resolvesOnTile = false;
        bool hasDepth = true;

        bool operator==(const Layout&) const = default;
    };

    /// Throws `Error` if the GPU cannot draw into such a target.
    explicit Target(const Layout& layout);

    const Layout& layout() const { return layout_; }
    unsigned framebuffer() const { return drawn_.name(); }

    /// Sends draws to all of it.
    void bind() const;
    /// The same, for draws that will replace every pixel.
    void bindToReplace() const;

    /// Its depth so far, for a shader to read while the drawing goes on. Of several samples it holds one.
    const Texture& copyDepth();

    /// Ends the drawing: averages each pixel's samples, and lets go of them and of the depth. What follows needs this
    /// first, if there are several samples.
    void resolve() const;

    /// Its bottom row lies at v = 0.
    const Texture& color() const { return color_; }
    /// Of an 8-bit format, as stored. Reuses the memory of `image`.
    void read(ByteImage& image) const;
    /// Of a float format.
    void read(HdrImage& image) const;

private:
    friend class Readback;

    const Handle& result() const { return resolved_.name() != 0 ? resolved_ : drawn_; }

    Layout layout_;
    Texture color_;
    Handle depth_;
    Handle colorSamples_;
    Handle drawn_;
    Handle resolved_;    // Only where the samples are in memory.
    Texture depthCopy_;  // Only once it has been asked for.
    Handle depthCopyFramebuffer_;
};

/// Makes the target, unless it is there with this layout.
inline Target& fitTarget(std::optional<Target>& target, const Target::Layout& layout) {
    return target && target->layout() == layout ? *target : target.emplace(layout);
}

/// Reads a target of an 8-bit format without waiting for the GPU.
class Readback {
public:
    /// Starts to copy what has been drawn.
    explicit Readback(const Target& target);

    /// The picture, once the GPU has got that far.
    std::optional<ByteImage> poll() const;

private:
    glm::ivec2 size_;
    Handle buffer_;
    std::unique_ptr<void, void (*)(void*)> fence_;
};

/// Colour and depth for two eyes, which each draw fills together. It needs `Capabilities::maxSamplesInMultiview`.
class StereoTarget {
public:
    StereoTarget(const glm::ivec2& size, int samples);

    const glm::ivec2& size() const { return size_; }
    void bind() const;
    /// Ends the drawing, and lets go of the depth.
    void resolve() const;
    /// An array with a layer for each eye.
    const Texture& color() const { return color_; }

private:
    glm::ivec2 size_;
    Texture color_, depth_;
    Handle framebuffer_;
};

/// Layers of depth, and of sRGB colour too if it is `tinted`.
class ShadowTarget {
public:
    ShadowTarget(int side, int layers, bool tinted = false);

    enum class Attachments { Depth, DepthAndTint };
    void bind(int layer, Attachments attachments = Attachments::Depth) const;
    /// Gives a layer the depth that it has in another target of the same side, and binds it.
    void bindCopy(int layer, const ShadowTarget& source) const;

    const Texture& depth() const { return depth_; }
    const Texture& tint() const { return tint_; }
    int layers() const { return layers_; }

private:
    int side_;
    int layers_;
    Texture depth_;
    Handle framebuffer_;
    Texture tint_;
    Handle tintFramebuffer_;
};

}  // namespace sconce::gpu
