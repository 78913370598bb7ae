#include "formats/baked/plan_keys.hpp"

#include "assets/meshes/draw_plan.hpp"
#include "core/checks.hpp"
#include "formats/gltf/gltf_file.hpp"

namespace sconce {
namespace {

constexpr int kMostLevels = 8;

void readClusters(const JsonNode& keys, const GltfFile& file, const Mesh& mesh, DrawPlan& plan) {
    if (keys["indices"]) plan.indices = readIndices(file, keys["indices"].integer(0), mesh.positions.size());
    keys["starts_in_mesh"].read(plan.startsInMesh);
    std::uint64_t finest = 0, all = 0;
    for (const JsonNode& cluster : keys["clusters"].items()) {
        const std::vector<JsonNode> numbers = cluster.items();
        if (numbers.size() % 2 == 0 || numbers.size() >= 2 * kMostLevels)
            cluster.fail("must be a count of triangles, and then an error and a count for each of up to 7 levels");
        std::vector<DrawPlan::Level>& levels = plan.clusters.emplace_back();
        for (std::size_t i = 0; i < numbers.size(); i += 2) {
            const float error = i == 0 ? 0 : std::max(numbers[i - 1].number(kNotNegative), levels.back().error);
            levels.push_back({static_cast<std::uint32_t>(numbers[i].integer(1)), error});
            all += levels.back().triangles;
        }
        finest += levels.front().triangles;
    }
    if ((finest > 0 && finest != mesh.triangleCount()) ||
        3 * (all - (plan.startsInMesh ? finest : 0)) != plan.indices.size())
        keys["clusters"].fail("must count all the triangles of the mesh and of its levels");
}

void readOccluders(const JsonNode& keys, const GltfFile& file, DrawPlan& plan) {
    if (keys["corners"]) plan.corners = readAccessor<glm::vec3>(file, keys["corners"].integer(0));
    if (!allFinite(plan.corners)) keys["corners"].fail("must all be finite");
    std::size_t corners = 0;
    for (const JsonNode& entry : keys["occluders"].items()) {
        const std::vector<JsonNode> numbers = entry.isList() ? entry.items() : std::vector{entry};
        if (numbers.empty() || numbers.size() > 2) entry.fail("must be a count of corners, alone or with an error");
        plan.occluders.push_back({static_cast<std::uint32_t>(numbers[0].integer(3, DrawPlan::Occluder::kMostCorners)),
                                  numbers.size() > 1 ? numbers[1].number(kNotNegative) : 0});
        corners += plan.occluders.back().cornerCount;
    }
    if (corners != plan.corners.size()) keys["occluders"].fail("must count all of the corners");
}

}  // namespace

void readPlan(const JsonNode& keys, const GltfFile& file, Mesh& mesh) {
    DrawPlan plan;
    readClusters(keys, file, mesh, plan);
    readOccluders(keys, file, plan);
    setPlan(mesh, std::move(plan));
}

}  // namespace sconce
