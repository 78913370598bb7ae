#pragma once

#include <optional>

#include "gpu/texture.hpp"

namespace sconce::gpu {

/// Colour and depth to draw into.
class Target {
public:
    struct Layout {
        glm::ivec2 size{0};
        TargetFormat format = TargetFormat::Srgb8;
        int samples = 1;

        bool operator==(const Layout&) const = default;
    };

    /// Throws `Error` if the GPU cannot draw into such a target.
    explicit Target(const Layout& layout);

    const Layout& layout() const { return layout_; }
    unsigned framebuffer() const { return drawn_.name(); }

    /// Sends draws to all of it.
    void bind() const;

    /// Its depth so far, for a shader to read while the drawing goes on. Of several samples it holds one.
    const Texture& copyDepth();

    /// Ends the drawing, and averages each pixel's samples. What follows needs this first.
    void resolve() const;

    /// Its bottom row lies at v = 0.
    const Texture& color() const { return color_; }
    /// Of an 8-bit format, as stored. Reuses the memory of `image`.
    void read(ByteImage& image) const;
    /// Of a float format.
    void read(HdrImage& image) const;

private:
    Layout layout_;
    Texture color_;
    Handle depth_;
    Handle colorSamples_;
    Handle drawn_;
    Handle resolved_;    // Only where there are several samples.
    Texture depthCopy_;  // Only once it has been asked for.
    Handle depthCopyFramebuffer_;
};

/// Makes the target, unless it is there with this layout.
inline Target& fitTarget(std::optional<Target>& target, const Target::Layout& layout) {
    return target && target->layout() == layout ? *target : target.emplace(layout);
}

/// Layers of depth, and of sRGB colour too if it is `tinted`.
class ShadowTarget {
public:
    ShadowTarget(int side, int layers, bool tinted = false);

    enum class Attachments { Depth, DepthAndTint };
    void bind(int layer, Attachments attachments = Attachments::Depth) const;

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
