#include "bake/visibility/draw_plans.hpp"

#include "assets/animation/rest_pose.hpp"
#include "assets/meshes/draw_plan.hpp"
#include "assets/meshes/weld.hpp"
#include "bake/cache/scene_fields.hpp"
#include "bake/visibility/clusters.hpp"
#include "bake/visibility/occluders.hpp"
#include "scene/contents.hpp"

namespace sconce::baking {

/// What a mesh's placements ask of its plan.
struct MeshUse {
    float metres = 0;  ///< The longest that its unit is.
    glm::vec2 texels{0};
    bool hides = false;
    bool inClusters = true;
    bool coarsens = true;
    bool repeated = false;
};

SCONCE_FIELDS(MeshUse, metres, texels, hides, inClusters, coarsens, repeated);
SCONCE_FIELDS(DrawPlan, clusters, indices, startsInMesh, occluders, corners, fingerprint);

namespace {

std::vector<MeshUse> usesOf(const Scene& scene, const std::vector<Lightmap>& pages, bool keepsOrder) {
    std::vector<MeshUse> uses(scene.meshes.size());
    forEachSurface(scene, [&](const auto& surface) {
        const Mesh& mesh = scene.meshes[surface.mesh];
        const Material& material = scene.materials[surface.material];
        MeshUse& use = uses[surface.mesh];
        use.hides |= isOpaque(material) && mesh.joints.empty() && mesh.targets.empty();
        // Tangents that are made at load split vertices, and only the mesh's own indices follow that.
        use.coarsens &= !material.map(MapSlot::Normal) || !mesh.tangents.empty();
        use.inClusters &= material.alphaMode != AlphaMode::Blend && material.transmission == 0 &&
                          (use.coarsens || !keepsOrder) && mesh.joints.empty() && mesh.targets.empty();
    });
    for (const Instance& instance : scene.instances) {
        MeshUse& use = uses[instance.mesh];
        use.repeated = use.metres > 0;
        use.metres = std::max(use.metres, greatestStretch(glm::mat3(instance.worldFromObject)));
        use.inClusters &= instance.lightmap >= 0 && !instance.planarReflection;
        if (instance.lightmap < 0) continue;
        const PackedTexture& page = pages[instance.lightmap].light;
        use.texels = glm::max(use.texels, glm::vec2(page.width, page.height) * glm::vec2(instance.lightmapRect));
    }
    for (int index = 0; index < std::ssize(scene.prefabs); ++index) {
        float scale = 0;
        for (const Actor& actor : scene.actors)
            scale = std::max(scale, actor.prefab == index ? greatestStretch(glm::mat3(actor.worldFromPrefab)) : 0);
        const Prefab& prefab = scene.prefabs[index];
        const std::vector<glm::mat4> nodes = restTransforms(prefab);
        for (const Prefab::Part& part : prefab.parts) {
            MeshUse& use = uses[part.mesh];
            use.metres =
                std::max(use.metres, (scale > 0 ? scale : 1) * greatestStretch(glm::mat3(prefabFromMesh(part, nodes))));
            use.inClusters = false;
        }
    }
    return uses;
}

// Placements that are drawn together need each level of the whole mesh in one run.
void giveAllTheSameLevels(std::vector<TriangleCluster>& clusters) {
    std::size_t most = 0;
    for (const TriangleCluster& cluster : clusters) most = std::max(most, cluster.levels.size());
    for (TriangleCluster& cluster : clusters) cluster.levels.resize(most, DetailLevel(cluster.levels.back()));
}

void addLevels(const std::vector<TriangleCluster>& clusters, DrawPlan& plan) {
    plan.clusters.resize(clusters.size());
    for (std::size_t depth = 0, added = 1; added > 0; ++depth) {
        added = 0;
        for (std::size_t i = 0; i < clusters.size(); ++i) {
            if (depth >= clusters[i].levels.size()) continue;
            const DetailLevel& level = clusters[i].levels[depth];
            plan.clusters[i].push_back({static_cast<std::uint32_t>(level.indices.size() / 3), level.error});
            plan.indices.insert(plan.indices.end(), level.indices.begin(), level.indices.end());
            ++added;
        }
    }
}

void addOccluders(const std::vector<Wall>& walls, const std::vector<TriangleCluster>& clusters,
                  std::size_t triangleCount, DrawPlan& plan) {
    constexpr float kNever = std::numeric_limits<float>::infinity();
    std::vector<float> lostAt(triangleCount, kNever);
    for (const TriangleCluster& cluster : clusters) {
        const auto changed = std::ranges::find(cluster.levels, false, &DetailLevel::keepsShape);
        if (changed == cluster.levels.end()) continue;
        for (const std::uint32_t triangle : cluster.triangles) lostAt[triangle] = changed->error;
    }
    for (const Wall& wall : walls) {
        float least = kNever;
        for (const std::uint32_t triangle : wall.triangles) least = std::min(least, lostAt[triangle]);
        if (least == 0) continue;
        for (const std::vector<glm::vec3>& piece : wall.pieces) {
            plan.occluders.push_back({static_cast<std::uint32_t>(piece.size()), least == kNever ? 0 : least});
            plan.corners.insert(plan.corners.end(), piece.begin(), piece.end());
        }
    }
}

DrawPlan planFor(const Mesh& mesh, const MeshUse& use) {
    if (mesh.indices.empty() || !(use.metres > 0)) return {};
    const std::vector<Wall> walls = use.hides ? wallsOf(mesh, use.metres) : std::vector<Wall>();
    std::vector<TriangleCluster> clusters;
    if (use.inClusters) {
        // Flat walls keep their shape at any distance, so that they go on hiding what is behind them.
        std::vector<Coarsening> coarsening(mesh.triangleCount(), use.coarsens ? Coarsening::Any : Coarsening::None);
        for (const Wall& wall : walls) {
            if (!wall.flatShaded || !use.coarsens) continue;
            for (const std::uint32_t triangle : wall.triangles) coarsening[triangle] = Coarsening::KeepingShape;
        }
        clusters = clustersOf(mesh, coarsening, use.metres, use.texels);
    }
    if (use.repeated) giveAllTheSameLevels(clusters);
    DrawPlan plan;
    addLevels(clusters, plan);
    addOccluders(walls, clusters, mesh.triangleCount(), plan);
    return plan;
}

// The mesh takes the first levels as its own, and numbers its vertices as they first come, which packs best.
void reorder(Mesh& mesh, DrawPlan& plan) {
    constexpr std::uint32_t kUnseen = ~0U;
    std::vector<std::uint32_t> numbers(mesh.positions.size(), kUnseen), order;
    for (std::uint32_t& vertex : plan.indices) {
        if (numbers[vertex] == kUnseen) {
            numbers[vertex] = static_cast<std::uint32_t>(order.size());
            order.push_back(vertex);
        }
        vertex = numbers[vertex];
    }
    selectVertices(mesh, order);
    const auto coarse = plan.indices.begin() + std::ssize(mesh.indices);
    mesh.indices.assign(plan.indices.begin(), coarse);
    plan.indices.erase(plan.indices.begin(), coarse);
    plan.startsInMesh = true;
}

}  // namespace

void addDrawPlans(Scene& scene, const std::vector<Lightmap>& pages, bool keepsOrder, Cache& cache, Workers& workers) {
    const std::vector<MeshUse> uses = usesOf(scene, pages, keepsOrder);
    std::vector<DrawPlan> plans = cache.callEach<planFor>(
        uses.size(), [&](std::size_t i) { return std::tie(std::as_const(scene.meshes[i]), uses[i]); }, workers);
    parallelFor(plans.size(), [&](std::size_t i) {
        if (plans[i].clusters.empty() && plans[i].occluders.empty()) return;
        if (!plans[i].clusters.empty() && !keepsOrder) reorder(scene.meshes[i], plans[i]);
        setPlan(scene.meshes[i], std::move(plans[i]));
    });
}

}  // namespace sconce::baking
