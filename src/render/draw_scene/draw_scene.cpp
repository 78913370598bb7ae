#include "render/draw_scene/draw_scene.hpp"

#include <algorithm>
#include <cassert>

#include <glm/matrix.hpp>

#include "assets/meshes/draw_plan.hpp"
#include "core/math.hpp"
#include "scene/contents.hpp"
#include "scene/reflections.hpp"

namespace sconce::render {

void DrawScene::update() {
    const world::Changes& changes = context_.world.changes;
    culler_.beginFrame();
    meshes_.resize(scene_.meshes.size());
    placements_.resize(scene_.meshes.size());
    materials_.resize(scene_.materials.size());
    liveliness_.resize(scene_.materials.size());
    for (const int texture : changes.textures.catchUp(texturesSeen_)) updateTexture(texture);
    for (const int mesh : changes.meshes.catchUp(meshesSeen_))
        meshes_[mesh] = scene_.meshes[mesh].indices.empty() ? nullptr : std::make_unique<GpuMesh>(scene_.meshes, mesh);
    for (const int material : changes.materials.catchUp(materialsSeen_)) updateMaterial(material);

    instances_.resize(scene_.instances.size());
    updateGroup(static_, changes.staticInstances);
    const bool moved = updateGroup(dynamic_, changes.dynamicInstances);
    followSurroundings();
    if (!moved) return;
    movers_.clear();
    forEach(Casters::Moving, [&](const DrawInstance& instance) { movers_.push_back(instance.box); });
    hasHadMovers_ |= !movers_.empty();
}

void DrawScene::followSurroundings() {
    const std::pair now(context_.world.hasHadFog, scene_.ambient != glm::vec3(0));
    if (std::exchange(fogAndAmbient_, now) != now) {
        for (auto& keyed : variants_) keyed.second.modes = {};
    }

    // What is baked keeps a still shadow in the maps, as it has in the lightmap.
    const auto hasMovingShadow = [](const Liveliness& life) { return life.shapesShadow && life.readsTime; };
    if (std::exchange(timeSeen_, context_.world.time) == context_.world.time ||
        std::none_of(liveliness_.begin(), liveliness_.end(), hasMovingShadow))
        return;
    forEach(Casters::All, [&](const DrawInstance& instance) {
        if (hasMovingShadow(instance.liveliness) && instance.variant->key.source < 0) markShadow(instance);
    });
}

void DrawScene::rebindTextures() {
    for (auto& keyed : variants_) keyed.second.modes = {};
    texturesRebound_ = nextStamp();
}

const gpu::Target& DrawScene::targetFor(int texture, const glm::ivec2& size) {
    if (!textures_.isDrawn(texture)) rebindTextures();
    return textures_.targetFor(texture, size);
}

void DrawScene::updateMaterial(int index) {
    const Material before = std::exchange(materials_[index], scene_.materials[index]);
    const Liveliness life = livelinessOf(materials_[index]);
    if (std::exchange(liveliness_[index], life) != life) static_.seen = dynamic_.seen = 0;  // Their boxes may change.
    for (auto& keyed : variants_) {
        if (keyed.first.material == index) keyed.second.modes = {};
    }
    if (castSameShadow(before, materials_[index])) return;
    forEach(Casters::All, [&](const DrawInstance& instance) {
        if (instance.variant->key.material != index) return;
        markShadow(instance);
        stale_.materials = true;
    });
}

void DrawScene::updateTexture(int index) {
    if (textures_.isDrawn(index)) rebindTextures();
    textures_.follow(index);
    const auto reads = [index](const Map& map) { return map.texture == index; };
    forEach(Casters::All, [&](const DrawInstance& instance) {
        const Material& material = materialOf(instance);
        const bool passesLight = material.alphaMode != AlphaMode::Opaque || isGlass(material);
        if (passesLight && std::any_of(material.maps.begin(), material.maps.end(), reads)) markShadow(instance);
    });
}

// Returns whether any of it has changed.
bool DrawScene::updateGroup(Group& group, const ChangeLog& changes) {
    const std::vector<int> changed = changes.catchUp(group.seen);
    if (changed.empty()) return false;
    const std::size_t known = group.members.size();
    for (const int index : changed) {
        if (std::exchange(instances_[index].index, index) != index) group.members.push_back(index);
        updateInstance(index);
    }
    constexpr std::size_t kChangesPerMember = 32;  // After these, the tree no longer suits where they are.
    group.changesToTree += changed.size();
    if (group.members.size() == known && group.changesToTree < kChangesPerMember * known) {
        for (const int index : changed) group.tree.change(leafOf(instances_[index]));
        return true;
    }
    std::vector<BoxTree::Node> leaves;
    for (const int index : group.members) leaves.push_back(leafOf(instances_[index]));
    group.tree = BoxTree(std::move(leaves));
    group.changesToTree = 0;
    return true;
}

BoxTree::Node DrawScene::leafOf(const DrawInstance& instance) {
    if (instance.mesh < 0) return {.item = instance.index};
    const BoxTree& occluders = meshOf(instance).occluderTree();
    return {instance.box, occluders.empty() ? 0 : occluders[0].weight * square(instance.stretch), instance.index};
}

void DrawScene::updateInstance(int index) {
    const Instance& source = scene_.instances[index];
    DrawInstance& instance = instances_[index];
    hasHadInstanceWithoutLightmap_ |= source.lightmap < 0;
    instance.isDecal = source.decalsOn.has_value();
    setVariant(instance);
    const int mesh = source.visible && meshes_[source.mesh] ? source.mesh : -1;
    const bool moves = source.kind == ObjectKind::Dynamic && !isDoor(scene_, source) && !source.decalsOn;
    const Liveliness& life = liveliness_[source.material];
    // An actor's own uniforms may change its shadow, and more decals their mesh.
    const bool same = instance.worldFromObject == source.worldFromObject && instance.moves == moves &&
                      instance.castsShadow == source.castsShadow && instance.liveliness == life &&
                      !(life.shapesShadow && source.actor >= 0) && !source.decalsOn;
    if (mesh == instance.mesh && (mesh < 0 || (same && !instance.bends()))) return;

    if (instance.mesh >= 0) {
        --placements_[instance.mesh];
        markShadow(instance);
    }
    instance.mesh = mesh;
    instance.poseIsCurrent = false;
    if (mesh < 0) {
        instance.joints.reset();
        return instance.morphs.reset();
    }
    ++placements_[mesh];
    instance.moves = moves;
    instance.castsShadow = source.castsShadow;
    instance.liveliness = life;
    markShadow(instance);

    instance.worldFromObject = source.worldFromObject;
    const glm::dmat4 worldFromObject(source.worldFromObject);
    instance.mirrored = glm::determinant(glm::dmat3(worldFromObject)) < 0;
    instance.stretch = greatestStretch(worldFromObject);
    std::optional<Box> box;
    if (instance.bends()) {
        box = boxAround(context_.world.localBounds(index), worldFromObject);
        box->halfSize += life.sway;
    } else {
        for (const Cluster& cluster : meshes_[mesh]->clusters()) addBox(box, instance.placed(cluster.box));
    }
    instance.box = box.value_or(Box());
    instance.panes.clear();
    if (source.planarReflection && !instance.bends()) instance.panes = panesOf(*meshes_[mesh], source.worldFromObject);
}

MaterialKey DrawScene::keyOf(int mesh, int material, int lightmap, std::size_t joints, std::size_t morphs) const {
    constexpr std::size_t kStep = 64;  // Shaders have room for few numbers of each, so that meshes share them.
    const auto roomFor = [](std::size_t count) { return static_cast<int>((count + kStep - 1) / kStep * kStep); };
    const BakedLight& baked = context_.world.baked();
    const int unmapped = baked.probeGrid || baked.lightPlane ? kProbes : kRealTime;
    const Mesh& source = scene_.meshes[mesh];
    return {.material = material,
            .source = lightmap >= 0 ? lightmap : unmapped,
            .joints = roomFor(joints),
            .morphs = roomFor(morphs),
            .tangents = !source.tangents.empty(),
            .secondUvs = !source.uvs[1].empty(),
            .colors = !source.colors.empty()};
}

// A hidden instance keeps its variant, so that showing it again is cheap. One whose mesh has been freed has none.
void DrawScene::setVariant(DrawInstance& instance) {
    const Instance& source = scene_.instances[instance.index];
    MaterialVariant* const before = std::exchange(instance.variant, nullptr);
    if (meshes_[source.mesh]) {
        MaterialKey key =
            keyOf(source.mesh, source.material, source.lightmap, context_.world.jointRows(instance.index).size(),
                  context_.world.morphWeights(instance.index).size());
        key.decal = instance.isDecal;
        instance.variant = &variants_[key];
        if (instance.variant->users == 0) *instance.variant = {key, variantsMade_++};
        ++instance.variant->users;
    }
    if (instance.variant != before && instance.mesh >= 0) markShadow(instance);
    if (before != nullptr && --before->users == 0) variants_.erase(MaterialKey(before->key));
}

GpuMaterial& DrawScene::gpuMaterial(MaterialVariant& variant, Mode mode) {
    std::unique_ptr<GpuMaterial>& material = variant.modes[static_cast<int>(mode)];
    if (!material) material = std::make_unique<GpuMaterial>(variant.key, mode, context_, textures_);
    return *material;
}

std::vector<MaterialKey> DrawScene::keysOfPrefabs() const {
    std::vector<MaterialKey> keys;
    for (const Prefab& prefab : scene_.prefabs) {
        for (const Prefab::Part& part : prefab.parts) {
            keys.push_back(keyOf(part.mesh, part.material, -1, part.skin < 0 ? 0 : prefab.skins[part.skin].nodes.size(),
                                 part.morphNode < 0 ? 0 : prefab.nodes[part.morphNode].weights.size()));
        }
    }
    return keys;
}

void DrawScene::uploadTexturesOfNewPrefabs() {
    if (std::exchange(prefabsSeen_, scene_.prefabs.size()) == scene_.prefabs.size()) return;
    for (const MaterialKey& key : keysOfPrefabs()) {
        MaterialVariant unplaced{key};
        gpuMaterial(unplaced, Mode::Final);
    }
}

void DrawScene::expectMovers() {
    std::set<int> doors;
    for (const Actor& actor : scene_.actors) {
        if (actor.door) doors.insert(actor.prefab);
    }
    if (doors.size() < scene_.prefabs.size()) hasHadMovers_ = hasHadInstanceWithoutLightmap_ = true;
}

// Each buffer must fill its block.
void DrawScene::uploadPose(DrawInstance& instance) {
    const MaterialKey& key = instance.variant->key;
    if (key.joints > 0) {
        const std::span<const glm::mat3x4> pose = context_.world.jointRows(instance.index);
        std::vector<glm::mat3x4> rows(key.joints);
        std::copy(pose.begin(), pose.end(), rows.begin());
        if (!instance.joints) instance.joints.emplace(gpu::BufferUse::Uniforms);
        instance.joints->write(rows);
    }
    if (key.morphs > 0) {
        auto runs = meshOf(instance).morphs().runsFor(context_.world.morphWeights(instance.index));
        instance.morphsInPlay = static_cast<int>(runs.size());
        runs.resize(key.morphs);
        if (!instance.morphs) instance.morphs.emplace(gpu::BufferUse::Uniforms);
        instance.morphs->write(runs);
    }
}

void DrawScene::bindPose(DrawInstance& instance, const gpu::Program& program) {
    assert(instance.bends());
    if (!std::exchange(instance.poseIsCurrent, true)) uploadPose(instance);
    if (instance.joints) instance.joints->bindAsBlock(kJointBinding);
    if (!instance.morphs) return;
    instance.morphs->bindAsBlock(kMorphBinding);
    program.set("uMorphCount", instance.morphsInPlay);
    program.set("uMorphOffsets", meshOf(instance).morphs().offsets(), gpu::kUnfiltered);
}

std::optional<Box> DrawScene::bounds() const {
    std::optional<Box> all = static_.tree.bounds();
    if (const std::optional<Box> more = dynamic_.tree.bounds()) addBox(all, *more);
    return all;
}

// Calls `visit`, which may lower `least`, with the clusters in view whose boxes have a `bound` below that.
template <class Bound, class Visitor>
void DrawScene::seekCluster(const Viewpoint& viewpoint, const float& least, const Bound& bound, const Visitor& visit) {
    const auto inView = [&](const Box& box) {
        return viewpoint.sees(box) ? bound(box) : std::numeric_limits<float>::infinity();
    };
    for (const BoxTree* tree : trees()) {
        tree->seekLeast(least, inView, [&](int index) {
            const DrawInstance& instance = instances_[index];
            const GpuMesh& mesh = meshOf(instance);
            mesh.clusterTree().seekLeast(
                least, [&](const Box& box) { return inView(instance.placed(box)); },
                [&](int cluster) { visit(instance, mesh.clusters()[cluster]); });
        });
    }
}

// What is hidden counts too, so that the depths do not change as a door opens, and hold for a lamp as for an eye.
DepthRange DrawScene::depthRangeIn(const Viewpoint& viewpoint) {
    float lessFarthest = 0, nearest = std::numeric_limits<float>::infinity();
    const auto beyond = [&](const Box& box) { return -viewpoint.depthsOf(box).farthest; };
    seekCluster(viewpoint, lessFarthest, beyond, [&](const DrawInstance& instance, const Cluster& cluster) {
        lessFarthest = beyond(instance.placed(cluster.box));
    });

    if (viewpoint.isOrthographic()) return {0, -lessFarthest};

    const auto before = [&](const Box& box) {
        return std::max(viewpoint.depthsOf(box).nearest, viewpoint.leastDepthAt(box.distanceTo(viewpoint.eye())));
    };
    // The eye is often inside a box, so the triangles of the nearest clusters have the last word.
    seekCluster(viewpoint, nearest, before, [&](const DrawInstance& instance, const Cluster& cluster) {
        constexpr float kClosestToSkin = 0.05f;  // Of its radius.
        const float clearance =
            instance.bends()
                ? kClosestToSkin * glm::length(instance.box.halfSize)
                : meshOf(instance).clearance(cluster.levels[0].range, instance.relativeFromObject(viewpoint.eye()));
        const float swayed = std::max(clearance - instance.liveliness.sway, std::min(clearance, kClosestToSkin));
        // Coming within a factor of two is enough, and ends the search soon.
        nearest = std::min(nearest, std::max(before(instance.placed(cluster.box)), viewpoint.leastDepthAt(swayed) / 2));
    });
    return {nearest, -lessFarthest};
}

bool DrawScene::isPlanarMirror(const DrawInstance& instance) const {
    return scene_.instances[instance.index].planarReflection && mayMirror(materialOf(instance));
}

}  // namespace sconce::render
