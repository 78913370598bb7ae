#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "sconce/scene.hpp"
#include "world/collision/bvh.hpp"

namespace sconce::world {

/// The static and detail triangles of a scene, and its terrain. Both sides of a face count, whatever its material.
/// Any number of threads may ask at once.
class StaticGeometry {
public:
    struct Hit {
        float share = 0;            ///< Of the way from one end to the other.
        glm::vec3 normal{0, 1, 0};  ///< On the side of `from`.
        int instance = -1;          ///< -1 for the terrain.
    };

    /// The scene's terrain must outlive it.
    explicit StaticGeometry(const Scene& scene);

    bool blocks(const glm::vec3& from, const glm::vec3& to) const;
    std::optional<Hit> firstHit(const glm::vec3& from, const glm::vec3& to) const {
        return firstHit(from, to - from, 1);
    }
    /// Along `from + share * way`, for shares up to `limit`, which may be infinite. It passes the `ignored` instances.
    std::optional<Hit> firstHit(const glm::vec3& from, const glm::vec3& way, float limit,
                                const std::set<int>* ignored = nullptr) const;

    /// Each triangle whose own box touches `box`, in world space, with its instance.
    void forEachTriangle(const Bounds& box, const std::function<void(const Triangle&, int instance)>& visit) const;
    /// The same without the terrain, as an instance and the first of three indices in its mesh.
    void forEachFace(const Bounds& box, const std::function<void(int instance, std::size_t firstIndex)>& visit) const;
    void forEachTerrainTriangle(const Bounds& box, const std::function<void(const Triangle&, int)>& visit) const;

private:
    struct Face {
        Triangle corners;
        int instance = 0;
        std::uint32_t firstIndex = 0;
    };

    std::optional<Hit> terrainHit(const glm::vec3& from, const glm::vec3& way, float limit) const;

    const Terrain* terrain_;
    std::vector<Face> faces_;
    Bvh bvh_;
};

}  // namespace sconce::world
