#pragma once

#include "render/lighting/light_source.hpp"
#include "render/lightmaps/lightmap_pages.hpp"
#include "render/reflections/rooms.hpp"
#include "render/shadows/lamp_shadows.hpp"
#include "render/shadows/sun_shadows.hpp"
#include "render/sky/sky_light.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::render {

/// All the light that a frame's surfaces can receive: the sky, the sun, lamps, their shadows and what was baked.
/// A surface names its source, as in `light_source.hpp`, and gets in real time the lights which that does not hold.
class Lighting {
public:
    explicit Lighting(const Context& context);

    /// Before any drawing: WebGL refuses a shader that declares an unbound block, even one that it never reads.
    void bindBlock() const;

    /// Draws the shadow maps that are out of date, and fills the light block. It leaves some other target bound.
    void update(const Viewpoint& viewpoint, Passes& passes);

    /// The `LightNeeds` of the surfaces in a box, leaving reflections aside.
    int needsOf(int source, const Box& box) const;
    /// Those that any surface has had, or may have soon. They only grow.
    int possibleNeeds(int source) const;

    /// Adds the features that `shading.glsl` needs. They hold for as long as `featureRevision` stays the same.
    void addFeatures(Features& features, int source, int needs) const;
    void addFeatures(Features& features, int source) const { addFeatures(features, source, possibleNeeds(source)); }
    /// Trades some exactness in the light of the sky for a fetch.
    void addSkyHarmonics(Features& features) const { sky_.addHarmonics(features); }
    std::uint64_t featureRevision() const { return featureRevision_; }

    /// The sun that lights a surface in real time, if any.
    const Light* sunOn(int source) const { return audienceOf(source).kinds.sun ? sun_ : nullptr; }
    /// Null unless the scene has a probe grid or a light plane.
    const world::ProbeField* probeField() const { return probes_ ? &*probes_ : nullptr; }
    const Rooms& rooms() const { return rooms_; }

    // These need the program in use.
    void bindTextures(const gpu::Program& program) const;
    void bindLightmap(const gpu::Program& program, int source) const;
    const Lamps& lampsFor(int source) const { return audienceOf(source).lamps; }

private:
    struct Kinds {
        bool sun = false;
        bool lamps = false;
        bool lampShadows = false;
        bool movingShadows = false;
        bool glassShadows = false;

        bool operator==(const Kinds&) const = default;
    };
    /// The surfaces that get the same lights in real time.
    struct Audience {
        bool getsBakedLamps = false;
        bool getsBakedSuns = false;
        bool present = false;
        Kinds kinds;
        Lamps lamps;

        bool gets(const Light& light) const;
    };

    const Audience& audienceOf(int source) const;
    bool shadesLightmaps(const Light& sun) const;
    void prepareSky();
    void chooseLights();
    void listLamps(Audience& audience, const glm::dvec3& eye);
    void writeBlock(const glm::dvec3& eye);

    const Context& context_;
    LightmapPages pages_;
    std::optional<world::ProbeField> probes_;
    Rooms rooms_;
    SkyLight sky_;
    std::optional<world::State::Revisions> revisions_;

    Movers movers_;
    const Light* sun_ = nullptr;
    std::vector<LampShadows::Request> shadowedLamps_;
    SunShadows sunShadows_;
    LampShadows lampShadows_;

    std::vector<Light> emitterLamps_;
    Audience unbaked_{.getsBakedLamps = true, .getsBakedSuns = true};
    Audience probeLit_{.getsBakedSuns = true};
    Audience baked_{.present = true};
    std::uint64_t featureRevision_ = 0;
    gpu::Buffer block_{gpu::BufferUse::Uniforms};
};

}  // namespace sconce::render
