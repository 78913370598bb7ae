#pragma once

#include "render/lighting/lamps.hpp"
#include "render/lighting/sky_light.hpp"
#include "render/lightmaps/lightmap_pages.hpp"
#include "render/reflections/room_cubemaps.hpp"
#include "render/shadows/sun_shadows.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::render {

/// The parts of a shader that only some draws need. Each set of them has a program of its own.
enum ShaderFlags {
    kSun = 1 << 0,
    kLamps = 1 << 1,
    kLampShadows = 1 << 2,
    kMovingShadows = 1 << 3,
    kGlassShadows = 1 << 4,
    kSkyCubes = 1 << 5,
    kAreaLamps = 1 << 6,
    kLampProfiles = 1 << 7,
    // The mesh pass adds these.
    kInstanced = 1 << 8,
    kPlanarMirror = 1 << 9,  ///< The planar reflection takes the cubemaps' place.
    kPlainMirror = 1 << 10,  ///< That reflection is neither blurred nor bent.
    kCuts = 1 << 11,         ///< Only a slice of a blended surface is drawn.
    kVertexReflections = 1 << 12,
    kDecal = 1 << 13,
    kMultiview = 1 << 14,
};

/// All the light that a frame's surfaces can receive: the sky, the sun, lamps, their shadows and what was baked.
/// A surface names its source, as in `context.hpp`, and gets in real time the lights which that does not hold.
class Lighting {
public:
    Lighting(const Context& context, DrawScene& scene);

    /// Chooses the frame's lights and shares their uniforms. Returns the shadow maps that the caller must now draw.
    std::vector<ShadowMap> update(const Viewpoint& viewpoint, const StaleShadows& stale, const FitDepth& fitDepth);

    /// The `ShaderFlags` that any surface with this source needs, or may need soon.
    int flagsOf(int source) const;
    /// Those that the surfaces in a box need now.
    int flagsIn(int source, const Box& box) const;
    /// Adds the features that `shading.glsl` needs. For one source and set of flags, they never change.
    void addFeatures(Features& features, int source, int flags) const;

    bool hasShadowMaps() const { return sun() != nullptr || lampShadows_.any(); }
    /// The sun that lights a surface in real time, if any.
    const Light* sunOn(int source) const { return (receiversOf(source).flags & kSun) != 0 ? sun() : nullptr; }
    /// Null unless the scene has a probe grid or a light plane.
    const world::ProbeField* probeField() const { return probes_ ? &*probes_ : nullptr; }
    const RoomCubemaps& rooms() const { return rooms_; }
    const Lamps& lampsFor(int source) const { return receiversOf(source).lamps; }

    // These need the program in use.
    void bindTextures(const gpu::Program& program) const;
    void bindLightmap(const gpu::Program& program, int source) const;

private:
    /// The surfaces that get the same lights in real time.
    struct Receivers {
        bool getBakedLamps = false;
        bool getBakedSuns = false;
        bool exist = false;
        int flags = 0;
        Lamps lamps;

        bool get(const Light& light) const;
    };

    const Receivers& receiversOf(int source) const;
    const Light* sun() const { return sunIndex_ >= 0 ? &context_.world.scene.lights[sunIndex_] : nullptr; }
    bool shadesLightmaps(const Light& sun) const;
    void followWorld();
    std::vector<LampShadows::Request> chooseLights(const Viewpoint& viewpoint);
    void listLamps(Receivers& receivers, const glm::dvec3& eye);
    void share(const glm::dvec3& eye);

    const Context& context_;
    const DrawScene& scene_;
    LightmapPages pages_;
    std::optional<world::ProbeField> probes_;
    RoomCubemaps rooms_;
    SkyLight sky_;
    std::vector<Light> emitterLamps_;
    Stamp emittersSeen_ = 0;
    Stamp skySeen_ = 0;

    int sunIndex_ = -1;  ///< Of the brightest, in `Scene::lights`.
    SunShadows sunShadows_;
    LampShadows lampShadows_;
    LampProfiles profiles_;

    Receivers unbaked_{.getBakedLamps = true, .getBakedSuns = true};
    Receivers probeLit_{.getBakedSuns = true};
    Receivers baked_{.exist = true};
    gpu::Buffer lampMaps_{gpu::BufferUse::Uniforms};
};

}  // namespace sconce::render
