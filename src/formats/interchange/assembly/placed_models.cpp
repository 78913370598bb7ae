#include "formats/interchange/assembly/placed_models.hpp"

#include <deque>

#include "assets/animation/rest_pose.hpp"
#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

bool areAlike(const glm::dmat4& a, const glm::dmat4& b) {
    constexpr double kRounding = 1e-5;
    const double size = glm::length(a[0]) + glm::length(a[1]) + glm::length(a[2]);
    for (int column = 0; column < 4; ++column) {
        if (glm::distance(a[column], b[column]) > kRounding * (size + glm::length(glm::dvec3(a[column])))) return false;
    }
    return true;
}

// A copy's place is in the node's extension. Any other part's is given to its vertices.
glm::mat4 copyFromOwnMesh(const SourceModel::Part& part) {
    return part.primitive >= 0 ? glm::mat4(1) : part.nodeFromMesh;
}

// A bake doubles the faces of a double-sided material that are seen from both sides, and gives them a single-sided
// copy of it. It turns the rest to the side that is seen, so that copy serves them too, and a part stays in one piece.
std::map<int, int> singleSidedCopiesIn(const Scene& scene) {
    std::map<int, int> copies;
    std::multimap<std::string, int> singles;
    for (int i = 0; i < countOf(scene.materials); ++i) {
        if (!scene.materials[i].doubleSided) singles.emplace(scene.materials[i].name, i);
    }
    const auto looks = [](const Material& m) {
        return std::tie(m.shading, m.color, m.emission, m.emissionSwitch, m.specular, m.metallic, m.roughness,
                        m.alphaMode, m.maps, m.translucency, m.translucentColor);
    };
    for (int i = 0; i < countOf(scene.materials); ++i) {
        const Material& material = scene.materials[i];
        if (!material.doubleSided || material.transmission > 0 || material.alphaMode == AlphaMode::Blend) continue;
        for (auto [single, end] = singles.equal_range(material.name); single != end; ++single) {
            if (looks(scene.materials[single->second]) == looks(material)) copies.try_emplace(i, single->second);
        }
    }
    return copies;
}

class ModelSorter {
public:
    ModelSorter(const Scene& scene, const Sources* sources) : scene_(scene), singleSided_(singleSidedCopiesIn(scene)) {
        if (sources == nullptr) return;
        for (const SourcePlacement& placement : sources->placements) models_.push_back({placement});
        sourced_ = countOf(sources->placements);
    }

    std::vector<PlacedModel> sort() && {
        std::vector<const Instance*> loose;
        for (const Instance& instance : scene_.instances) {
            if (!instance.visible || instance.actor >= 0 || scene_.meshes[instance.mesh].indices.empty()) continue;
            const Origin& origin = instance.origin;
            if (!knows(origin.placement, origin.part) || !place(instance, models_[origin.placement], origin.part))
                loose.push_back(&instance);
        }
        for (int actor = 0; actor < countOf(scene_.actors); ++actor) placeActor(actor);
        if (!loose.empty()) placeLoose(loose);
        std::erase_if(models_, [](const PlacedModel& placed) { return !placed.model; });
        return {std::make_move_iterator(models_.begin()), std::make_move_iterator(models_.end())};
    }

private:
    bool knows(int placement, int part) const {
        if (placement < 0 || placement >= sourced_ || !models_[placement].model) return false;
        return part >= 0 && part < countOf(models_[placement].model->parts);
    }

    // False if its node is scaled to nothing, so that no mesh on it could show.
    bool place(const Instance& instance, PlacedModel& placed, int index) {
        const SourceModel::Part& part = placed.model->parts[index];
        // Its clips would have nothing to bend in what was baked.
        if (part.bending) {
            if (bent_.emplace(&placed, index).second)
                addSurface(placed, {.mesh = part.bending.get(), .material = instance.material, .part = index});
            return true;
        }
        const glm::dmat4 worldFromPart = glm::dmat4(placed.worldFromPrefab) * glm::dmat4(placed.prefabFromModel) *
                                         placed.model->modelFromNode[part.node] * glm::dmat4(part.nodeFromMesh);
        glm::mat4 copyFromMesh = copyFromOwnMesh(part);
        if (!areAlike(worldFromPart, instance.worldFromObject))
            copyFromMesh =
                glm::dmat4(copyFromMesh) * glm::inverse(worldFromPart) * glm::dmat4(instance.worldFromObject);
        if (!isFinite(copyFromMesh)) return false;
        const auto single = instance.lightmap >= 0 ? singleSided_.find(instance.material) : singleSided_.end();
        const int material = single != singleSided_.end() ? single->second : instance.material;
        const PlacedSurface surface{&scene_.meshes[instance.mesh], material, instance.lightmap,
                                    instance.lightmapRect,         index,    copyFromMesh};
        std::vector<PlacedSurface>& surfaces = placed.surfaces[part.node];
        const auto [first, isFirst] = firsts_.try_emplace({&placed, index, surface.page}, surfaces.size());
        if (isFirst || !join(surfaces[first->second], surface)) surfaces.push_back(surface);
        return true;
    }

    bool join(PlacedSurface& first, const PlacedSurface& second) {
        const auto placeOf = [](const PlacedSurface& s) { return std::tie(s.material, s.rect, s.copyFromMesh); };
        bool alike = placeOf(first) == placeOf(second);
        forEachAttribute([&](const auto& a, const auto& b) { alike = alike && a.empty() == b.empty(); }, *first.mesh,
                         *second.mesh);
        if (!alike) return false;
        first.joined = memoized(joined_, {first.mesh, second.mesh}, [&] {
            auto mesh = std::make_shared<Mesh>(*first.mesh);
            append(*mesh, *second.mesh);
            return mesh;
        });
        first.mesh = first.joined.get();
        return true;
    }

    static void addSurface(PlacedModel& placed, PlacedSurface surface) {
        const SourceModel::Part& part = placed.model->parts[surface.part];
        surface.copyFromMesh = copyFromOwnMesh(part);
        if (!surface.mesh->indices.empty()) placed.surfaces[part.node].push_back(surface);
    }

    void placeActor(int index) {
        const Actor& actor = scene_.actors[index];
        const std::vector<Prefab::Part>& parts = scene_.prefabs[actor.prefab].parts;
        const int placement = actor.origin.placement;
        const auto isKnown = [&](const Prefab::Part& part) {
            return knows(placement, part.origin) && moved_.emplace(placement, part.origin).second;
        };
        const bool known = !parts.empty() && std::all_of(parts.begin(), parts.end(), isKnown);
        if (!known) {
            const auto model = memoized(prefabs_, actor.prefab, [&] {
                return std::make_shared<SourceModel>(sourceOfPrefab(scene_.prefabs[actor.prefab], scene_.meshes));
            });
            models_.push_back({{model, actor.name}});
        }
        PlacedModel& placed = known ? models_[placement] : models_.back();
        for (int i = 0; i < countOf(parts); ++i) {
            addSurface(placed, {.mesh = &scene_.meshes[parts[i].mesh],
                                .material = parts[i].material,
                                .part = known ? parts[i].origin : i});
        }
        const int node = known ? actor.origin.node : -1;
        placed.actors[index] = node >= 0 ? placed.model->nodes.at(node) : -1;
        if (node >= 0 || parts.size() < placed.model->parts.size()) return;
        placed.wholeActor = index;
        placed.worldFromPrefab = actor.worldFromPrefab;
    }

    // Those that share a name and a place become one node.
    void placeLoose(const std::vector<const Instance*>& instances) {
        Prefab prefab;
        std::map<std::pair<std::string, std::vector<float>>, int> nodes;
        for (const Instance* instance : instances) {
            const glm::mat4& matrix = instance->worldFromObject;
            const int node = memoized(nodes, {instance->name, {&matrix[0].x, &matrix[3].w}}, [&] {
                const NodePose pose = suitsNode(matrix) ? poseOf(matrix) : NodePose{.translation = matrix[3]};
                return addTo(prefab.nodes, {.name = instance->name, .rest = pose});
            });
            prefab.parts.push_back({.mesh = instance->mesh, .node = node});
        }
        PlacedModel& placed = models_.emplace_back();
        placed.model = std::make_shared<SourceModel>(sourceOfPrefab(prefab, scene_.meshes));
        for (int part = 0; part < countOf(instances); ++part) place(*instances[part], placed, part);
    }

    const Scene& scene_;
    std::map<int, int> singleSided_;
    std::deque<PlacedModel> models_;                                          ///< They keep their addresses.
    std::map<std::tuple<const PlacedModel*, int, int>, std::size_t> firsts_;  ///< By part and page.
    std::map<std::pair<const Mesh*, const Mesh*>, std::shared_ptr<const Mesh>> joined_;
    int sourced_ = 0;
    std::set<std::pair<const PlacedModel*, int>> bent_;
    std::set<std::pair<int, int>> moved_;
    std::map<int, std::shared_ptr<const SourceModel>> prefabs_;
};

}  // namespace

std::vector<PlacedModel> placedModelsOf(const Scene& scene, const Sources* sources) {
    return ModelSorter(scene, sources).sort();
}

}  // namespace sconce
