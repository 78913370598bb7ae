#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include "core/containers.hpp"
#include "formats/baked/baked_model.hpp"
#include "formats/gltf/rig_writer.hpp"
#include "formats/scene_file/scene_keys_writer.hpp"

namespace sconce {
namespace {

// A root for the prefab itself, then its nodes, then one more for each part.
void addPrefab(GlbWriter& glb, const Prefab& prefab, const Scene& scene) {
    const int root = glb.count("nodes"), firstNode = root + 1;
    const Json skins = listOfEach(prefab.skins, [&](const Skin& skin) { return addSkin(glb, skin, firstNode); });
    std::vector<Json> nodes{Json::object({{"name", prefab.name}})};
    const auto adoptNext = [&](int parent) { nodes.at(parent + 1)["children"].push_back(root + nodes.size()); };
    for (const Node& node : prefab.nodes) {
        adoptNext(node.parent);
        nodes.push_back(poseJson(node));
    }
    std::vector<std::vector<int>> shapedBy(prefab.nodes.size());
    for (const Prefab::Part& part : prefab.parts) {
        if (scene.meshes[part.mesh].indices.empty()) continue;
        const bool skinned = part.skin >= 0;  // glTF wants such a mesh on a root, which says that only joints move it.
        if (!skinned) adoptNext(part.node);
        nodes.push_back(glb.nodeFor(part.mesh, part.material, skinned ? glm::mat4(1) : part.nodeFromMesh, skinned));
        if (skinned) nodes.back()["skin"] = skins.at(part.skin);
        if (part.morphNode < 0) continue;
        nodes.back()["weights"] = prefab.nodes[part.morphNode].weights;
        nodes.back()["extras"]["sconce"]["morph_node"] = part.morphNode;
        shapedBy[part.morphNode].push_back(root + countOf(nodes) - 1);
    }
    const Json clips = listOfEach(prefab.clips, [&](const Clip& clip) {
        Json entry{{"name", clip.name}, {"duration", clip.duration}};  // glTF has no durations.
        if (const int animation = addClip(glb, clip, firstNode, shapedBy); animation >= 0)
            entry["animation"] = animation;
        for (const Clip::Event& event : clip.events) entry["events"][event.name].push_back(event.time);
        return entry;
    });
    nodes.front()["extras"]["sconce"] = {
        {"nodes", prefab.nodes.size()}, {"parts", nodes.size() - 1 - prefab.nodes.size()}, {"clips", clips}};
    for (Json& node : nodes) glb.add("nodes", std::move(node));
}

Json instanceKeysJson(const Instance& instance, bool withPage) {
    Json keys = bakeKeysJson(instance);
    if (withPage && instance.lightmap >= 0) keys["lightmap"] = instance.lightmap;
    if (!instance.visible) keys["visible"] = false;
    return keys;
}

bool canBePlacement(const Instance& instance) {
    return hasRectangle(instance) && std::isnormal(glm::determinant(glm::mat3(instance.worldFromObject)));
}

// Writes many instances of one mesh as one node. The parts of an object have the same transforms and names, and those
// are stored once.
class PlacementWriter {
public:
    explicit PlacementWriter(GlbWriter& glb) : glb_(glb) {}

    void addNode(const std::vector<Instance>& instances) {
        std::vector<glm::vec3> translations, scales, shears;
        std::vector<glm::vec4> rotations, rects;
        std::vector<float> pages;
        std::vector<std::string> names;
        for (const Instance& instance : instances) {
            // Gram and Schmidt's process leaves a rotation, times a triangular matrix of the scale and the shear.
            const glm::dmat3 axes(instance.worldFromObject);
            const glm::dvec3 x = glm::normalize(axes[0]), z = glm::normalize(glm::cross(axes[0], axes[1]));
            const glm::dmat3 turn(x, glm::cross(z, x), z), rest = glm::transpose(turn) * axes;
            const glm::dquat rotation = glm::quat_cast(turn);
            translations.emplace_back(instance.worldFromObject[3]);
            rotations.emplace_back(rotation.x, rotation.y, rotation.z, rotation.w);
            scales.emplace_back(rest[0].x, rest[1].y, rest[2].z);
            shears.emplace_back(rest[1].x / rest[0].x, rest[2].x / rest[0].x, rest[2].y / rest[1].y);
            rects.push_back(instance.lightmapRect);
            pages.push_back(static_cast<float>(instance.lightmap));
            names.push_back(instance.name);
        }
        Json attributes{{kRectAttribute, glb_.addData(rects)}};
        addUnlessAll(attributes, kPageAttribute, pages, pages[0]);
        addUnlessAll(attributes, "TRANSLATION", translations, glm::vec3(0), 0);
        addUnlessAll(attributes, "ROTATION", rotations, glm::vec4(0, 0, 0, 1));
        addUnlessAll(attributes, "SCALE", scales, glm::vec3(1));
        addUnlessAll(attributes, kShearAttribute, shears, glm::vec3(0));

        const Instance& first = instances[0];
        Json keys = instanceKeysJson(first, true);
        if (std::count(names.begin(), names.end(), first.name) < std::ssize(names)) {
            const auto [named, isNew] = nodesByNames_.try_emplace(names, glb_.count("nodes"));
            keys[isNew ? "names" : "names_from"] = isNew ? Json(names) : Json(named->second);
        }
        constexpr const char* kExtension = "EXT_mesh_gpu_instancing";
        Json node{{"mesh", glb_.useMesh(first.mesh, first.material)}, {"name", first.name}};
        node["extensions"][kExtension]["attributes"] = attributes;
        node["extras"]["sconce"] = keys;
        glb_.add("nodes", std::move(node));
        glb_.require(kExtension);
    }

private:
    static constexpr float kRounding = 1e-6f;

    template <class Value>
    void addUnlessAll(Json& attributes, const char* name, const std::vector<Value>& values, const Value& usual,
                      float tolerance = kRounding) {
        const auto isUsual = [&](const Value& value) { return glm::distance(value, usual) <= tolerance; };
        if (std::all_of(values.begin(), values.end(), isUsual)) return;
        const ByteSpan bytes = bytesOf(values);
        attributes[name] =
            memoized(accessors_, {values.size(), std::string(textOf(bytes))}, [&] { return glb_.addData(values); });
    }

    GlbWriter& glb_;
    std::map<std::pair<std::size_t, std::string>, int> accessors_;  // By their counts and bytes.
    std::map<std::vector<std::string>, int> nodesByNames_;
};

}  // namespace

bool belongsIn(GlbLayout layout, const Instance& instance) {
    return instance.actor < 0 && (instance.kind != ObjectKind::Dynamic) == layout.lightmapped;
}

void writeBakedModel(const Scene& scene, GlbLayout layout, const std::filesystem::path& path) {
    GlbWriter glb(scene, layout);
    PlacementWriter placements(glb);
    for (auto first = scene.instances.begin(), last = first; first != scene.instances.end(); first = last) {
        last = first + 1;
        if (!belongsIn(layout, *first) || scene.meshes[first->mesh].indices.empty()) continue;
        // With images, the file is for other programs too, and they know nothing of rectangles.
        if (layout.withImages || !canBePlacement(*first)) {
            Json node = glb.nodeFor(*first);
            node["extras"]["sconce"] = instanceKeysJson(*first, true);
            glb.add("nodes", std::move(node));
            continue;
        }
        last = std::find_if_not(last, scene.instances.end(), [&](const Instance& next) {
            return belongsIn(layout, next) && canBePlacement(next) && next.mesh == first->mesh &&
                   next.material == first->material && instanceKeysJson(next, false) == instanceKeysJson(*first, false);
        });
        placements.addNode({first, last});
    }
    writeFile(path, std::move(glb).finish(utf8Of(path)));
}

void writeBakedPrefabs(const Scene& scene, GlbLayout layout, const std::filesystem::path& path) {
    GlbWriter glb(scene, layout);
    for (const Prefab& prefab : scene.prefabs) addPrefab(glb, prefab, scene);
    writeFile(path, std::move(glb).finish(utf8Of(path)));
}

}  // namespace sconce
