#include "render/reflections/planar_mirror.hpp"

#include <glm/matrix.hpp>

namespace sconce::render {
namespace {

// Floors this near in height share a picture, and all within it of the floor is left out: the floor itself above all.
constexpr double kFloorTolerance = 0.002;

}  // namespace

Viewpoint PlanarMirror::begin(const Viewpoint& viewpoint, double height) {
    const float rows = static_cast<float>(viewpoint.rows()) * context_.world.scene.reflections.planarResolution;
    const glm::vec2 extent = viewpoint.halfExtent();
    const glm::ivec2 size = glm::max(glm::round(glm::vec2(rows * extent.x / extent.y, rows)), 1.0f);
    for (std::optional<gpu::Target>* target : {&view_, &picture_, &distances_})
        gpu::fitTarget(*target, {size, context_.device.capabilities().linearFormat()});

    const double toFloor = viewpoint.eye().y - height;
    Viewpoint mirrored = viewpoint.mirrored(static_cast<float>(toFloor - std::min(kFloorTolerance, toFloor / 2)), 1);
    mirrored.setRows(size.y);
    return mirrored;
}

void PlanarMirror::finish(const Viewpoint& direct, const Viewpoint& mirrored, double height) {
    const gpu::Texture& directDepth = distances_->copyDepth();
    const gpu::Texture& mirroredDepth = view_->copyDepth();
    const glm::dvec4 floor(0, 1, 0, -mirrored.lookingFrom().y / 2);
    const auto floorIn = [&](const Viewpoint& from) {
        return glm::vec4(floor * glm::inverse(glm::dmat4(from.clipFromRelative())));
    };
    for (const bool distances : {false, true}) {
        const gpu::Target& target = distances ? *distances_ : *picture_;
        const gpu::Program& program =
            context_.shaders.use("fullscreen.vert", "mirror_mask.frag", Features().add("DISTANCES", distances));
        target.bind();
        program.set("uDirectDepth", directDepth, gpu::kUnfiltered);
        program.set("uMirrored", distances ? mirroredDepth : view_->color(), gpu::kUnfiltered);
        program.set("uDirectPlane", floorIn(direct));
        program.set("uMirroredPlane", floorIn(mirrored));
        context_.device.drawFullscreen({.depthTest = false, .depthWrite = false});
        target.color().makeMips();
    }
    height_ = height;
    clipFromRelative_ = mirrored.clipFromRelative();
    scales_ = {0.5f / direct.halfExtent().y, mirrored.rows()};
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
