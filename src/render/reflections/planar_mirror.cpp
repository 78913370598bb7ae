#include "render/reflections/planar_mirror.hpp"

#include <glm/matrix.hpp>

namespace sconce::render {
namespace {

struct PixelRectangle {
    glm::ivec2 corner{0}, size{0};
};

// It lies on the pixels of the whole view, so that the picture does not swim. Its sides go in steps, so that its
// targets are seldom made anew.
PixelRectangle pixelsAround(const MirrorInView& mirror, const glm::vec2& whole) {
    constexpr float kSteps = 8, kRoomToBlur = 1.0f / 16;
    const glm::vec2 margin = mirror.plain ? glm::vec2(1) : kRoomToBlur * whole, step = glm::ceil(whole / kSteps);
    const glm::vec2 least = glm::max(glm::floor((mirror.least + 1.0f) / 2.0f * whole - margin), 0.0f);
    const glm::vec2 most = (mirror.most + 1.0f) / 2.0f * whole + margin;
    const glm::vec2 size = glm::min(glm::ceil((most - least) / step) * step, whole);
    return {glm::min(least, whole - size), size};
}

}  // namespace

PlanarMirror::Views PlanarMirror::begin(const Viewpoint& viewpoint, const MirrorInView& mirror) {
    mirror_ = mirror;
    // A plain mirror would show every step in an edge. Its own pixels cost next to nothing, which pays for more.
    const float resolution =
        std::min(context_.world.scene.reflections.planarResolution * (isPlain() ? 2.0f : 1.0f), 1.0f);
    const float rows = static_cast<float>(viewpoint.rows()) * resolution;
    const glm::vec2 extent = viewpoint.halfExtent();
    const glm::vec2 whole = glm::max(glm::round(glm::vec2(rows * extent.x / extent.y, rows)), 1.0f);
    const auto [corner, size] = pixelsAround(mirror, whole);

    const gpu::Capabilities& gpu = context_.device.capabilities();
    const gpu::TargetFormat format = gpu.linearFormat();
    const int samples = isPlain() ? std::clamp(gpu.maxSamplesOf(format), 1, context_.samples) : 1;
    gpu::fitTarget(view_, {size, format, samples, gpu.resolvesOnTile(samples)});
    if (!isPlain()) {
        gpu::fitTarget(picture_, {.size = size, .format = format, .hasDepth = false});
        gpu::fitTarget(distances_, {size, format});
    }

    const auto inView = [&](const glm::vec2& pixel) { return 2.0f * pixel / whole - 1.0f; };
    Viewpoint direct = viewpoint.cropped(inView(corner), inView(corner + size));
    direct.setRows(size.y);
    const double distance = mirror.plane.heightOf(viewpoint.eye());
    const Viewpoint mirrored =
        direct.mirrored(mirror.plane.normal, static_cast<float>(distance - std::min(kMirrorTolerance, distance / 2)));
    clipFromRelative_ = mirrored.clipFromRelative();
    scales_ = {0.5f / extent.y, whole.y, whole / glm::vec2(size)};
    return {direct, mirrored};
}

void PlanarMirror::finish(const Views& views) {
    if (isPlain()) return view_->resolve();
    const gpu::Texture& directDepth = distances_->copyDepth();
    const gpu::Texture& mirroredDepth = view_->copyDepth();
    view_->resolve();
    const auto planeIn = [&](const Viewpoint& from) {
        return glm::vec4(glm::dvec4(views.mirrored.mirrorPlane()) * glm::inverse(glm::dmat4(from.clipFromRelative())));
    };
    for (const bool distances : {false, true}) {
        const gpu::Target& target = distances ? *distances_ : *picture_;
        const gpu::Program& program =
            context_.shaders.use("fullscreen.vert", "mirror_mask.frag", Features().add("DISTANCES", distances));
        target.bindToReplace();
        program.set("uDirectDepth", directDepth, gpu::kUnfiltered);
        program.set("uMirrored", distances ? mirroredDepth : view_->color(), gpu::kUnfiltered);
        program.set("uDirectPlane", planeIn(views.direct));
        program.set("uMirroredPlane", planeIn(views.mirrored));
        program.set("uMirrorNormal", mirror_.plane.normal);
        program.set("uFlip", views.mirrored.mirrorFlip());
        context_.device.drawFullscreen({.depthTest = false, .depthWrite = false});
        target.resolve();
        target.color().makeMips();
    }
}

void PlanarMirror::bind(const gpu::Program& program) const {
    program.set("uMirrorFromRelative", clipFromRelative_);
    if (isPlain()) return program.set("uMirror", view_->color(), {.mips = false});
    program.set("uMirror", picture_->color());
    program.set("uMirrorDistances", distances_->color());
    program.set("uMirrorScales", scales_);
}

PlanarMirror& PlanarMirrors::add() {
    if (count_ == pictures_.size()) pictures_.emplace_back(context_);
    return pictures_[count_++];
}

const PlanarMirror* PlanarMirrors::pictureOf(const DrawItem& item) const {
    const Pane* pane = paneOf(item);
    const std::optional<FlatFace> face = pane != nullptr ? pane->face : topOf(item.box);
    for (std::size_t i = 0; face && i < count_; ++i) {
        if (pictures_[i].serves(*face, item.box.center)) return &pictures_[i];
    }
    return nullptr;
}

}  // namespace sconce::render
