#include "bake/survey.hpp"

#include <map>

#include <fmt/core.h>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr std::size_t kMostNamed = 5;

// One warning for a fault that many meshes may share.
void warnOfMeshes(const std::vector<std::string>& names, const char* fault, Job& job) {
    if (names.empty()) return;
    std::string list = names[0];
    for (std::size_t i = 1; i < std::min(names.size(), kMostNamed); ++i) list += ", " + names[i];
    if (names.size() > kMostNamed) list += fmt::format(" and {} more", names.size() - kMostNamed);
    job.warn(list + ": " + fault);
}

}  // namespace

void reportAtlas(const Geometry& geometry, const Atlas& atlas, Job& job) {
    std::vector<double> covered(atlas.pages.size());
    for (const Face& face : geometry.faces) {
        covered[atlas.charts[face.chart].page] +=
            std::abs(cross(face.uvs[1] - face.uvs[0], face.uvs[2] - face.uvs[0])) / 2;
    }
    BakeReport& report = job.report();
    for (std::size_t i = 0; i < atlas.pages.size(); ++i) {
        const Page& page = atlas.pages[i];
        report.pages.push_back({page.side, page.side, page.detail, page.grid.mips,
                                static_cast<float>(covered[i] / page.side / page.side)});
    }
    report.triangles = geometry.faces.size();
    report.charts = atlas.charts.size();
    const bool terrainAlone = geometry.terrain != kNone && atlas.pages.size() == 1;
    report.texelsPerMetre = terrainAlone ? 1 / atlas.charts[0].texelSize : atlas.texelsPerMetre;
    report.detailTexelsPerMetre = atlas.detailTexelsPerMetre;
    job.stage().bytes = geometry.faces.size() * sizeof(Face);
}

void reportTexels(const Geometry& geometry, const Atlas& atlas, const TexelSet& set, Job& job) {
    struct Tally {
        std::size_t texels = 0;
        std::size_t buried = 0;
        bool seen = false;
    };
    std::vector<Tally> ofInstance(geometry.scene->instances.size());
    for (const Texel& texel : set.texels) {
        const Face& face = geometry.faces[texel.sites[0].point().face];
        Tally& tally = ofInstance[face.instance];
        ++tally.texels;
        tally.buried += texel.burial == Burial::None ? 0 : 1;
        tally.seen = tally.seen || atlas.charts[face.chart].frontSeen;
    }
    std::map<std::string, Tally> ofName;
    for (Index i = 0; i < ofInstance.size(); ++i) {
        if (ofInstance[i].texels == 0 || geometry.scene->instances[i].actor >= 0) continue;
        Tally& tally = ofName[describe(*geometry.scene, i)];
        tally = {tally.texels + ofInstance[i].texels, tally.buried + ofInstance[i].buried,
                 tally.seen || ofInstance[i].seen};
    }

    std::vector<std::string> unseen;
    std::vector<std::string> buried;
    for (const auto& [name, tally] : ofName) {
        job.report().buriedTexels += tally.buried;
        if (!tally.seen) unseen.push_back(name);
        if (tally.seen && tally.texels >= 100 && tally.buried * 10 > tally.texels * 9) buried.push_back(name);
    }
    warnOfMeshes(unseen, "shut inside something, or facing the wrong way, so nearly no texels were spent there", job);
    warnOfMeshes(buried, "almost wholly inside or under other surfaces, or too fine for the texels", job);
    job.report().texels = set.texels.size();
    job.stage().bytes = set.texels.size() * sizeof(Texel);
}

void reportLamps(const Tracer& tracer, const Atlas& atlas, Job& job) {
    constexpr int kRays = 64;
    const Geometry& geometry = tracer.geometry();
    const BulbFinder bulbs(geometry);
    for (std::size_t i = 0; i < geometry.scene->lights.size(); ++i) {
        const Light& light = geometry.scene->lights[i];
        bool shutIn =
            light.type != LightType::Directional && light.mode != LightMode::Dynamic && !bulbs.bulbOf(light).closed;
        for (int ray = 0; ray < kRays && shutIn; ++ray) {
            const glm::vec3 direction = sampleSphere(latticePoint(ray, kRays, glm::vec2(0.01f)));
            const Hit hit = tracer.intersect({light.position - geometry.origin + direction * light.radius, direction});
            shutIn = meetsClosedSide(geometry, atlas.charts, hit);
        }
        if (shutIn) {
            job.warn(fmt::format(
                "light {} sees only the backs of faces, so it lights nothing; move it out, or flip the mesh around it",
                light.name.empty() ? std::to_string(i) : '"' + light.name + '"'));
        }
    }
}

void reportLayers(std::span<const LightLayer> layers, Job& job) {
    job.report().layers = layers.size();
    for (const LightLayer& layer : layers) {
        for (const LayerTile& tile : layer.tiles) job.report().layerTexels += tile.mip == 0 ? tile.codes.size() : 0;
        job.stage().bytes += layer.tiles.size() * sizeof(LayerTile) + layer.probeLight.size() * sizeof(ProbeLight);
    }
}

}  // namespace sconce::baking
