#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "gpu/target.hpp"
#include "render/common/context.hpp"
#include "render/common/viewpoint.hpp"
#include "sconce/renderer.hpp"
#include "world/state.hpp"

namespace sconce::render {

class Lighting;
class Passes;

/// What a drawing of the world writes: each of `Show`, in the same order, and then the renderer's own.
enum class Mode {
    Final,
    Lighting,
    Albedo,
    Normal,
    Depth,
    Backfaces,
    Charts,
    Texels,
    Probes,
    Meter,
    Tint,         ///< The hue that glass gives to what is behind it.
    GlassShadow,  ///< The share of a sun's light that glass and blended surfaces pass.
    DepthOnly,
};
inline constexpr int kModeCount = static_cast<int>(Mode::DepthOnly) + 1;

inline bool isLit(Mode mode) {
    return mode == Mode::Final || mode == Mode::Lighting || mode == Mode::Probes || mode == Mode::Meter;
}

/// The features that `views.glsl` and `output.glsl` need for a mode.
Features featuresFor(Mode mode, const Context& context);

/// What a shadow map holds. The level, doors included, seldom changes, so it can have maps of its own.
/// `Opaque` is what hides things from an eye rather than from a light: only the sides that the picture shows.
/// `SolidLevel` is the level without its glass and blended surfaces, which the others hold where they stop most light.
enum class Casters { All, Level, Moving, Opaque, SolidLevel };

/// One drawing of the world, from one place into the bound target. The camera block is filled for it.
struct Frame {
    Mode mode;
    const Viewpoint& viewpoint;
    const Lighting& lighting;
    std::size_t& triangles;  ///< Each pass adds those that it draws.
    Passes& passes;
    Casters casters = Casters::All;
    gpu::Target* target = nullptr;  ///< The bound one, where its depth may be copied.
    const Light* spot = nullptr;    ///< The one whose shadow map this is.
};

/// A blended surface, as much as is needed to tell what lies behind it.
struct Pane {
    Pane(const Box& around, const glm::vec3& facing = glm::vec3(0)) : box(around), normal(facing) {}

    Box box;
    glm::vec3 normal;  ///< In world space, if it is flat.
};

/// One kind of thing in the picture. Every pass draws its opaque surfaces, and then every pass its blended ones.
class Pass {
public:
    virtual ~Pass() = default;

    /// Catches up with the world, before a frame.
    virtual void update() {}

    /// The box around all that casts shadows, if anything does.
    virtual std::optional<Box> casterBounds() const { return std::nullopt; }
    /// Whether any surface has no lightmap.
    virtual bool hasUnbakedSurfaces() const { return false; }
    /// Widens `range` to take in what a perspective viewpoint sees.
    virtual void widenDepthRange(const Viewpoint& /*viewpoint*/, DepthRange& /*range*/) {}

    /// Makes the textures that a frame needs, once its light is known. It may leave any target bound.
    virtual void prepare(const Frame& /*frame*/) {}
    /// Draws the pictures that it mirrors, once every pass is prepared. It too may leave any target bound.
    virtual void drawReflection(const Frame& /*frame*/) {}

    /// Shadow maps are drawn through this too, as `Mode::DepthOnly`, in which both sides of a face count.
    virtual void drawOpaque(const Frame& frame) = 0;
    /// In `Mode::Final` alone.
    virtual void drawBlended(const Frame& /*frame*/) {}
    /// In `Mode::GlassShadow` alone.
    virtual void drawGlassShadows(const Frame& /*frame*/) {}
    /// Draws early whatever it blends behind another pass's blended surface. Returns whether there was any.
    virtual bool drawBlendedBehind(const Frame& /*frame*/, const Pane& /*pane*/) { return false; }
};

/// How linear values become the output.
struct Display {
    bool enabled = false;  ///< Otherwise they are written as they are.
    float exposure = 1;
    float compression = 0;  ///< How hard the highlights are compressed. See `output.glsl`.
    /// Where linear values are cut off. A half float that overflows may become infinity, which filtering turns to NaN.
    /// This leaves room for as much again to be blended on top.
    float brightest = gpu::kLargestHalf / 2;
};

/// The passes in their order, drawn together.
class Passes {
public:
    explicit Passes(const Context& context) : context_(context) {}

    void add(std::unique_ptr<Pass> pass) { passes_.push_back(std::move(pass)); }

    void update();
    std::optional<Box> casterBounds() const;
    bool hasUnbakedSurfaces() const;
    void fitDepth(Viewpoint& perspective);
    void prepare(Mode mode, const Viewpoint& viewpoint, const Lighting& lighting);

    /// Clears the bound target and draws into it. Returns the number of triangles.
    std::size_t draw(Mode mode, const Viewpoint& viewpoint, const Lighting& lighting, const Display& display = {},
                     gpu::Target* target = nullptr);
    /// Clears the bound shadow map and draws into it. That of a `spot` leaves out its bulb.
    void drawShadows(Casters casters, const Viewpoint& viewpoint, const Lighting& lighting,
                     const Light* spot = nullptr);
    /// After `drawShadows` from the same viewpoint, fills the bound colour with what the level's blended surfaces pass,
    /// and its alpha with the depth of the first of them.
    void drawGlassShadows(const Viewpoint& viewpoint, const Lighting& lighting);
    bool drawBlendedBehind(const Frame& frame, const Pane& pane);

private:
    void drawAll(const Frame& frame, const Display& display);

    const Context& context_;
    std::vector<std::unique_ptr<Pass>> passes_;
    gpu::Buffer cameraBlock_{gpu::BufferUse::Uniforms};
};

}  // namespace sconce::render
