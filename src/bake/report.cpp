#include "bake/report.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "bake/trace/sampling.hpp"
#include "scene/light_shape.hpp"

namespace sconce::baking {
namespace {

std::uint64_t sizeOf(const PackedTexture& texture) {
    std::uint64_t bytes = 0;
    for (const Bytes& mip : texture.mips) bytes += mip.size();
    return bytes;
}

std::uint64_t sizeOf(const BakedCubemap& cubemap) {
    std::uint64_t bytes = 0;
    for (const PackedTexture& face : cubemap.faces) bytes += sizeOf(face);
    if (!cubemap.layers) return bytes;
    for (const CubemapLayer& layer : *cubemap.layers) bytes += layer.tiles.size() * sizeof(LayerTile);
    return bytes;
}

void addAtlasFigures(const Geometry& geometry, const Atlas& atlas, BakeReport& report) {
    std::vector<double> covered(atlas.pages.size());
    for (const Face& face : geometry.faces) covered[atlas.charts[face.chart].page] += uvArea(face);
    for (std::size_t i = 0; i < atlas.drawnPages(); ++i) {
        const Page& page = atlas.pages[i];
        report.pages.push_back({page.side, page.side, page.detail, page.grid.mips,
                                static_cast<float>(covered[i] / page.side / page.side)});
    }
    const auto isDrawn = [&](const Chart& chart) { return chart.page < atlas.drawnPages(); };
    report.triangles =
        std::ranges::count_if(geometry.faces, [&](const Face& face) { return isDrawn(atlas.charts[face.chart]); });
    report.charts = std::ranges::count_if(atlas.charts, isDrawn);
    const bool terrainAlone = geometry.terrain != kNone && atlas.pages.size() == 1;
    report.texelsPerMetre = terrainAlone ? 1 / atlas.charts[0].texelSize : atlas.texelsPerMetre;
    report.detailTexelsPerMetre = atlas.detailTexelsPerMetre;
}

BakeReport::Compression compressionOf(const PackedTarget& target) {
    BakeReport::Compression cost{.target = target.textures.target,
                                 .lightError = target.error.mean,
                                 .brightnessBanding = target.error.brightnessBanding,
                                 .colorBanding = target.error.colorBanding};
    for (const Lightmap& page : target.textures.lightmaps)
        cost.lightBytes += sizeOf(page.light) + sizeOf(page.chroma) + sizeOf(page.curves) + sizeOf(page.direction) +
                           sizeOf(page.sunMask.edges) + sizeOf(page.sunMask.tint);
    for (const PackedTexture& texture : target.textures.materials) cost.materialBytes += sizeOf(texture);
    return cost;
}

// Spreads the unit square over the ways in which light leaves a lamp.
Ray rayOutOf(const Light& light, const glm::vec2& u) {
    if (light.type != LightType::Area) return {light.position + sampleSphere(u) * light.radius, sampleSphere(u)};
    const glm::vec3 local = sampleCosine(u);
    const glm::mat3 frame = frameOf(light);
    return {pointBefore(light) + frame * glm::vec3(glm::vec2(local) * light.size / 2.0f, 0), frame * local};
}

}  // namespace

std::size_t countBuriedTexels(const Geometry& geometry, const TexelSet& set) {
    return std::ranges::count_if(set.texels, [&](const Texel& texel) {
        return texel.burial != Burial::None && geometry.doorOf(geometry.faces[texel.sites[0].point().face]) < 0;
    });
}

void warnOfShutInLamps(const Tracer& tracer, const Atlas& atlas, std::span<const Light> lights,
                       const WarningSink& warn) {
    constexpr int kRays = 64;
    const Geometry& geometry = tracer.geometry();
    const BulbFinder bulbs(geometry);
    for (std::size_t i = 0; i < lights.size(); ++i) {
        const Light& light = lights[i];
        if (!isLamp(light)) continue;
        bool shutIn =
            light.type != LightType::Directional && light.mode != LightMode::Dynamic && !bulbs.bulbOf(light).closed;
        for (int ray = 0; ray < kRays && shutIn; ++ray) {
            Ray way = rayOutOf(light, latticePoint(ray, kRays, glm::vec2(0.01f)));
            way.origin -= geometry.origin;
            shutIn = meetsClosedSide(geometry, atlas.charts, tracer.intersect(way));
        }
        if (shutIn) {
            warn(fmt::format(
                "light {} sees only the backs of faces, so it lights nothing; move it out, or flip the mesh around it",
                light.name.empty() ? std::to_string(i) : '"' + light.name + '"'));
        }
    }
}

void addFigures(const Geometry& geometry, const Atlas& atlas, int samples, const FinishedLight& light,
                BakeReport& report) {
    addAtlasFigures(geometry, atlas, report);
    report.samples = samples;
    report.findings = light.findings;
    report.texels = light.figures.texels;
    report.buriedTexels = light.figures.buriedTexels;
    report.probes = light.figures.probes;
    report.bounces = light.figures.bounces;
    report.relitShare = light.figures.relitShare;
    report.noise = light.figures.noise;
    report.unstitchedSeamError = light.unstitchedSeamError;
    report.seamError = light.seamError;
    report.cubemaps = light.common.cubemaps.size();
    report.layers = light.common.layers.size();

    const std::optional<LightPlane>& plane = light.common.lightPlane;
    std::map<std::string, std::uint64_t> bytesOfStage{
        {"unwrap", report.triangles * sizeof(Face)},
        {"texels", report.texels * sizeof(Texel)},
        {"probes", plane ? plane->light.pixels.size() * sizeof(glm::vec4) : report.probes * sizeof(Probe)}};
    for (const LightLayer& layer : light.common.layers) {
        for (const LayerTile& tile : layer.tiles) report.layerTexels += tile.codes.size();
        bytesOfStage["layers"] += layer.tiles.size() * sizeof(LayerTile) + layer.probeLight.size() * sizeof(ProbeLight);
    }
    report.layerBytes = bytesOfStage["layers"];
    for (const BakedCubemap& cubemap : light.common.cubemaps) bytesOfStage["reflections"] += sizeOf(cubemap);
    for (const PackedTarget& target : light.targets) {
        const BakeReport::Compression& cost = report.compression.emplace_back(compressionOf(target));
        bytesOfStage["compress"] += cost.lightBytes;
        bytesOfStage["materials"] += cost.materialBytes;
    }
    for (BakeReport::Stage& stage : report.stages) stage.bytes = bytesOfStage[stage.name];
}

}  // namespace sconce::baking
