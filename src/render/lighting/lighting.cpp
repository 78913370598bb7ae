#include "render/lighting/lighting.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/math.hpp"
#include "render/lighting/emitter_lamps.hpp"
#include "scene/probe_light.hpp"
#include "scene/shine.hpp"
#include "sconce/baked_light.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce::render {
namespace {

// As in light_block.glsl, in the std140 layout.
struct LightBlock {
    glm::vec4 ambient{0};
    glm::vec4 skyColor{0};
    glm::vec4 sunLight{0};
    glm::vec4 shade{0};
    glm::vec4 planeUvs{0};
    SunShadowBlock sunShadows;
    std::array<LampMapBlock, kMaxLampMaps> lampMaps{};
};

bool isBrighter(const Light* a, const Light* b) {
    const float difference = brightness(strengthOf(*a)) - brightness(strengthOf(*b));
    return difference != 0 ? difference > 0 : a < b;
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

bool Lighting::Audience::gets(const Light& light) const {
    return light.mode == LightMode::Dynamic || (light.type == LightType::Directional ? getsBakedSuns : getsBakedLamps);
}

Lighting::Lighting(const Context& context)
    : context_(context),
      pages_(context),
      rooms_(context),
      sky_(context.world.scene.sky),
      movers_(context.world),
      sunShadows_(context.world,
                  std::min(context.detail == Detail::High ? 2048 : 1024, context.device.capabilities().maxTextureSide)),
      lampShadows_(context.world.scene) {
    const Scene& scene = context.world.scene;
    if (bakedLightOf(scene).probeGrid || bakedLightOf(scene).lightPlane) probes_.emplace(context.world);
    const LightBlock unlit;
    block_.write(&unlit, sizeof unlit);
}

void Lighting::bindBlock() const {
    block_.bindAsBlock(kLightBinding);
}

void Lighting::update(const Viewpoint& viewpoint, Passes& passes) {
    const Scene& scene = context_.world.scene;
    const world::State::Revisions& now = context_.world.revisions();
    if (!revisions_ || revisions_->contents != now.contents || revisions_->materials != now.materials) {
        unbaked_.present = passes.hasUnbakedSurfaces();
        probeLit_.present = probeLit_.present || (bakedLightOf(scene).probeGrid &&
                                                  std::any_of(scene.instances.begin(), scene.instances.end(),
                                                              [](const Instance& one) { return one.lightmap < 0; }));
        prepareSky();
    }
    revisions_ = now;
    pages_.update();
    if (probes_) probes_->update();
    rooms_.update(probeField());

    const Movers::Changes changes = movers_.update();
    if ((changes.level || changes.movers) && unbaked_.present) emitterLamps_ = lampsForEmitters(scene);
    chooseLights();
    if (sun_ != nullptr) {
        sunShadows_.update(sun_->direction, viewpoint, movers_, changes, passes, *this);
    } else {
        sunShadows_.clear();
    }
    lampShadows_.update(shadowedLamps_, viewpoint, movers_, changes, passes, *this);

    for (Audience* audience : {&unbaked_, &probeLit_, &baked_}) listLamps(*audience, viewpoint.eye());
    writeBlock(viewpoint.eye());
}

// Filtering an image takes a while, and a baked level may never need it.
void Lighting::prepareSky() {
    const Scene& scene = context_.world.scene;
    const bool mirrored = rooms_.showSky() && std::any_of(scene.materials.begin(), scene.materials.end(), mayMirror);
    if (scene.sky.type == SkyType::Image && !unbaked_.present && !mirrored) return;
    if (sky_.prepare()) ++featureRevision_;
}

const Lighting::Audience& Lighting::audienceOf(int source) const {
    if (source == kRealTime) return unbaked_;
    return source == kProbes && context_.world.baked().probeGrid ? probeLit_ : baked_;
}

bool Lighting::shadesLightmaps(const Light& sun) const {
    return sun.mode != LightMode::Dynamic && movers_.everAny() && !context_.world.baked().lightmaps.empty();
}

void Lighting::chooseLights() {
    const std::vector<Light>& lights = context_.world.scene.lights;
    const auto shines = [&](const Light& light) {
        return unbaked_.present || (probeLit_.present ? probeLit_ : baked_).gets(light);
    };
    sun_ = nullptr;
    for (const Light& light : lights) {
        if (light.type == LightType::Directional && (shines(light) || shadesLightmaps(light)) &&
            (sun_ == nullptr || isBrighter(&light, sun_))) {
            sun_ = &light;
        }
    }

    shadowedLamps_.clear();
    for (const Light& light : lights) {
        if (&light == sun_ || light.type == LightType::Point || !shines(light) || strengthOf(light) == glm::vec3(0))
            continue;
        // A baked sun lights only what moves in real time, which is not worth drawing the level in every frame.
        const bool baked = light.mode != LightMode::Dynamic && !unbaked_.present;
        shadowedLamps_.push_back({&light, baked ? Casters::Level : Casters::All});
    }
    if (shadowedLamps_.size() <= kMaxLampMaps) return;
    std::sort(shadowedLamps_.begin(), shadowedLamps_.end(), [](const auto& a, const auto& b) {
        return a.light->type != b.light->type ? a.light->type == LightType::Directional : isBrighter(a.light, b.light);
    });
    shadowedLamps_.resize(kMaxLampMaps);
}

// Lamps and their shadows stay among the kinds once they have been there, so that a flash costs no new programs.
void Lighting::listLamps(Audience& audience, const glm::dvec3& eye) {
    Kinds kinds = audience.kinds;
    kinds.sun = sun_ != nullptr && audience.gets(*sun_);
    kinds.movingShadows = sun_ != nullptr && (kinds.sun ? movers_.everAny() : shadesLightmaps(*sun_));
    kinds.glassShadows = (kinds.sun || kinds.movingShadows) && sunShadows_.anyGlass();
    audience.lamps.reset(eye);
    for (const Light& light : context_.world.scene.lights) {
        if (&light == sun_ || !audience.gets(light)) continue;
        const Lamps::Shadow shadow = lampShadows_.shadowOf(light);
        audience.lamps.add(light, shadow);
        kinds.lamps = true;
        kinds.lampShadows |= shadow.mapCount > 0;
    }
    if (audience.getsBakedLamps) {
        for (const Light& light : emitterLamps_) audience.lamps.add(light, {});
        kinds.lamps |= !emitterLamps_.empty();
    }
    if (std::exchange(audience.kinds, kinds) != kinds) ++featureRevision_;
}

void Lighting::writeBlock(const glm::dvec3& eye) {
    const Scene& scene = context_.world.scene;
    LightBlock block{.ambient = {scene.ambient, 0},
                     .skyColor = {sky_.color(), 0},
                     .sunShadows = sunShadows_.block(),
                     .lampMaps = lampShadows_.block(eye)};
    if (sun_ != nullptr) block.sunLight = {strengthOf(*sun_) / kPi, std::tan(glm::radians(sun_->angle) / 2)};
    if (sun_ != nullptr && shadesLightmaps(*sun_) && !movers_.boxes().empty()) {
        constexpr float kUsualOpenSky = 0.5f;
        block.shade = {bakedLightOf(scene).probeGrid
                           ? lightInNearestShadow(movers_.boxes(), *sun_, eye, context_.world, *probes_)
                           : sky_.color() * kUsualOpenSky,
                       0};
    }
    if (bakedLightOf(scene).lightPlane) block.planeUvs = planeUvsFrom(eye, bakedLightOf(scene).lightPlane->bounds);
    block_.write(&block, sizeof block);
    bindBlock();
}

int Lighting::possibleNeeds(int source) const {
    const Kinds& kinds = audienceOf(source).kinds;
    const bool shaded = kinds.movingShadows && (kinds.sun || source >= 0);
    return (kinds.lamps ? kNeedsLamps : 0) | (shaded ? kNeedsMovingShadows : 0);
}

int Lighting::needsOf(int source, const Box& box) const {
    int needs = possibleNeeds(source);
    if ((needs & kNeedsLamps) != 0 && !lampsFor(source).anyReaches(box)) needs -= kNeedsLamps;
    if ((needs & kNeedsMovingShadows) != 0 && !sunShadows_.movingShadowsReach(box)) needs -= kNeedsMovingShadows;
    return needs;
}

void Lighting::addFeatures(Features& features, int source, int needs) const {
    const Kinds& kinds = audienceOf(source).kinds;
    const bool lamps = (needs & kNeedsLamps) != 0, movingShadows = (needs & kNeedsMovingShadows) != 0;
    features.add("SUN", kinds.sun)
        .add("GLASS_SHADOWS", kinds.glassShadows && (kinds.sun || movingShadows))
        .add("LAMPS", lamps)
        .add("LAMP_SHADOWS", lamps && kinds.lampShadows)
        .add("MOVING_SHADOWS", movingShadows);
    if (kinds.sun || movingShadows) sunShadows_.addFeatures(features);
    sky_.addFeatures(features);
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
    sky_.bind(program);
}

void Lighting::bindLightmap(const gpu::Program& program, int source) const {
    if (source != kRealTime) pages_.bind(program, source == kProbes ? LayerTile::kLightPlane : source);
}

}  // namespace sconce::render
