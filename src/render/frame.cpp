// The passes of a frame, in their order. renderer.cpp then adds the HUD, and copies the picture to the host.

#include "render/frame.hpp"

#include <limits>

namespace sconce::render {

FrameRenderer::FrameRenderer(const Context& context) : context_(context) {
    if (context.world.scene.terrain) terrain_.emplace(context_, scene_, lighting_);
    if (context.world.scene.water) water_.emplace(context_, lighting_);
}

std::size_t FrameRenderer::draw(const View& view, Viewpoint& viewpoint, Output output, gpu::Target& target) {
    const auto mode = static_cast<Mode>(view.show);
    followWorld();
    fitDepth(viewpoint);

    lighting_.bindBlock();
    if (isLit(mode)) {
        const auto fitSpot = [&](Viewpoint& spot) { fitDepth(spot); };
        for (const ShadowMap& map : lighting_.update(viewpoint, scene_.takeStaleShadows(), fitSpot)) drawShadowMap(map);
    }
    if (terrain_) terrain_->prepare(mode);
    if (water_) water_->prepare();
    if (mode == Mode::Final && context_.detail == Detail::High) drawReflections(viewpoint);

    Display display{.enabled = output != Output::Linear};
    if (isLit(mode) && display.enabled) display = expose(view, viewpoint, output == Output::Settled);
    if (target.layout().format == gpu::TargetFormat::Rgba32F) display.brightest = std::numeric_limits<float>::max();

    target.bind();
    const std::size_t triangles = drawWorld({mode, viewpoint, Casters::All, &target}, display);
    scene_.textures().endFrame();
    return triangles;
}

// For the picture itself, for a reflection, or for the exposure meter.
std::size_t FrameRenderer::drawWorld(Drawing drawing, const Display& display) {
    writeCameraBlock(cameraBlock_, drawing.viewpoint, display, context_.world.scene.fog);
    context_.device.clear();

    meshes_.drawOpaque(drawing);
    if (water_) water_->copyDepthOfSunkenObjects(drawing, scene_.bounds());
    if (terrain_) terrain_->draw(drawing);
    dropShadows_.draw(drawing);
    if (water_) water_->draw(drawing);
    probes_.draw(drawing);
    sky_.draw(drawing);
    if (drawing.mode != Mode::Final) return drawing.triangles;

    // Blended meshes and particles take turns, from back to front.
    particles_.sort(drawing);
    meshes_.drawBlended(drawing, [&](const Box& pane, const glm::vec3& normal) {
        return particles_.drawBehind(drawing, pane, normal);
    });
    particles_.drawRest(drawing);
    return drawing.triangles;
}

void FrameRenderer::drawDepth(Drawing drawing, const Bulb* leftOut) {
    writeCameraBlock(cameraBlock_, drawing.viewpoint, {}, {});
    context_.device.clear();
    meshes_.drawOpaque(drawing, leftOut);
    if (terrain_) terrain_->draw(drawing);
}

void FrameRenderer::drawShadowMap(const ShadowMap& map) {
    map.target->bind(map.layer);
    drawDepth({Mode::DepthOnly, map.viewpoint, map.casters}, map.bulb);
    if (!map.target->tint()) return;

    map.target->bind(map.layer, gpu::ShadowTarget::Attachments::DepthAndTint);
    context_.device.clearToWhite();
    Drawing glass{Mode::GlassShadow, map.viewpoint, Casters::Level};
    meshes_.drawGlassShadows(glass);
}

void FrameRenderer::drawReflections(const Viewpoint& viewpoint) {
    for (const MirrorInView& mirror : chooseMirrors(scene_, context_.world, viewpoint)) {
        PlanarMirror& picture = mirrors_.add();
        const PlanarMirror::Views views = picture.begin(viewpoint, mirror);
        if (!picture.isPlain()) {
            picture.bindDirectView();
            drawDepth({Mode::DepthOnly, views.direct, Casters::Opaque});
        }
        picture.bindMirroredView();
        drawWorld({Mode::Final, views.mirrored});
        picture.finish(views);
    }
    if (water_ && water_->isSeenFrom(viewpoint)) drawWorld({Mode::Final, water_->bindReflection(viewpoint)});
}

Display FrameRenderer::expose(const View& view, const Viewpoint& viewpoint, bool settle) {
    if (const std::optional<float> fixed = view.exposure ? view.exposure : context_.world.scene.exposure)
        return {.enabled = true, .exposure = *fixed};
    if (settle || meter_.isDue()) {
        meter_.bindTarget();
        drawWorld({Mode::Meter, viewpoint});
        meter_.read(viewpoint, lighting_.probeField());
    }
    return meter_.adapt(settle);
}

void FrameRenderer::followWorld() {
    scene_.update();
    meshes_.update();
    dropShadows_.update();
    particles_.update();
    mirrors_.clear();
}

void FrameRenderer::fitDepth(Viewpoint& perspective) {
    DepthRange range = scene_.depthRangeIn(perspective);
    if (terrain_) terrain_->widenDepthRange(perspective, range);
    if (water_) water_->widenDepthRange(perspective, range);
    particles_.widenDepthRange(perspective, range);
    perspective.fitDepth(range);
}

}  // namespace sconce::render
