#include "render/planar_mirror.hpp"

namespace sconce::render {
namespace {

// Floors this near in height share a picture, and all within it of the floor is left out: the floor itself above all.
constexpr double kFloorTolerance = 0.002;

}  // namespace

void PlanarMirror::draw(const Frame& frame, double height) {
    const Viewpoint& viewpoint = frame.viewpoint;
    const float rows = static_cast<float>(viewpoint.rows()) * context_.world.scene().reflections.planarResolution;
    const glm::vec2 extent = viewpoint.halfExtent();
    const glm::ivec2 size = glm::max(glm::round(glm::vec2(rows * extent.x / extent.y, rows)), 1.0f);
    const bool halves = context_.device.capabilities().halfTargets;
    const gpu::Target::Layout layout{size, halves ? gpu::TargetFormat::Rgba16F : gpu::TargetFormat::Srgb8};
    if (!target_ || target_->layout() != layout) target_.emplace(layout);

    const double drop = viewpoint.eye().y - height;
    Viewpoint mirror = viewpoint.mirrored(static_cast<float>(drop - std::min(kFloorTolerance, drop / 2)), 1);
    mirror.setRows(size.y);
    height_.reset();
    target_->bind();
    frame.passes.draw(Mode::Final, mirror, frame.lighting);
    target_->resolve();
    target_->color().makeMips();
    height_ = height;
    clipFromRelative_ = mirror.clipFromRelative();
    scales_ = {0.5f / extent.y, size.y};
}

bool PlanarMirror::isFor(double height) const {
    return height_ && std::abs(height - *height_) < kFloorTolerance;
}

void PlanarMirror::bind(const gpu::Program& program) const {
    program.set("uMirror", target_->color());
    program.set("uMirrorFromRelative", clipFromRelative_);
    program.set("uMirrorScales", scales_);
}

}  // namespace sconce::render
