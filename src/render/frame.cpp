// The passes of a frame, in their order. view_renderer.cpp gives the picture its target, and adds the HUD.

#include "render/frame.hpp"

#include <algorithm>

namespace sconce::render {
namespace {

bool anyBlendedInView(DrawScene& scene, const Scene& source, const Viewpoint& viewpoint) {
    const auto variantBlends = [&](const auto& keyed) { return blends(source.materials[keyed.first.material]); };
    if (std::none_of(scene.variants().begin(), scene.variants().end(), variantBlends)) return false;
    const std::vector<DrawItem>& items = scene.cull(viewpoint);
    return std::any_of(items.begin(), items.end(),
                       [&](const DrawItem& item) { return blends(scene.materialOf(*item.instance)); });
}

}  // namespace

FrameRenderer::FrameRenderer(const Context& context) : context_(context) {
    if (context.world.scene.terrain) terrain_.emplace(context_, scene_, lighting_);
    if (context.world.scene.water) water_.emplace(context_, lighting_);
}

Display FrameRenderer::begin(const View& view, Viewpoint& viewpoint, Output output) {
    const auto mode = static_cast<Mode>(view.show);
    followWorld();
    fitDepth(viewpoint, view.lines);

    if (isLit(mode)) {
        const auto fitSpot = [&](Viewpoint& spot) { fitDepth(spot); };
        for (const ShadowMap& map : lighting_.update(viewpoint, scene_.takeStaleShadows(), fitSpot)) drawShadowMap(map);
    }
    if (terrain_) terrain_->prepare(mode);
    if (water_) water_->prepare();
    if (mode == Mode::Final && context_.detail == Detail::High && !viewpoint.isOrthographic())
        drawReflections(viewpoint);

    memoryOf(view).metered = false;
    if (output == Output::Linear) return {};
    return isLit(mode) ? expose(view, viewpoint, output == Output::Settled) : Display{.enabled = true};
}

bool FrameRenderer::needsReflections(const View& view, const Viewpoint& viewpoint) {
    followWorld();
    if (water_ && water_->isSeenFrom(viewpoint)) return true;
    return view.show == Show::Final && context_.detail == Detail::High &&
           !chooseMirrors(scene_, context_.world, viewpoint).empty();
}

TargetNeeds FrameRenderer::needsOf(const View& view, const Viewpoint& viewpoint) {
    const auto mode = static_cast<Mode>(view.show);
    const bool overlaid = (isLit(mode) && dropShadows_.anyInView(viewpoint)) ||
                          !context_.world.decals.instances.empty() ||
                          (view.lines != nullptr && !view.lines->lines().empty());
    if (mode != Mode::Final) return {.blends = overlaid};
    return {.blends = overlaid || (water_ && water_->isSeenFrom(viewpoint)) || particles_.anyInView(viewpoint) ||
                      anyBlendedInView(scene_, context_.world.scene, viewpoint),
            .copiesDepth =
                (water_ && water_->showsSunken(scene_.bounds(), viewpoint)) || particles_.anySoftInView(viewpoint)};
}

std::size_t FrameRenderer::finish(const View& view, const Drawing& drawing, const Display& display) {
    const std::size_t triangles = drawWorld(drawing, display);
    if (view.lines != nullptr) lines_.draw(*view.lines, drawing.viewpoint, view.size.y);
    Memory& memory = memoryOf(view);
    memory.outlook = scene_.takeOutlook();
    memory.movesWithTime = meshes_.drewAnimated() || (water_ && water_->isIn(memory.outlook, drawing.viewpoint));
    memory.showedParticles = particles_.anyIn(memory.outlook);
    scene_.textures().endFrame();
    return triangles;
}

void FrameRenderer::linkPrograms(const View& view) {
    const auto mode = static_cast<Mode>(view.show);
    meshes_.linkPrograms(mode);
    if (memoryOf(view).metered) meshes_.linkPrograms(Mode::Meter);
    if (isLit(mode) && lighting_.hasShadowMaps()) meshes_.linkPrograms(Mode::DepthOnly);
    if (water_) water_->linkPrograms(mode);
    dropShadows_.linkProgram(mode);
    if (mode == Mode::Final) particles_.linkPrograms();
    scene_.textures().endFrame();
}

Change FrameRenderer::changeWithTime(const View& view) const {
    const auto memory = memories_.find(view.id);
    if (memory == memories_.end() || memory->second.movesWithTime) return Change::Moving;
    return memory->second.metered && !memory->second.meter.hasSettled() ? Change::Settling : Change::None;
}

bool FrameRenderer::showsParticles(const View& view) const {
    const auto memory = memories_.find(view.id);
    return memory == memories_.end() || memory->second.showedParticles || particles_.anyIn(memory->second.outlook);
}

// For the picture itself, for a reflection, or for the exposure meter. The target must be clear.
std::size_t FrameRenderer::drawWorld(Drawing drawing, const Display& display) {
    shareCamera(context_, drawing.viewpoint, display);
    meshes_.drawOpaque(drawing);
    if (water_) water_->copyDepthOfSunkenObjects(drawing, scene_.bounds());
    if (terrain_) terrain_->draw(drawing);
    meshes_.drawDecals(drawing);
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
    shareCamera(context_, drawing.viewpoint, {});
    meshes_.drawOpaque(drawing, leftOut);
    if (terrain_) terrain_->draw(drawing);
}

void FrameRenderer::drawShadowMap(const ShadowMap& map) {
    if (map.base != nullptr) {
        map.target->bindCopy(map.layer, *map.base);
    } else {
        map.target->bind(map.layer);
        context_.device.clear();
    }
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
            context_.device.clear();
            drawDepth({Mode::DepthOnly, views.direct, Casters::Opaque});
        }
        picture.bindMirroredView();
        context_.device.clear();
        drawWorld({Mode::Final, views.mirrored});
        picture.finish(views);
    }
    if (!water_ || !water_->isSeenFrom(viewpoint)) return;
    const Viewpoint mirrored = water_->bindReflection(viewpoint);
    context_.device.clear();
    drawWorld({Mode::Final, mirrored});
    water_->finishReflection();
}

Display FrameRenderer::expose(const View& view, const Viewpoint& viewpoint, bool settle) {
    if (const std::optional<float> fixed = view.exposure ? view.exposure : context_.world.scene.exposure)
        return {.enabled = true, .exposure = *fixed};
    memoryOf(view).metered = true;
    ExposureMeter& meter = memoryOf(view).meter;
    if (settle || meter.isDue()) {
        meter.bindTarget();
        context_.device.clear();
        drawWorld({Mode::Meter, viewpoint});
        meter.read(viewpoint, lighting_.probeField(), settle);
    }
    return meter.adapt(view.post ? *view.post : context_.world.scene.post, lighting_.probeField(), settle);
}

void FrameRenderer::followWorld() {
    scene_.update();
    meshes_.update();
    dropShadows_.update();
    particles_.update();
    mirrors_.clear();
}

void FrameRenderer::fitDepth(Viewpoint& viewpoint, const DebugLines* lines) {
    DepthRange range = scene_.depthRangeIn(viewpoint);
    if (terrain_) terrain_->widenDepthRange(viewpoint, range);
    if (water_) water_->widenDepthRange(viewpoint, range);
    particles_.widenDepthRange(viewpoint, range);
    if (lines != nullptr) LinePass::widenDepthRange(*lines, viewpoint, range);
    constexpr float kMargin = 1.05f;
    if (viewpoint.isOrthographic()) range = {0, kMargin * std::max(range.farthest, viewpoint.halfExtent().y)};
    viewpoint.fitDepth(range);
}

}  // namespace sconce::render
