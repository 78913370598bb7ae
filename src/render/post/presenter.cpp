#include "render/post/presenter.hpp"

namespace sconce::render {
namespace {

// In any perspective, z / w is a linear function of 1 / depth, and so one depth buffer is one of another.
glm::vec2 hostFromOwnDepth(const CameraMatrices& host, const glm::mat4& ownClipFromView) {
    const auto lineOf = [](const glm::dmat4& clipFromView, double unitsPerMetre) {
        const glm::dvec2 line(clipFromView[3].z / unitsPerMetre, -clipFromView[2].z);
        return line / (-2 * clipFromView[2].w) + glm::dvec2(0, 0.5);
    };
    const glm::dvec2 own = lineOf(ownClipFromView, 1);
    const glm::dvec2 hosts = lineOf(host.clipFromView, glm::length(glm::vec3(host.viewFromWorld[0])));
    const double scale = hosts.x / own.x;
    return {scale, hosts.y - own.y * scale};
}

bool isStretched(const View& view) {
    return drawnSizeOf(view) != view.size;
}

bool copyChanges(const Finish& finish) {
    return isStretched(finish.view) || changesPicture(finish.post);
}

constexpr gpu::RasterState kCopying{.depthTest = false, .depthWrite = false};

}  // namespace

bool hasHud(const View& view) {
    return view.hud != nullptr && !view.hud->quads().empty();
}

gpu::Target& Presenter::begin(const glm::ivec2& size, gpu::TargetFormat format, int samples, bool copiesDepth) {
    const bool onTile = !copiesDepth && device_.capabilities().resolvesOnTile(samples);
    gpu::Target& frame = gpu::fitTarget(onTile ? onTile_ : inMemory_, {size, format, samples, onTile});
    frame.bind();
    device_.clear();
    return frame;
}

const gpu::StereoTarget& Presenter::beginStereo(const glm::ivec2& size, int samples) {
    const gpu::StereoTarget& frame = stereo_ && stereo_->size() == size ? *stereo_ : stereo_.emplace(size, samples);
    frame.bind();
    device_.clear();
    return frame;
}

// A shader works for any framebuffer of the host, where a blit would depend on its format.
void Presenter::present(gpu::Target& frame, const Finish& finish, const Viewpoint& viewpoint,
                        const Destination& destination) {
    const View& view = finish.view;
    const gpu::Texture* depth = destination.depth ? &frame.copyDepth() : nullptr;
    const gpu::Texture* hud = endFrame(frame, finish);
    const bool encodes =
        device_.bindHostFramebuffer(destination.framebuffer, destination.corner, view.size, destination.opaque);
    const gpu::Program& program = useCopy(
        frame.color(), finish, hud, Features().add("ENCODE_SRGB", !encodes).add("WRITE_DEPTH", destination.depth));
    if (depth != nullptr && view.matrices) {
        program.set("uDepth", *depth, gpu::kUnfiltered);
        program.set("uHostFromOwnDepth", hostFromOwnDepth(*view.matrices, viewpoint.clipFromView()));
    }
    device_.drawFullscreen({.depthTest = false, .depthWrite = destination.depth});
}

void Presenter::present(const gpu::StereoTarget& frame, const Finish& finish, const std::array<Eye, 2>& eyes) {
    frame.resolve();
    post_.prepareGrading(finish.post);
    const gpu::Texture* hud = drawHudLayer(finish.view);
    for (int layer = 0; layer < 2; ++layer) {
        const Destination& to = eyes[layer].destination;
        const bool encodes = device_.bindHostFramebuffer(to.framebuffer, to.corner, finish.view.size, to.opaque);
        useCopy(frame.color(), finish, hud, Features().add("ENCODE_SRGB", !encodes).add("LAYERED"))
            .set("uLayer", static_cast<float>(layer));
        device_.drawFullscreen(kCopying);
    }
}

const gpu::Target& Presenter::compose(gpu::Target& frame, const Finish& finish) {
    const gpu::Texture* hud = endFrame(frame, finish);
    if (!copyChanges(finish)) return frame;
    const gpu::Target& composed = gpu::fitTarget(composed_, {.size = finish.view.size, .hasDepth = false});
    composed.bindToReplace();
    useCopy(frame.color(), finish, hud, {});
    device_.drawFullscreen(kCopying);
    return composed;
}

void Presenter::composeInto(const gpu::Target& texture, gpu::Target& frame, const Finish& finish) {
    const gpu::Texture* hud = endFrame(frame, finish);
    texture.bindToReplace();
    useCopy(frame.color(), finish, hud, Features().add("TOP_ROW_FIRST"));
    device_.drawFullscreen(kCopying);
    texture.color().makeMips();
}

// Any game may fade, so that is linked too.
void Presenter::linkPrograms(const Finish& finish) {
    Post faded = finish.post;
    faded.fade = 1;
    for (const Post& post : {finish.post, faded}) {
        for (const bool hud : {false, true}) {
            Features features = Features().add("ENCODE_SRGB").add("HUD", hud);
            PostStage::addFeatures(post, finish.display, features);
            shaders_.use("fullscreen.vert", "present.frag", features);
        }
    }
}

// A HUD must not be stretched or graded, and then gets a layer of its own. Returns that, or null.
const gpu::Texture* Presenter::endFrame(const gpu::Target& frame, const Finish& finish) {
    if (!copyChanges(finish) && hasHud(finish.view)) hud_.draw(*finish.view.hud, finish.view.size);
    frame.resolve();
    post_.prepareGrading(finish.post);
    post_.drawBloom(finish.post, frame, finish.display);
    return copyChanges(finish) ? drawHudLayer(finish.view) : nullptr;
}

const gpu::Texture* Presenter::drawHudLayer(const View& view) {
    if (!hasHud(view)) return nullptr;
    const gpu::Target& layer = gpu::fitTarget(hudLayer_, {.size = view.size, .hasDepth = false});
    layer.bind();
    device_.clear();
    hud_.draw(*view.hud, view.size);
    return &layer.color();
}

const gpu::Program& Presenter::useCopy(const gpu::Texture& frame, const Finish& finish, const gpu::Texture* hud,
                                       Features features) {
    PostStage::addFeatures(finish.post, finish.display, features.add("HUD", hud != nullptr));
    const gpu::Program& program = shaders_.use("fullscreen.vert", "present.frag", features);
    program.set("uFrame", frame, {.nearest = !isStretched(finish.view), .mips = false});
    if (hud != nullptr) program.set("uHud", *hud, gpu::kUnfiltered);
    post_.bind(finish.post, finish.display, program);
    return program;
}

}  // namespace sconce::render
