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

bool isStretched(const gpu::Target& frame, const View& view) {
    return frame.layout().size != view.size;
}

}  // namespace

glm::ivec2 drawnSizeOf(const View& view) {
    return glm::max(glm::round(glm::vec2(view.size) * view.scale), 1.0f);
}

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

// A shader works for any framebuffer of the host, where a blit would depend on its format.
void Presenter::present(gpu::Target& frame, const View& view, const Viewpoint& viewpoint,
                        const Destination& destination) {
    const gpu::Texture* depth = destination.depth ? &frame.copyDepth() : nullptr;
    const gpu::Texture* hud = addHud(frame, view);
    const bool encodes = device_.bindHostFramebuffer(destination.framebuffer, destination.corner, view.size);
    const gpu::Program& program =
        useCopy(frame, view, hud, Features().add("ENCODE_SRGB", !encodes).add("WRITE_DEPTH", destination.depth));
    if (depth != nullptr && view.matrices) {
        program.set("uDepth", *depth, gpu::kUnfiltered);
        program.set("uHostFromOwnDepth", hostFromOwnDepth(*view.matrices, viewpoint.clipFromView()));
    }
    device_.drawFullscreen({.depthTest = false, .depthWrite = destination.depth});
}

const gpu::Target& Presenter::compose(gpu::Target& frame, const View& view) {
    const gpu::Texture* hud = addHud(frame, view);
    if (!isStretched(frame, view)) return frame;
    const gpu::Target& composed = gpu::fitTarget(composed_, {.size = view.size, .hasDepth = false});
    composed.bindToReplace();
    useCopy(frame, view, hud, {});
    device_.drawFullscreen({.depthTest = false, .depthWrite = false});
    return composed;
}

void Presenter::linkPrograms() {
    if (!hud_) hud_.emplace(device_, shaders_);
    for (const bool hud : {false, true})
        shaders_.use("fullscreen.vert", "present.frag", Features().add("ENCODE_SRGB").add("HUD", hud));
}

void Presenter::drawHud(const View& view) {
    if (view.hud != nullptr) (hud_ ? *hud_ : hud_.emplace(device_, shaders_)).draw(*view.hud, view.size);
}

// Ends the frame. Stretching would blur a HUD, which then gets a layer of the full size. Returns that, or null.
const gpu::Texture* Presenter::addHud(const gpu::Target& frame, const View& view) {
    if (!isStretched(frame, view)) drawHud(view);
    frame.resolve();
    if (!isStretched(frame, view) || !hasHud(view)) return nullptr;
    const gpu::Target& layer = gpu::fitTarget(hudLayer_, {.size = view.size, .hasDepth = false});
    layer.bind();
    device_.clear();
    drawHud(view);
    return &layer.color();
}

const gpu::Program& Presenter::useCopy(const gpu::Target& frame, const View& view, const gpu::Texture* hud,
                                       Features features) {
    const gpu::Program& program = shaders_.use("fullscreen.vert", "present.frag", features.add("HUD", hud != nullptr));
    program.set("uFrame", frame.color(), {.nearest = !isStretched(frame, view), .mips = false});
    if (hud != nullptr) program.set("uHud", *hud, gpu::kUnfiltered);
    return program;
}

}  // namespace sconce::render
