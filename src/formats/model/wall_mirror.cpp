#include "formats/model/wall_mirror.hpp"

#include "assets/meshes/flat_faces.hpp"
#include "scene/reflections.hpp"

namespace sconce {
namespace {

// As in a block of chrome. A slab's faces are nearly back to back, and mirrors across a room face each other.
bool enclosesBulk(const std::vector<FlatFace>& faces) {
    constexpr float kOpposite = -0.99f, kThickest = 0.15f;  // The last is a share of the side of a face.
    for (const FlatFace& face : faces) {
        for (const FlatFace& other : faces) {
            if (glm::dot(face.normal, other.normal) < kOpposite &&
                face.heightOf(other.point) < -kThickest * std::sqrt(faces.front().area)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

bool isWallMirror(const Instance& instance, const Scene& scene) {
    constexpr float kRoughest = 0.1f, kLeastArea = 0.04f;
    constexpr std::size_t kMostTriangles = 4096;  // More is a curved thing, and would be slow to look through.
    const Material& material = scene.materials[instance.material];
    const Mesh& mesh = scene.meshes[instance.mesh];
    if (!isMirrorMetal(material, kRoughest) || mesh.triangleCount() > kMostTriangles) return false;
    const std::vector<FlatFace> faces = flatFacesOf(mesh, instance.worldFromObject);
    return !faces.empty() && !faces.front().isFloor() && faces.front().area >= kLeastArea && !enclosesBulk(faces);
}

}  // namespace sconce
