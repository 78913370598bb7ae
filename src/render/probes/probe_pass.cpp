#include "render/probes/probe_pass.hpp"

#include "render/probes/probe_volumes.hpp"
#include "sconce/shapes.hpp"

namespace sconce::render {
namespace {

// The inputs of probe.vert that follow the corner.
struct Ball {
    glm::vec4 centerAndRadius;  // From the grid's origin.
    ProbeTexels light;
};

}  // namespace

void ProbePass::uploadShape(const Mesh& mesh) {
    corners_.write(mesh.positions);
    vertices_.setIndices(mesh.indices);
    vertices_.setAttribute(corners_, {.components = 3});
    indices_ = {0, mesh.indices.size()};
}

void ProbePass::listBalls(const ProbeGrid& grid) {
    constexpr float kRadius = 0.09f;  // Of the spacing.
    std::vector<Ball> balls;
    for (const Probe& probe : grid.probes) {
        if (probe.level != 0) continue;
        const glm::vec3 center = glm::vec3(probe.corner) * grid.spacing + probe.offset;
        balls.push_back(
            {{center, kRadius * grid.spacing}, harmonicTexels(lighting_.probeField()->lightAt(grid.origin + center))});
    }
    balls_.write(balls);
    copies_ = balls.size();
    vertices_.setInstanceVectors(balls_, 1, sizeof(Ball));
}

void ProbePass::draw(Drawing& drawing) {
    const world::ProbeField* probes = lighting_.probeField();
    if (drawing.mode != Mode::Probes || probes == nullptr) return;
    const std::optional<ProbeGrid>& grid = context_.world.baked().probeGrid;
    const Bounds plane = grid ? Bounds() : context_.world.baked().lightPlane->bounds;
    if (indices_.count == 0)
        uploadShape(grid ? makeGeosphere(1, 1) : makeQuad({}, {0, 0, plane.size().z}, {plane.size().x, 0, 0}));
    if (grid && std::exchange(lightRevision_, probes->revision()) != probes->revision()) listBalls(*grid);
    if (copies_ == 0) return;

    Features features = featuresFor(drawing.mode, context_);
    if (!grid) lighting_.addFeatures(features, kProbes, 0);
    const gpu::Program& program = context_.shaders.use("probe.vert", "probe.frag", features);
    program.set("uOrigin", glm::vec3(glm::dvec3(grid ? grid->origin : plane.min) - drawing.viewpoint.eye()));
    lighting_.bindLightmap(program, kProbes);
    context_.device.setState({.cull = grid ? gpu::Cull::Back : gpu::Cull::None});
    context_.device.draw(vertices_, indices_, copies_);
    drawing.triangles += indices_.count / 3 * copies_;
}

}  // namespace sconce::render
