#include "render/effects/drop_shadow_pass.hpp"

namespace sconce::render {

DropShadowPass::DropShadowPass(const Context& context) : context_(context) {
    for (int location = 0; location < 3; ++location) {
        array_.setAttribute(buffer_,
                            {location, 4, gpu::Component::Float, location * sizeof(glm::vec4), sizeof(Vertex)});
    }
}

void DropShadowPass::update() {
    const World::Revisions& now = context_.world.revisions();
    if (revisions_ == now) return;
    if (revisions_ &&
        (revisions_->staticTransforms != now.staticTransforms || revisions_->materials != now.materials)) {
        shadows_.clear();
    }
    revisions_ = now;
    const std::vector<Footprint> footprints = footprintsIn(context_.world);
    shadows_.resize(footprints.size());
    for (std::size_t i = 0; i < footprints.size(); ++i) {
        if (shadows_[i].footprint != footprints[i]) shadows_[i] = {footprints[i]};
    }
}

void DropShadowPass::drawOpaque(const Frame& frame) {
    if (!isLit(frame.mode) || frame.mode == Mode::Meter || frame.viewpoint.isMirrored()) return;
    vertices_.clear();
    for (Shadow& shadow : shadows_) {
        if (!frame.viewpoint.sees(boxAround(shadow.footprint.shadowBounds()))) continue;
        if (!shadow.decal) shadow.decal = decalFor(shadow.footprint, context_.world);
        addVertices(shadow.footprint, *shadow.decal, frame.viewpoint.eye());
    }
    if (vertices_.empty()) return;

    const gpu::Program*& program = programs_[static_cast<int>(frame.mode)];
    if (program == nullptr) {
        program = &context_.shaders.program("drop_shadow.vert", "drop_shadow.frag", featuresFor(frame.mode, context_));
    }
    program->use();
    buffer_.write(vertices_);
    context_.device.setState({.depthWrite = false, .blend = true});
    context_.device.drawUnindexed(array_, vertices_.size());
    frame.triangles += vertices_.size() / 3;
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
