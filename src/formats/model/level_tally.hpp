#pragma once

#include "formats/files/limits.hpp"
#include "formats/model/model.hpp"

namespace sconce {

/// Counts what a level places, before it is placed: a small file can use a large model a great many times.
class LevelTally {
public:
    /// The meshes of whatever is added must be in `scene`.
    LevelTally(const Scene& scene, const std::string& where)
        : scene_(scene), triangles_(kTriangleLimit, where), parts_(kPartLimit, where) {}

    /// An instance, or a part of a prefab.
    void addPart(int mesh) {
        parts_.add(1);
        triangles_.add(scene_.meshes[mesh].triangleCount());
    }

    void add(const Prefab& prefab) {
        parts_.add(prefab.nodes.size());
        for (const Prefab::Part& part : prefab.parts) addPart(part.mesh);
    }

    void add(const Model& model) {
        parts_.add(model.scene.lights.size() + model.scene.spawnPoints.size());
        add(model.rig);
    }

private:
    const Scene& scene_;
    Tally triangles_;
    Tally parts_;
};

}  // namespace sconce
