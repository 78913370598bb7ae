#pragma once

#include "render/draw_scene/culler.hpp"

namespace sconce::render {

/// Which shadow casters have changed.
struct StaleShadows {
    bool level = false;
    bool movers = false;
    bool materials = false;  ///< One of the two did by its material.
};

/// A world's meshes, textures and materials on the GPU, and where its instances are. It follows the world item by
/// item, so a change costs work only on what has changed.
class DrawScene {
public:
    explicit DrawScene(const Context& context) : context_(context), scene_(context.world.scene), textures_(context) {
        update();
    }

    void update();
    /// Since the last call.
    StaleShadows takeStaleShadows() { return std::exchange(stale_, {}); }

    /// Calls `visit` with each instance that is not hidden.
    template <class Visitor>
    void forEach(Casters casters, const Visitor& visit) {
        for (const Group* group : {&static_, &dynamic_}) {
            if (group == &static_ && casters == Casters::Moving) continue;
            for (const int index : group->members) {
                DrawInstance& instance = instances_[index];
                if (instance.mesh >= 0 && instance.isAmong(casters)) visit(instance);
            }
        }
    }
    /// Calls `visit` with each cluster, and its instance, if `enters` is true of its box and of the boxes around that.
    template <class Enters, class Visitor>
    void forEachCluster(const Enters& enters, const Visitor& visit) {
        for (const BoxTree* tree : trees()) {
            tree->forEach(enters, [&](int index) {
                const DrawInstance& instance = instances_[index];
                const GpuMesh& mesh = meshOf(instance);
                mesh.clusterTree().forEach([&](const Box& box) { return enters(instance.placed(box)); },
                                           [&](int cluster) { visit(instance, mesh.clusters()[cluster]); });
            });
        }
    }
    /// What a viewpoint may see, with the items of an instance together. The list lasts for the frame.
    const std::vector<DrawItem>& cull(const Viewpoint& viewpoint, Casters casters = Casters::All,
                                      Seer seer = Seer::Eye) {
        return culler_.cull(viewpoint, casters, seer);
    }
    Outlook takeOutlook() { return culler_.takeOutlook(); }
    /// Of the instances that are not hidden, by their indices. A weight is the area of the largest occluder.
    std::array<const BoxTree*, 2> trees() const { return {&static_.tree, &dynamic_.tree}; }
    /// The depths that hold all the triangles which a camera or a lamp sees.
    DepthRange depthRangeIn(const Viewpoint& viewpoint);

    /// Around all instances, if there are any.
    std::optional<Box> bounds() const;
    /// One for each instance that `moves`.
    const std::vector<Box>& movers() const { return movers_; }
    // These two stay true once they have been, so that hiding a thing changes no program.
    bool hasHadMovers() const { return hasHadMovers_; }
    bool hasHadInstanceWithoutLightmap() const { return hasHadInstanceWithoutLightmap_; }

    /// Makes both true if there is a prefab that is not only a door's.
    void expectMovers();

    DrawInstance& at(int index) { return instances_[index]; }
    GpuMesh& meshOf(const DrawInstance& instance) { return *meshes_[instance.mesh]; }
    /// Whether its mesh is placed so often that drawing all placements at once saves more than culling its clusters.
    bool isInstanced(const DrawInstance& instance) const {
        return placements_[instance.mesh] > meshes_[instance.mesh]->callsToDraw();
    }
    const Material& materialOf(const DrawInstance& instance) const {
        return materials_[instance.variant->key.material];
    }
    bool isPlanarMirror(const DrawInstance& instance) const;
    /// For one that bends. Uploads its pose if that has changed.
    void bindPose(DrawInstance& instance, const gpu::Program& program);

    std::map<MaterialKey, MaterialVariant>& variants() { return variants_; }
    /// Making it, the first time, may upload textures; so that must not be between a draw's bindings.
    GpuMaterial& gpuMaterial(MaterialVariant& variant, Mode mode);
    /// What an actor of each prefab would be drawn with.
    std::vector<MaterialKey> keysOfPrefabs() const;
    /// So that they leave main memory now, and the first actor of a prefab costs no upload.
    void uploadTexturesOfNewPrefabs();
    GpuTextures& textures() { return textures_; }
    /// As `GpuTextures::targetFor`, and has the materials follow.
    const gpu::Target& targetFor(int texture, const glm::ivec2& size);
    /// Changes when what `GpuTextures::get` has returned may no longer be used.
    Stamp texturesRebound() const { return texturesRebound_; }

private:
    struct Group {
        std::vector<int> members;
        BoxTree tree;
        std::size_t changesToTree = 0;
        Stamp seen = 0;
    };

    void updateMaterial(int index);
    void updateTexture(int index);
    void rebindTextures();
    void followSurroundings();
    bool updateGroup(Group& group, const ChangeLog& changes);
    void updateInstance(int index);
    BoxTree::Node leafOf(const DrawInstance& instance);
    template <class Bound, class Visitor>
    void seekCluster(const Viewpoint& viewpoint, const float& least, const Bound& bound, const Visitor& visit);
    MaterialKey keyOf(int mesh, int material, int lightmap, std::size_t joints, std::size_t morphs) const;
    void uploadPose(DrawInstance& instance);
    void setVariant(DrawInstance& instance);
    void markShadow(const DrawInstance& instance) {
        if (!instance.isDecal) (instance.moves ? stale_.movers : stale_.level) = true;
    }

    const Context& context_;
    const Scene& scene_;
    Stamp texturesSeen_ = 0;
    Stamp meshesSeen_ = 0;
    Stamp materialsSeen_ = 0;
    Stamp texturesRebound_ = 0;
    std::size_t prefabsSeen_ = 0;
    double timeSeen_ = 0;
    std::pair<bool, bool> fogAndAmbient_{};  // Whether the programs have them.

    GpuTextures textures_;
    std::vector<std::unique_ptr<GpuMesh>> meshes_;  ///< Null for one with no triangles, as it is once it is freed.
    std::vector<int> placements_;                   ///< For each mesh, the instances that show it.
    std::vector<Material> materials_;
    std::vector<Liveliness> liveliness_;  ///< For each material.
    std::map<MaterialKey, MaterialVariant> variants_;
    int variantsMade_ = 0;

    // The static and the dynamic instances are kept apart, so that what happens to the few costs no work on the many.
    std::vector<DrawInstance> instances_;
    Group static_;
    Group dynamic_;
    std::vector<Box> movers_;
    bool hasHadMovers_ = false;
    bool hasHadInstanceWithoutLightmap_ = false;
    StaleShadows stale_;
    Culler culler_{*this, context_.world};
};

}  // namespace sconce::render
