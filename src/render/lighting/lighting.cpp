#include "render/lighting/lighting.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "scene/contents.hpp"
#include "scene/probe_light.hpp"
#include "scene/reflections.hpp"

namespace sconce::render {
namespace {

// The uniforms of frame_light.glsl, and the sun's maps.
struct FrameLight {
    glm::vec3 ambient{0};
    glm::vec3 skyColor{0};
    std::array<glm::vec4, 9> skyHarmonics{};
    glm::vec3 sunLight{0};
    float sunSpread = 0;
    glm::vec3 shade{0};
    glm::vec4 planeUvs{0};
    SunShadowBlock sunShadows;

    void operator()(const gpu::Program& program) const {
        constexpr float kOpenInFull = 0.25f;
        program.set("uAmbient", ambient);
        program.set("uSkyColor", skyColor);
        program.set("uLightUnderOpenSky", kOpenInFull * maxComponent(skyColor + ambient));
        program.set("uSkyHarmonics", skyHarmonics);
        program.set("uSunLight", sunLight);
        program.set("uSunSpread", sunSpread);
        program.set("uShade", shade);
        program.set("uPlaneUvs", planeUvs);
        sunShadows.set(program);
    }
};

bool isBrighter(const Light* a, const Light* b) {
    const float difference = brightness(strengthOf(*a)) - brightness(strengthOf(*b));
    return difference != 0 ? difference > 0 : a < b;
}

// Suns come first, and then the lamps whose range is in view. Among those, it goes by their light around the eye.
std::pair<int, float> importanceOf(const Light& light, const Viewpoint& viewpoint) {
    const float strength = brightness(strengthOf(light));
    if (light.type == LightType::Directional) return {2, strength};
    constexpr float kSameRoom = 5;  // In metres. All nearer lamps count as equally near.
    const bool inView = light.range <= 0 || viewpoint.sees({light.position, glm::vec3(light.range)});
    const float distance = glm::length(glm::vec3(glm::dvec3(light.position) - viewpoint.eye()));
    return {inView ? 1 : 0, strength / square(std::max(distance, kSameRoom))};
}

// The probes' light, which has no sun in it, where the shadow of the nearest moving thing falls.
glm::vec3 lightInNearestShadow(const std::vector<Box>& movers, const Light& sun, const glm::dvec3& eye,
                               const world::State& world, const world::ProbeField& probes) {
    const auto distance = [&](const Box& box) { return glm::distance(box.center, eye); };
    const Box& nearest = *std::min_element(movers.begin(), movers.end(),
                                           [&](const Box& a, const Box& b) { return distance(a) < distance(b); });
    const glm::vec3 from = nearest.center;
    const auto hit = world.geometry().firstHit(from, sun.direction, std::numeric_limits<float>::infinity());
    if (!hit) return lightOn(probes.lightAt(from), -sun.direction);
    constexpr float kLift = 0.05f;
    return lightOn(probes.lightAt(from + sun.direction * hit->share + hit->normal * kLift), hit->normal);
}

glm::vec4 planeUvsFrom(const glm::dvec3& eye, const Bounds& plane) {
    const glm::dvec2 scale = 1.0 / glm::dvec2(plane.size().x, plane.size().z);
    return {scale, glm::dvec2(eye.x - plane.min.x, eye.z - plane.min.z) * scale};
}

}  // namespace

bool Lighting::Receivers::get(const Light& light) const {
    if (!isLamp(light)) return false;
    return light.mode == LightMode::Dynamic || (light.type == LightType::Directional ? getBakedSuns : getBakedLamps);
}

Lighting::Lighting(const Context& context, DrawScene& scene)
    : context_(context),
      scene_(scene),
      pages_(context),
      rooms_(context),
      sky_(context.world.scene.sky),
      sunShadows_(context, scene),
      lampShadows_(context, scene) {
    if (context.world.baked().probeGrid || context.world.baked().lightPlane) probes_.emplace(context.world);
    context.shaders.share(SharedUniforms::Light, FrameLight());
}

std::vector<ShadowMap> Lighting::update(const Viewpoint& viewpoint, const StaleShadows& stale,
                                        const FitDepth& fitDepth) {
    followWorld();
    std::vector<LampShadows::Request> shadowedLamps = chooseLights(viewpoint);
    std::vector<ShadowMap> toDraw;
    const bool sunShadesAll = unbaked_.exist || scene_.hasHadMovers() || (sun() != nullptr && baked_.get(*sun()));
    sunShadows_.update(sun(), sunShadesAll, viewpoint, stale, toDraw);
    lampShadows_.update(std::move(shadowedLamps), viewpoint, stale, fitDepth, toDraw);
    for (Receivers* receivers : {&unbaked_, &probeLit_, &baked_}) listLamps(*receivers, viewpoint.eye());
    share(viewpoint.eye());
    return toDraw;
}

void Lighting::followWorld() {
    const Scene& scene = context_.world.scene;
    const bool anyUnmapped = scene_.hasHadInstanceWithoutLightmap();
    unbaked_.exist = (anyUnmapped && !probes_) || (scene.terrain && scene.terrain->lightmap < 0) || scene.water;
    probeLit_.exist = anyUnmapped && context_.world.baked().probeGrid;

    if (std::exchange(skySeen_, context_.world.changes.sky) != context_.world.changes.sky) sky_.outdate();
    // Filtering an image takes a while, and a baked level may never need it.
    if (scene.sky.type != SkyType::Image || unbaked_.exist ||
        (rooms_.showSky() && std::any_of(scene.materials.begin(), scene.materials.end(), mayMirror))) {
        sky_.prepare();
    }
    pages_.update();
    if (probes_) probes_->update();
    rooms_.update(probeField());
    profiles_.update(context_.world, unbaked_.exist, context_.device.capabilities());

    const world::Changes& changes = context_.world.changes;
    const Stamp latest =
        std::max({changes.materials.latest(), changes.lights.latest(), changes.staticInstances.latest(),
                  changes.dynamicInstances.latest(), changes.surroundings});
    if (unbaked_.exist && std::exchange(emittersSeen_, latest) != latest) emitterLamps_ = lampsForEmitters(scene);
}

const Lighting::Receivers& Lighting::receiversOf(int source) const {
    if (source == kRealTime) return unbaked_;
    return source == kProbes && context_.world.baked().probeGrid ? probeLit_ : baked_;
}

bool Lighting::shadesLightmaps(const Light& sun) const {
    return sun.mode != LightMode::Dynamic && scene_.hasHadMovers() && !context_.world.baked().lightmaps.empty();
}

// Chooses the sun, and returns the other lights that ask for shadow maps, from the one that matters most.
std::vector<LampShadows::Request> Lighting::chooseLights(const Viewpoint& viewpoint) {
    const std::vector<Light>& lights = context_.world.scene.lights;
    const auto shines = [&](const Light& light) {
        return (unbaked_.exist ? unbaked_ : probeLit_.exist ? probeLit_ : baked_).get(light);
    };
    sunIndex_ = -1;
    for (const Light& light : lights) {
        if (light.type == LightType::Directional && hasShadowMap(light) && (shines(light) || shadesLightmaps(light)) &&
            (sun() == nullptr || isBrighter(&light, sun()))) {
            sunIndex_ = static_cast<int>(&light - lights.data());
        }
    }

    std::vector<LampShadows::Request> shadowed;
    for (const Light& light : lights) {
        if (&light == sun() || !hasShadowMap(light) || !shines(light) || strengthOf(light) == glm::vec3(0)) continue;
        // A baked sun lights only what moves in real time, which is not worth drawing the level in every frame.
        const bool baked = light.mode != LightMode::Dynamic && !unbaked_.exist;
        shadowed.push_back({&light, baked ? Casters::Level : Casters::All});
    }
    std::stable_sort(shadowed.begin(), shadowed.end(), [&](const auto& a, const auto& b) {
        return importanceOf(*a.light, viewpoint) > importanceOf(*b.light, viewpoint);
    });
    return shadowed;
}

void Lighting::listLamps(Receivers& receivers, const glm::dvec3& eye) {
    int& flags = receivers.flags;
    // These stay once they have been there, so that a flash costs no new programs.
    flags &= kLamps | kLampShadows | kAreaLamps | kLampProfiles;
    if (sky_.hasCubes()) flags |= kSkyCubes;
    if (sun() != nullptr) {
        if (receivers.get(*sun())) flags |= kSun;
        if ((flags & kSun) != 0 ? scene_.hasHadMovers() : shadesLightmaps(*sun())) flags |= kMovingShadows;
        if (sunShadows_.anyGlass()) flags |= kGlassShadows;
    }
    receivers.lamps.reset(eye);
    const auto add = [&](const Light& light, const LampProfiles::Entry* profile) {
        const LampShadows::Maps maps = lampShadows_.mapsOf(light);
        receivers.lamps.add(light, maps, profile);
        flags |= kLamps | (maps.count > 0 ? kLampShadows : 0) | (light.type == LightType::Area ? kAreaLamps : 0) |
                 (profile != nullptr ? kLampProfiles : 0);
    };
    const std::vector<Light>& lights = context_.world.scene.lights;
    for (int i = 0; i < countOf(lights); ++i) {
        if (i != sunIndex_ && receivers.get(lights[i])) add(lights[i], profiles_.entryOf(i));
    }
    if (!receivers.getBakedLamps) return;
    for (const Light& lamp : emitterLamps_) add(lamp, nullptr);
}

void Lighting::share(const glm::dvec3& eye) {
    const BakedLight& baked = context_.world.baked();
    const glm::vec3 skyGain = gainOfSky(context_.world.scene);
    FrameLight light{.ambient = context_.world.scene.ambient,
                     .skyColor = sky_.color() * skyGain,
                     .skyHarmonics = sky_.harmonics(),
                     .sunShadows = sunShadows_.block()};
    for (glm::vec4& term : light.skyHarmonics) term *= glm::vec4(skyGain, 1);
    if (sun() != nullptr) {
        light.sunLight = strengthOf(*sun()) / kPi;
        light.sunSpread = std::tan(glm::radians(sun()->angle) / 2);
    }
    if (sun() != nullptr && shadesLightmaps(*sun()) && !scene_.movers().empty()) {
        constexpr float kUsualOpenSky = 0.5f;
        light.shade = baked.probeGrid ? lightInNearestShadow(scene_.movers(), *sun(), eye, context_.world, *probes_)
                                      : light.skyColor * kUsualOpenSky;
    }
    if (baked.lightPlane) light.planeUvs = planeUvsFrom(eye, baked.lightPlane->bounds);
    context_.shaders.share(SharedUniforms::Light, light);

    const std::array<LampMapBlock, kMaxLampMaps> lampMaps = lampShadows_.block(eye);
    lampMaps_.write(lampMaps.data(), sizeof lampMaps);
    lampMaps_.bindAsBlock(kLampMapBinding);
}

// Without the sun, moving shadows fall only on a lightmap.
int Lighting::flagsOf(int source) const {
    const int flags = receiversOf(source).flags;
    return (flags & kSun) != 0 || source >= 0 ? flags : flags & ~kMovingShadows;
}

int Lighting::flagsIn(int source, const Box& box) const {
    int flags = flagsOf(source);
    if ((flags & kLamps) != 0 && !lampsFor(source).anyReaches(box)) flags &= ~kLamps;
    if ((flags & kMovingShadows) != 0 && !sunShadows_.movingShadowsReach(box)) flags &= ~kMovingShadows;
    return flags;
}

void Lighting::addFeatures(Features& features, int source, int flags) const {
    const auto has = [&](int any) { return (flags & any) != 0; };
    // A sun's mask has its own tint, and takes the sampler of the glass's maps.
    const int maskedSun = source >= 0 ? context_.world.baked().lightmaps[source].sunMask.sun : -1;
    const std::vector<LightLayer>& layers = context_.world.baked().layers;
    if (has(kMovingShadows) && maskedSun == sunIndex_) {
        const auto hasDoors = [](const LightLayer& layer) { return !layer.doors.empty(); };
        features.add("SHADOWS_OF_MASKED_SUN").add("DOORS", std::any_of(layers.begin(), layers.end(), hasDoors));
    }
    features.add("AMBIENT", context_.world.scene.ambient != glm::vec3(0))
        .add("SUN", has(kSun))
        .add("GLASS_SHADOWS", has(kGlassShadows) && has(kSun | kMovingShadows) && maskedSun < 0)
        .add("LAMPS", has(kLamps))
        .add("LAMP_SHADOWS", has(kLamps) && has(kLampShadows))
        .add("AREA_LAMPS", has(kLamps) && has(kAreaLamps))
        .add("LAMP_PROFILES", has(kLamps) && has(kLampProfiles))
        .add("MOVING_SHADOWS", has(kMovingShadows))
        .add("SKY_CUBES", has(kSkyCubes));
    if (has(kSun | kMovingShadows)) features.define("SUN_MAP_SIDE", sunShadows_.side());
    if (source >= 0) {
        pages_.addFeatures(features, source);
    } else if (source == kProbes && context_.world.baked().probeGrid) {
        features.add("PROBES");
    } else if (source == kProbes) {
        pages_.addFeatures(features.add("LIGHT_PLANE"), LayerTile::kLightPlane);
    }
}

void Lighting::bindTextures(const gpu::Program& program) const {
    sunShadows_.bind(program);
    lampShadows_.bind(program);
    profiles_.bind(program);
    sky_.bind(program);
    rooms_.bind(program);
}

void Lighting::bindLightmap(const gpu::Program& program, int source) const {
    if (source != kRealTime) pages_.bind(program, source == kProbes ? LayerTile::kLightPlane : source);
}

}  // namespace sconce::render
