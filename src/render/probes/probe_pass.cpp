#include "render/probes/probe_pass.hpp"

#include "render/lighting/lighting.hpp"
#include "render/probes/probe_texels.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/shapes.hpp"

namespace sconce::render {
namespace {

// The inputs of probe.vert that follow the corner.
struct Ball {
    glm::vec4 centerAndRadius;  // From the grid's origin.
    ProbeTexels light;
};

}  // namespace

void ProbePass::prepare(const Frame& frame) {
    const world::ProbeField* probes = frame.lighting.probeField();
    if (frame.mode != Mode::Probes || probes == nullptr || lightRevision_ == probes->revision()) return;
    const Scene& scene = context_.world.scene;
    if (!lightRevision_) {
        const glm::vec3 sheet =
            bakedLightOf(scene).probeGrid ? glm::vec3(0) : bakedLightOf(scene).lightPlane->bounds.size();
        const Mesh mesh =
            bakedLightOf(scene).probeGrid ? makeGeosphere(1, 1) : makeQuad({}, {0, 0, sheet.z}, {sheet.x, 0, 0});
        corners_.write(mesh.positions);
        vertices_.setIndices(mesh.indices);
        vertices_.setAttribute(corners_, {.components = 3});
        indices_ = {0, mesh.indices.size()};
        copies_ = 1;
    }
    lightRevision_ = probes->revision();
    if (bakedLightOf(scene).probeGrid) listBalls(frame);
}

void ProbePass::listBalls(const Frame& frame) {
    const ProbeGrid& grid = *context_.world.baked().probeGrid;
    constexpr float kRadius = 0.09f;  // Of the spacing.
    std::vector<Ball> balls;
    for (const Probe& probe : grid.probes) {
        if (probe.level != 0) continue;
        const glm::vec3 center = glm::vec3(probe.corner) * grid.spacing + probe.offset;
        balls.push_back({{center, kRadius * grid.spacing},
                         harmonicTexels(frame.lighting.probeField()->lightAt(grid.origin + center))});
    }
    balls_.write(balls);
    copies_ = balls.size();
    for (std::size_t offset = 0; offset < sizeof(Ball); offset += sizeof(glm::vec4)) {
        vertices_.setAttribute(balls_, {.location = 1 + static_cast<int>(offset / sizeof(glm::vec4)),
                                        .components = 4,
                                        .offset = offset,
                                        .stride = sizeof(Ball),
                                        .perInstance = true});
    }
}

void ProbePass::drawOpaque(const Frame& frame) {
    if (frame.mode != Mode::Probes || copies_ == 0) return;
    const Scene& scene = context_.world.scene;
    Features features = featuresFor(frame.mode, context_);
    if (!bakedLightOf(scene).probeGrid) frame.lighting.addFeatures(features, kProbes, 0);
    const gpu::Program& program = context_.shaders.program("probe.vert", "probe.frag", features);
    program.use();
    const glm::dvec3 origin = bakedLightOf(scene).probeGrid ? bakedLightOf(scene).probeGrid->origin
                                                            : bakedLightOf(scene).lightPlane->bounds.min;
    program.set("uOrigin", glm::vec3(origin - frame.viewpoint.eye()));
    frame.lighting.bindLightmap(program, kProbes);
    context_.device.setState({.cull = bakedLightOf(scene).probeGrid ? gpu::Cull::Back : gpu::Cull::None});
    context_.device.draw(vertices_, indices_, copies_);
    frame.triangles += indices_.count / 3 * copies_;
}

}  // namespace sconce::render
