#pragma once

#include "render/lamps.hpp"
#include "render/shadows.hpp"

namespace sconce::render {

/// All the light that a frame's surfaces can receive: the sky, the sun, lamps, their shadows and the lightmaps.
/// A surface names its lightmap page. With one it gets only the dynamic lights; with -1 it gets them all, and the sky.
class Lighting {
public:
    explicit Lighting(const Context& context);

    /// Draws the shadow maps that are out of date, and fills the light block. It leaves some other target bound.
    void update(const Viewpoint& viewpoint, Passes& passes);

    /// Adds the features that `shading.glsl` needs. They hold for as long as `featureRevision` stays the same.
    void addFeatures(Features& features, int page) const;
    /// Trades some exactness in the light of the sky for a fetch.
    void addSkyHarmonics(Features& features) const;
    std::uint64_t featureRevision() const { return featureRevision_; }

    /// The sun that lights a surface in real time, if any.
    const Light* sunOn(int page) const { return (page >= 0 ? onBaked_ : onUnbaked_).sun ? sun_ : nullptr; }

    // These need the program in use.
    void bindTextures(const gpu::Program& program) const;
    void bindLightmap(const gpu::Program& program, int page) const;
    const Lamps& lampsFor(int page) const { return page >= 0 ? dynamicLamps_ : allLamps_; }

private:
    struct Page {
        gpu::Texture light;
        gpu::Texture chroma;
        gpu::Texture direction;
    };
    /// The kinds of light that reach a surface.
    struct Kinds {
        bool sun = false;
        bool lamps = false;
        bool spotShadows = false;

        bool operator==(const Kinds&) const = default;
    };

    void prepareSky();
    void chooseLights(bool anyUnbaked);
    void listLamps(const glm::dvec3& eye);
    void writeBlock(const glm::dvec3& eye);

    const Context& context_;
    std::vector<Page> pages_;
    gpu::Texture skyRadiance_;
    gpu::Texture skyIrradiance_;
    std::array<glm::vec4, 9> skyHarmonics_{};
    float skyScale_ = 0;

    const Light* sun_ = nullptr;
    std::vector<const Light*> shadowedSpots_;
    SunShadows sunShadows_;
    SpotShadows spotShadows_;
    std::optional<World::Revisions> shadowRevisions_;

    std::vector<Light> emitterLamps_;
    Lamps allLamps_;
    Lamps dynamicLamps_;
    Kinds onUnbaked_;
    Kinds onBaked_;
    std::uint64_t featureRevision_ = 0;
    gpu::Buffer block_{gpu::BufferUse::Uniforms};
};

}  // namespace sconce::render
