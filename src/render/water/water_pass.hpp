#pragma once

#include "render/draw_scene/outlook.hpp"
#include "render/lighting/lighting.hpp"

namespace sconce::render {

/// Draws the scene's water, over the opaque surfaces and before the sky. Its grid is laid out in the picture and cast
/// onto the water, so it reaches the horizon with even detail: Johanson, "Real-time Water Rendering", 2004.
/// Its depth comes from the terrain's heights and not from the depth buffer, which keeps the shore still at any
/// distance.
class WaterPass {
public:
    WaterPass(const Context& context, const Lighting& lighting);

    bool isSeenFrom(const Viewpoint& viewpoint) const;
    /// The same, but heeding walls.
    bool isIn(const Outlook& outlook, const Viewpoint& viewpoint) const;
    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range);
    /// Makes the textures that a frame needs, once its light is known.
    void prepare();
    void linkPrograms(Mode mode);
    /// Binds the target of its reflection, and returns the view to draw into that.
    Viewpoint bindReflection(const Viewpoint& viewpoint);
    void finishReflection() const { reflection_->resolve(); }

    /// Whether anything in a box around the objects may be seen through the water.
    bool showsSunken(const std::optional<Box>& objects, const Viewpoint& viewpoint) const;
    /// After the objects are drawn and before the terrain is. It copies nothing unless it `showsSunken`.
    void copyDepthOfSunkenObjects(const Drawing& drawing, const std::optional<Box>& objects);
    void draw(Drawing& drawing);

private:
    float heightOf(const Viewpoint& viewpoint) const;
    const gpu::Program& useProgram(Mode mode, bool overObjects, bool orthographic) const;
    void setWaves(const gpu::Program& program, const glm::dvec3& eye) const;

    const Context& context_;
    const Lighting& lighting_;
    const Water& water_;
    const gpu::Texture* objectDepth_ = nullptr;  ///< Null if the drawing in progress has none.
    std::optional<Terrain> seabed_;
    gpu::Texture depths_;
    glm::vec3 depthsSunDirection_{0};
    gpu::Texture variation_;
    std::optional<gpu::Target> reflection_;
    glm::mat4 reflectionFromDirection_{1};
    gpu::Buffer gridPoints_{gpu::BufferUse::Vertices};
    gpu::VertexArray grid_;
    std::size_t gridIndices_ = 0;
};

}  // namespace sconce::render
