#include "bake/probes/probes.hpp"

#include <algorithm>

#include "bake/probes/placement.hpp"

namespace sconce::baking {
namespace {

// A probe has no denoiser, so it needs many times a texel's rays; but probes should stay a small part of a bake.
int raysForEach(std::size_t points, const Transport& transport, Quality quality) {
    constexpr double kShareOfRays = 0.1;
    const double rays = kShareOfRays * static_cast<double>(transport.set.texels.size()) * transport.settings.samples;
    const double fewest = quality == Quality::Draft ? 96 : 192;
    return static_cast<int>(std::clamp(rays / static_cast<double>(points + 1), fewest, 2048.0));
}

}  // namespace

ProbeBaker::ProbeBaker(const Transport& transport, Quality quality, Workers& workers) {
    const Geometry& geometry = transport.geometry();
    const auto gatherAt = [&](std::vector<glm::vec3> points, const Cone& cone) {
        const int rays = raysForEach(points.size(), transport, quality);
        return gather_.emplace(transport, std::move(points), cone, rays, workers).fixedLight();
    };
    if (geometry.scene->probeSettings.type == ProbeType::Plane) {
        const PlaneLayout& layout = layout_.emplace(transport.tracer, transport.atlas);
        plane_ = {{layout.bounds().min + geometry.origin, layout.bounds().max + geometry.origin},
                  layout.paint(gatherAt(layout.openPoints(), Cone::hemisphere({0, 1, 0})))};
    } else if (geometry.scene->probeSettings.type == ProbeType::Grid) {
        const float texelSize =
            transport.atlas.charts[transport.set.patches[transport.set.patches.size() / 2].chart].texelSize;
        ProbeGrid& grid = grid_.emplace(placeProbes(transport.tracer, transport.atlas, texelSize, quality));
        std::vector<glm::vec3> points;
        for (const Probe& probe : grid.probes) points.push_back(positionOf(grid, probe));
        const std::span<const PointLight> light = gatherAt(std::move(points), Cone::sphere());
        for (std::size_t i = 0; i < light.size(); ++i) grid.probes[i].light = light[i].allRound;
        grid.origin += geometry.origin;
    }
}

}  // namespace sconce::baking
