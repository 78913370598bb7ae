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
    float stretch = 1;  ///< The most by which it lengthens its mesh.
    bool mirrored = false;
    bool castsShadow = true;
    bool isDecal = false;
    Liveliness liveliness;  ///< Of its material.
    bool moves = false;     ///< It is dynamic, and no door. Doors are mostly still, so they count as part of the level.
    std::optional<gpu::Buffer> joints, morphs;  ///< Its pose, once it has been drawn.
    int morphsInPlay = 0;
    bool poseIsCurrent = false;

    /// By a skin or by morph targets. Only the GPU then knows where its triangles are.
    bool bends() const { return variant->key.joints > 0 || variant->key.morphs > 0; }
    bool isAmong(Casters casters) const {
        return moves ? casters != Casters::Level && casters != Casters::SolidLevel : casters != Casters::Moving;
    }
    /// Around a box of its mesh, with room to sway.
    Box placed(const Box& inMesh) const;
    /// To positions that are relative to the eye.
    glm::dmat4 relativeFromObject(const glm::dvec3& eye) const;
};

/// Triangles of an instance that are in view: some clusters at one level of detail, a pane, or all of a mesh that is
/// drawn instanced.
struct DrawItem {
    DrawInstance* instance = nullptr;
    gpu::IndexRange range;
    Box box;
};

/// The pane that the item is, or the nearest if it is a piece of a blended mesh. Null if there are none.
const Pane* paneOf(const DrawItem& item);

}  // namespace sconce::render
