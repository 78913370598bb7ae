#include "scene/winding.hpp"

#include <algorithm>
#include <set>
#include <span>

#include <fmt/core.h>

#include "assets/meshes/shells.hpp"
#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "scene/light_shape.hpp"

namespace sconce {
namespace {

constexpr std::size_t kMostWarnings = 8;
constexpr float kRoomHeight = 2.1f;  // Of a door. With nothing else to go by, a lower hollow is not taken for a room.

constexpr const char* kFlipRemedy = "reverse its faces, or give its object \"flip\": true in a scene file";

/// The instances that one object is cut into by its materials. Only together do they form solids.
using Parts = std::span<const Instance>;

std::vector<Parts> objectsOf(const Scene& scene) {
    std::vector<Parts> objects;
    for (auto first = scene.instances.begin(); first != scene.instances.end();) {
        const auto last = std::find_if(first, scene.instances.end(), [&](const Instance& part) {
            return part.name != first->name || part.worldFromObject != first->worldFromObject;
        });
        objects.emplace_back(&*first, last - first);
        first = last;
    }
    return objects;
}

// The share of the area whose vertex normals point out of its back.
double shareAgainstNormals(const Mesh& mesh) {
    double against = 0, total = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const std::uint32_t a = mesh.indices[i], b = mesh.indices[i + 1], c = mesh.indices[i + 2];
        const glm::dvec3 area = areaVector(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
        total += glm::length(area);
        if (glm::dot(area, glm::dvec3(mesh.normals[a] + mesh.normals[b] + mesh.normals[c])) < 0)
            against += glm::length(area);
    }
    return total > 0 ? against / total : 0;
}

bool holds(const Bounds& bounds, const glm::vec3& point) {
    return glm::all(glm::lessThan(bounds.min, point)) && glm::all(glm::lessThan(point, bounds.max));
}

class WindingChecker {
public:
    WindingChecker(const Scene& scene, const std::optional<Camera>& camera) : scene_(scene), camera_(camera) {
        for (const Mesh& mesh : scene.meshes) meshBounds_.push_back(boundsOf(mesh));
    }

    /// Empty where there is none.
    std::string faultOf(Parts parts) const {
        Mesh whole;
        for (const Instance& part : parts) {
            const Mesh& mesh = scene_.meshes[part.mesh];
            if (scene_.materials[part.material].doubleSided) continue;
            if (shareAgainstNormals(mesh) > 0.75) {
                return fmt::format(
                    "the mesh \"{}\" is inside out: its faces are wound clockwise, against its own normals; {}",
                    mesh.name, kFlipRemedy);
            }
            append(whole, {.positions = mesh.positions, .indices = mesh.indices});
        }

        const std::vector<Shell> shells = findShells(whole);
        if (shells.empty()) return {};
        const Shell& largest = *std::max_element(shells.begin(), shells.end(),
                                                 [](const Shell& a, const Shell& b) { return a.area < b.area; });
        for (const Shell& shell : shells) {
            // Only a clean solid must be perfect. Any other may clash here and there, as where a fin leaves a wall.
            const bool tolerable = shell.oddEdges > 0 && shell.clashingEdges * 20 < shell.sharedEdges;
            if (shell.clashingEdges == 0 || tolerable) continue;
            return fmt::format(
                "the mesh \"{}\" has inconsistent winding: some faces are clockwise and leave holes; find them "
                "with --show backfaces and recalculate its normals, or make its material double-sided",
                nameAt(parts, shell.clashingTriangle));
        }
        if (!largest.encloses || largest.volume >= 0 || isRoom(parts, largest, shells)) return {};
        return fmt::format(
            "the mesh \"{}\" is inside out: its faces are wound clockwise; unless it is to be seen from within, {}",
            nameAt(parts, largest.firstTriangle), kFlipRemedy);
    }

private:
    const std::string& nameAt(Parts parts, std::size_t triangle) const {
        for (const Instance& part : parts.first(parts.size() - 1)) {
            const Mesh& mesh = scene_.meshes[part.mesh];
            if (scene_.materials[part.material].doubleSided) continue;
            if (triangle < mesh.triangleCount()) return mesh.name;
            triangle -= mesh.triangleCount();
        }
        return scene_.meshes[parts.back().mesh].name;
    }

    // A room has the shape of an inside-out solid. What tells them apart is that something is in it.
    bool isRoom(Parts parts, const Shell& hollow, const std::vector<Shell>& shells) const {
        const Bounds room = transformed(hollow.bounds, parts.front().worldFromObject);
        if (camera_ ? holds(room, camera_->position) : glm::all(glm::greaterThan(room.size(), glm::vec3(kRoomHeight))))
            return true;
        const auto isOwnLamp = [&](const Light& light) {
            return isLamp(light) && light.type != LightType::Directional && holds(room, pointBefore(light));
        };
        const auto glows = [&](const Instance& part) {
            return scene_.materials[part.material].emission != glm::vec3(0);
        };
        const auto isOwnFurniture = [&](const Shell& shell) {
            return shell.encloses && shell.volume > 0 && holds(hollow.bounds, shell.bounds.center());
        };
        const auto isFurniture = [&](const Instance& other) {
            if (&other >= parts.data() && &other <= &parts.back()) return false;
            const Bounds bounds = transformed(meshBounds_[other.mesh], other.worldFromObject);
            return holds(room, bounds.center()) && glm::all(glm::lessThanEqual(bounds.size(), room.size()));
        };
        return std::any_of(scene_.lights.begin(), scene_.lights.end(), isOwnLamp) ||
               std::any_of(parts.begin(), parts.end(), glows) ||
               std::any_of(shells.begin(), shells.end(), isOwnFurniture) ||
               std::any_of(scene_.instances.begin(), scene_.instances.end(), isFurniture);
    }

    const Scene& scene_;
    const std::optional<Camera>& camera_;
    std::vector<Bounds> meshBounds_;
};

}  // namespace

void checkWinding(const Scene& scene, const std::optional<Camera>& camera, const WarningSink& warn) {
    const WindingChecker checker(scene, camera);
    std::set<int> checkedMeshes;
    std::size_t faultCount = 0;
    for (const Parts parts : objectsOf(scene)) {
        if (!checkedMeshes.insert(parts.front().mesh).second) continue;
        const std::string fault = checker.faultOf(parts);
        if (!fault.empty() && ++faultCount <= kMostWarnings) warn(fault);
    }
    if (faultCount > kMostWarnings)
        warn(fmt::format("{} more meshes have faults of winding", faultCount - kMostWarnings));
}

Mesh rewound(Mesh mesh) {
    // An exporter that got only the winding wrong has normals that must stay as they are.
    if (shareAgainstNormals(mesh) > 0.5) {
        reverseNormals(mesh);
        for (glm::vec4& tangent : mesh.tangents) tangent.w = -tangent.w;
    }
    flipFaces(mesh);
    return mesh;
}

}  // namespace sconce
