#pragma once

#include <array>
#include <set>

#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "formats/import/assimp/prepare/prepared.hpp"
#include "sconce/scene.hpp"

// Each kind of thing that Assimp returns, as Sconce holds it. Nothing that it returns is trusted.

namespace sconce {

inline glm::vec3 vectorOf(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

inline glm::mat4 matrixOf(const aiMatrix4x4& matrix) {
    const std::array<float, 16> rows{matrix.a1, matrix.a2, matrix.a3, matrix.a4, matrix.b1, matrix.b2,
                                     matrix.b3, matrix.b4, matrix.c1, matrix.c2, matrix.c3, matrix.c4,
                                     0,         0,         0,         1};
    return glm::transpose(glm::make_mat4(rows.data()));
}

// materials.cpp

/// How one of Assimp's meshes looks.
struct Finish {
    int material = 0;
    unsigned secondUvs = 1;  ///< Which of its UV sets is its second.
    bool painted = false;    ///< Its vertex colours count.
};

/// Adds the materials and textures that the meshes use to `scene`, and returns the finish of each mesh.
std::vector<Finish> readFinishes(const aiScene& source, const PreparedFile& file, Scene& scene,
                                 const WarningSink& warn);

// meshes.cpp

struct SkinnedMesh {
    Mesh mesh;  ///< Empty if it has only points or lines.
    /// What each of its joints stands for. Null is the mesh's own node, which carries what no bone does.
    std::vector<const aiBone*> bones;
};

SkinnedMesh readMesh(const aiMesh& source, const Finish& finish, const PreparedFile& file);

// lamps.cpp

/// Where a lamp or a camera is, and what it points at if it has a target.
struct Mount {
    glm::mat4 modelFromNode{1};
    std::optional<glm::vec3> target;
};

/// `bounds` are those of what it is to light. Nothing if it gives no light.
std::optional<Light> placeLamp(const LampNotes& lamp, const Mount& mount, const Bounds& bounds);
std::optional<Camera> placeCamera(const CameraNotes& camera, const Mount& mount);

// animation.cpp

/// What one of Assimp's nodes became in a rig.
struct RigNode {
    int node = 0;
    /// Where it does not take its parent's scale whole, a node between the two that undoes it, and has the translation.
    int carrier = -1;
    const NodeNotes* notes = nullptr;
    glm::vec3 mirrors{1};  ///< The signs of its scale.
    glm::vec3 stretch{1};  ///< Multiplies its scale.
};

/// By Assimp's names. A node that is instanced is there many times.
using RigNodes = std::multimap<std::string, RigNode>;

/// The pose that the rig has for one of Assimp's, with the node's pivots folded in.
NodePose foldedPose(NodePose pose, const RigNode& node);

/// 1 / `scale`, but 1 for an axis that is flat.
glm::vec3 undoneScale(const glm::vec3& scale);

/// The names of those that some clip gives a scale other than 1.
std::set<std::string> nodesScaledByClips(const aiScene& source);

/// Leaves out what stays as it is at rest, so that it can be baked.
std::vector<Clip> readClips(const aiScene& source, const RigNodes& nodes, const Prefab& rig, const PreparedFile& file);

}  // namespace sconce
