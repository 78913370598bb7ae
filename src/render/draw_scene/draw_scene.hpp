#pragma once

#include <memory>

#include "render/draw_scene/panes.hpp"
#include "render/materials/gpu_material.hpp"

namespace sconce::render {

/// A material as the instances with one `MaterialKey` draw it.
struct MaterialVariant {
    MaterialKey key;
    int serial = 0;  ///< Draws are sorted by it.
    int users = 0;
    std::array<std::unique_ptr<GpuMaterial>, kModeCount> modes;
};

/// One of the world's instances, where it is now.
struct DrawInstance {
    int index = -1;  ///< Into `Scene::instances`.
    int mesh = -1;   ///< Into `Scene::meshes`, or -1 while it is hidden.
    MaterialVariant* variant = nullptr;
    std::vector<Pane> panes;  ///< A mirror that is no floor is drawn by these, in place of its clusters.
    glm::mat4 worldFromObject{1};
    Box box;
    std::vector<Box> clusterBoxes;
    bool mirrored = false;
    bool castsShadow = true;
    bool moves = false;  ///< It is dynamic, and no door. Doors are mostly still, so they count as part of the level.
    std::optional<gpu::Buffer> joints, morphs;  ///< Its pose, once it has been drawn.
    int morphsInPlay = 0;
    bool poseIsCurrent = false;

    /// By a skin or by morph targets. Only the GPU then knows where its triangles are.
    bool bends() const { return variant->key.joints > 0 || variant->key.morphs > 0; }
    /// To positions that are relative to the eye.
    glm::dmat4 relativeFromObject(const glm::dvec3& eye) const;
};

/// Triangles of an instance that are in view: a cluster, a pane, or all of a mesh that is drawn instanced.
struct DrawItem {
    DrawInstance* instance = nullptr;
    gpu::IndexRange range;
    Box box;
};

/// The pane that the item is, or the nearest if it is a piece of a blended mesh. Null if there are none.
const Pane* paneOf(const DrawItem& item);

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
        const bool levelAlone = casters == Casters::Level || casters == Casters::SolidLevel;
        for (const Group* group : {&static_, &dynamic_}) {
            if (group == &static_ && casters == Casters::Moving) continue;
            for (const int index : group->members) {
                DrawInstance& instance = instances_[index];
                if (instance.mesh >= 0 && (instance.moves ? !levelAlone : casters != Casters::Moving)) visit(instance);
            }
        }
    }
    /// What a viewpoint may see, with the items of an instance together. The list lasts until the next call.
    const std::vector<DrawItem>& cull(const Viewpoint& viewpoint, Casters casters = Casters::All);
    /// The depths that hold all the triangles which a perspective viewpoint sees.
    DepthRange depthRangeIn(const Viewpoint& viewpoint);

    /// Around all instances, if there are any.
    std::optional<Box> bounds() const;
    /// One for each instance that `moves`.
    const std::vector<Box>& movers() const { return movers_; }
    // These two stay true once they have been, so that hiding a thing changes no program.
    bool hasHadMovers() const { return hasHadMovers_; }
    bool hasHadInstanceWithoutLightmap() const { return hasHadInstanceWithoutLightmap_; }

    const DrawInstance& at(int index) const { return instances_[index]; }
    GpuMesh& meshOf(const DrawInstance& instance) { return *meshes_[instance.mesh]; }
    /// Whether its mesh is placed so often that drawing all placements at once saves more than culling its clusters.
    bool isInstanced(const DrawInstance& instance) const {
        return placements_[instance.mesh] > std::ssize(instance.clusterBoxes);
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
    /// So that they leave main memory now, and the first actor of a prefab costs no upload.
    void uploadTexturesOfNewPrefabs();
    GpuTextures& textures() { return textures_; }

private:
    struct Group {
        std::vector<int> members;
        std::optional<Box> bounds;
        Stamp seen = 0;
    };

    void updateMaterial(int index);
    void updateTexture(int index);
    bool updateGroup(Group& group, const ChangeLog& changes);
    void updateInstance(int index);
    MaterialKey keyOf(int mesh, int material, int lightmap, std::size_t joints, std::size_t morphs) const;
    void uploadPose(DrawInstance& instance);
    void setVariant(DrawInstance& instance);
    void markShadow(const DrawInstance& instance) { (instance.moves ? stale_.movers : stale_.level) = true; }

    const Context& context_;
    const Scene& scene_;
    Stamp texturesSeen_ = 0;
    Stamp meshesSeen_ = 0;
    Stamp materialsSeen_ = 0;
    std::size_t prefabsSeen_ = 0;

    GpuTextures textures_;
    std::vector<std::unique_ptr<GpuMesh>> meshes_;  ///< Null for one with no triangles, as it is once it is freed.
    std::vector<int> placements_;                   ///< For each mesh, the instances that show it.
    std::vector<Material> materials_;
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
    std::vector<DrawItem> visible_;
};

}  // namespace sconce::render
