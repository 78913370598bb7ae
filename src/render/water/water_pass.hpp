#pragma once

#include <map>

#include "gpu/target.hpp"
#include "render/frame.hpp"

namespace sconce::render {

/// Comes between the objects and the terrain. If any object reaches below the water, it copies their depth for it.
class SunkenObjects : public Pass {
public:
    explicit SunkenObjects(const Water& water) : water_(water) {}

    void drawOpaque(const Frame& frame) override;

    /// Null if the drawing in progress has none.
    const gpu::Texture* depth() const { return depth_; }

private:
    const Water& water_;
    const gpu::Texture* depth_ = nullptr;
};

/// Draws the scene's water, over the opaque surfaces and before the sky. Its grid is laid out in the picture and cast
/// onto the water, so it reaches the horizon with even detail: Johanson, "Real-time Water Rendering", 2004.
/// Its depth comes from the terrain's heights and not from the depth buffer, which keeps the shore still at any
/// distance.
class WaterPass : public Pass {
public:
    WaterPass(const Context& context, const SunkenObjects& sunken);

    bool hasUnbakedSurfaces() const override { return true; }
    void widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) override;
    void prepare(const Frame& frame) override;
    void drawReflection(const Frame& frame) override;
    void drawOpaque(const Frame& frame) override;

private:
    float heightOf(const Viewpoint& viewpoint) const;
    bool isSeenFrom(const Viewpoint& viewpoint) const;
    const gpu::Program& programFor(const Frame& frame);
    Features featuresOf(const Frame& frame) const;
    void setWaves(const gpu::Program& program, const glm::dvec3& eye) const;

    const Context& context_;
    const Water& water_;
    const SunkenObjects& sunken_;
    std::optional<Terrain> seabed_;
    gpu::Texture depths_;
    glm::vec3 depthsSunDirection_{0};
    gpu::Texture variation_;
    std::optional<gpu::Target> reflection_;
    glm::mat4 reflectionFromDirection_{1};
    gpu::Buffer gridPoints_{gpu::BufferUse::Vertices};
    gpu::VertexArray grid_;
    std::size_t gridIndices_ = 0;
    std::map<std::pair<Mode, bool>, const gpu::Program*> programs_;  ///< With sunken objects or without.
    std::uint64_t lightFeatureRevision_ = 0;
};

}  // namespace sconce::render
