#include "render/drop_shadows/drop_shadow_pass.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/math.hpp"
#include "scene/probe_light.hpp"

namespace sconce::render {
namespace {

// The sun has a real shadow, so where it shines a drop shadow darkens only the rest of the light, or little more.
float strengthBesideSun(const Footprint& footprint, const Lighting& lighting, const world::State& world) {
    constexpr float kWeakest = 0.4f;
    const Light* sun = lighting.sunOn(kProbes);
    if (sun == nullptr || !world.baked().probeGrid) return 1;
    const glm::vec3 middle = footprint.base + glm::vec3(0, footprint.lift, 0);
    float sunlight = 0;
    for (const float x : {-footprint.halfSize.x, footprint.halfSize.x}) {
        for (const float z : {-footprint.halfSize.y, footprint.halfSize.y}) {
            const float far = std::numeric_limits<float>::infinity();
            if (!world.geometry().firstHit(middle + glm::vec3(x, 0, z), -sun->direction, far)) sunlight += 0.25f;
        }
    }
    sunlight *= brightness(strengthOf(*sun)) * std::max(-sun->direction.y, 0.0f) / kPi;
    if (sunlight == 0) return 1;
    const float shade = brightness(lightOn(lighting.probeField()->lightAt(middle), {0, 1, 0}));
    return std::max(shade / (shade + sunlight), kWeakest);
}

}  // namespace

DropShadowPass::DropShadowPass(const Context& context, const Lighting& lighting)
    : context_(context), lighting_(lighting) {
    for (int location = 0; location < 3; ++location) {
        array_.setAttribute(buffer_,
                            {location, 4, gpu::Component::Float, location * sizeof(glm::vec4), sizeof(Vertex)});
    }
}

void DropShadowPass::update() {
    const world::State& world = context_.world;
    if (world.baked().lightmaps.empty()) return;
    bool floorsChanged = !world.changes.staticInstances.catchUp(levelSeen_).empty();
    shadowedSides_.resize(world.scene.materials.size());
    for (const int material : world.changes.materials.catchUp(materialsSeen_)) {
        const int sides = sidesThatTakeShadows(world.scene.materials[material]);
        floorsChanged |= std::exchange(shadowedSides_[material], sides) != sides;
    }
    if (floorsChanged) {
        for (Shadow& shadow : shadows_) shadow.decal.reset();
    }
    if (world.changes.dynamicInstances.catchUp(moversSeen_).empty()) return;
    const std::vector<Footprint> footprints = footprintsIn(context_.world);
    shadows_.resize(footprints.size());
    for (std::size_t i = 0; i < footprints.size(); ++i) {
        if (shadows_[i].footprint != footprints[i]) shadows_[i] = {footprints[i]};
    }
}

void DropShadowPass::linkProgram(Mode mode) {
    if (isLit(mode) && !context_.world.baked().lightmaps.empty() && !context_.world.scene.prefabs.empty())
        useProgram(mode);
}

void DropShadowPass::useProgram(Mode mode) {
    context_.shaders.use("drop_shadow.vert", "drop_shadow.frag", featuresFor(mode, context_));
}

bool DropShadowPass::anyInView(const Viewpoint& viewpoint) const {
    return std::any_of(shadows_.begin(), shadows_.end(), [&](const Shadow& shadow) {
        return viewpoint.sees(boxAround(shadow.footprint.shadowBounds()));
    });
}

void DropShadowPass::draw(Drawing& drawing) {
    const bool seenFromBelow = drawing.viewpoint.mirrorPlane().y == 1;
    if (!isLit(drawing.mode) || drawing.mode == Mode::Meter || seenFromBelow) return;
    vertices_.clear();
    for (Shadow& shadow : shadows_) {
        if (!drawing.viewpoint.sees(boxAround(shadow.footprint.shadowBounds()))) continue;
        if (!shadow.decal) shadow.decal = decalFor(shadow.footprint, context_.world);
        Footprint dimmed = shadow.footprint;
        dimmed.darkness *= strengthBesideSun(dimmed, lighting_, context_.world);
        addVertices(dimmed, *shadow.decal, drawing.viewpoint.eye());
    }
    if (vertices_.empty()) return;

    useProgram(drawing.mode);
    buffer_.write(vertices_);
    context_.device.setState({.depthWrite = false, .blend = gpu::Blend::Over});
    context_.device.drawUnindexed(array_, vertices_.size());
    drawing.triangles += vertices_.size() / 3;
}

void DropShadowPass::addVertices(const Footprint& footprint, std::span<const DecalCorner> decal,
                                 const glm::dvec3& eye) {
    // A decal is pulled towards the eye by this share of its distance, which moves it in depth alone. Terrain is drawn
    // with fewer triangles than it has, and so needs more.
    constexpr float kPull = 0.001f, kTerrainPull = 0.02f;
    const glm::vec3 base(glm::dvec3(footprint.base) - eye);
    for (const DecalCorner& corner : decal) {
        vertices_.push_back(
            {{base + corner.offset, corner.onTerrain ? kTerrainPull : kPull},
             {footprint.placeOf(corner.offset), -corner.offset.y / footprint.reach, corner.offset.y / footprint.lift},
             {footprint.halfSize, footprint.penumbra, footprint.darkness * corner.share}});
    }
}

}  // namespace sconce::render
