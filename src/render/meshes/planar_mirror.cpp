#include "render/meshes/planar_mirror.hpp"

#include <glm/matrix.hpp>

namespace sconce::render {
namespace {

// Floors this near in height share a picture, and all within it of the floor is left out: the floor itself above all.
constexpr double kFloorTolerance = 0.002;

}  // namespace

void PlanarMirror::resize(const Viewpoint& viewpoint) {
    const float rows = static_cast<float>(viewpoint.rows()) * context_.world.scene.reflections.planarResolution;
    const glm::vec2 extent = viewpoint.halfExtent();
    const glm::ivec2 size = glm::max(glm::round(glm::vec2(rows * extent.x / extent.y, rows)), 1.0f);
    const bool halves = context_.device.capabilities().halfTargets;
    const gpu::Target::Layout layout{size, halves ? gpu::TargetFormat::Rgba16F : gpu::TargetFormat::Srgb8};
    if (view_ && view_->layout() == layout) return;
    for (std::optional<gpu::Target>* target : {&view_, &picture_, &distances_}) target->emplace(layout);
    for (const bool distances : {false, true}) {
        programs_[distances ? 1 : 0] =
            &context_.shaders.program("fullscreen.vert", "mirror_mask.frag", Features().add("DISTANCES", distances));
    }
}

void PlanarMirror::draw(const Frame& frame, double height) {
    const Viewpoint& viewpoint = frame.viewpoint;
    resize(viewpoint);
    const double toFloor = viewpoint.eye().y - height;
    const double drop = toFloor - std::min(kFloorTolerance, toFloor / 2);
    Viewpoint mirror = viewpoint.mirrored(static_cast<float>(drop), 1);
    mirror.setRows(view_->layout().size.y);
    height_.reset();

    distances_->bind();
    frame.passes.drawShadows(Casters::Opaque, viewpoint, frame.lighting);
    const gpu::Texture& directDepth = distances_->copyDepth();
    view_->bind();
    frame.passes.draw(Mode::Final, mirror, frame.lighting);
    const gpu::Texture& mirroredDepth = view_->copyDepth();

    const auto planeIn = [&](const Viewpoint& from) {
        return glm::vec4(glm::dvec4(0, 1, 0, drop) * glm::inverse(glm::dmat4(from.clipFromRelative())));
    };
    constexpr gpu::Sampling kUnfiltered{.nearest = true, .mips = false};
    for (const bool distances : {false, true}) {
        const gpu::Target& target = distances ? *distances_ : *picture_;
        const gpu::Program& program = *programs_[distances ? 1 : 0];
        target.bind();
        program.use();
        program.set("uDirectDepth", directDepth, kUnfiltered);
        program.set("uMirrored", distances ? mirroredDepth : view_->color(), kUnfiltered);
        program.set("uDirectPlane", planeIn(viewpoint));
        program.set("uMirroredPlane", planeIn(mirror));
        context_.device.setState({.depthTest = false, .depthWrite = false});
        context_.device.drawFullscreen();
        target.color().makeMips();
    }
    height_ = height;
    clipFromRelative_ = mirror.clipFromRelative();
    scales_ = {0.5f / viewpoint.halfExtent().y, mirror.rows()};
}

bool PlanarMirror::isFor(double height) const {
    return height_ && std::abs(height - *height_) < kFloorTolerance;
}

void PlanarMirror::bind(const gpu::Program& program) const {
    program.set("uMirror", picture_->color());
    program.set("uMirrorDistances", distances_->color());
    program.set("uMirrorFromRelative", clipFromRelative_);
    program.set("uMirrorScales", scales_);
}

}  // namespace sconce::render
