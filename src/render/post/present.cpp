#include "render/post/present.hpp"

#include "sconce/error.hpp"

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

}  // namespace

void present(gpu::Target& frame, const View& view, const Viewpoint& viewpoint, const Destination& destination,
             gpu::Device& device, ShaderLibrary& shaders) {
    if (destination.depth && !view.matrices) throw Error("depth can be written only for a view that has matrices");
    const gpu::Texture* depth = destination.depth ? &frame.copyDepth() : nullptr;
    const bool encodes = device.bindHostFramebuffer(destination.framebuffer, destination.corner, view.size);

    const gpu::Program& program =
        shaders.program("fullscreen.vert", "present.frag",
                        Features().add("ENCODE_SRGB", !encodes).add("WRITE_DEPTH", destination.depth));
    program.use();
    program.set("uFrame", frame.color(), gpu::kUnfiltered);
    if (depth != nullptr && view.matrices) {
        program.set("uDepth", *depth, gpu::kUnfiltered);
        program.set("uHostFromOwnDepth", hostFromOwnDepth(*view.matrices, viewpoint.clipFromView()));
    }
    device.setState({.depthTest = false, .depthWrite = destination.depth});
    device.drawFullscreen();
}

}  // namespace sconce::render
