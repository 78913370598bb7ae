#pragma once

#include <limits>
#include <string>
#include <vector>

#include "sconce/actor.hpp"
#include "sconce/handle.hpp"

namespace sconce {

struct Ray {
    glm::vec3 origin{0};
    glm::vec3 direction{0, 0, -1};  ///< Of any length.
    float reach = std::numeric_limits<float>::infinity();
    ActorId ignore;                       ///< Usually the one who looks or shoots. So is all that is attached to it.
    bool hitsActors = true;               ///< Otherwise only the level and its doors stop it.
    CollisionLayers layers = kAllLayers;  ///< It meets only what is on one of these.
    bool hitsHidden = true;               ///< The objects of the level that `World::setVisible` has hidden.
};

struct RayHit {
    float distance = 0;
    glm::vec3 position{0};
    glm::vec3 normal{0, 1, 0};  ///< On the side that the ray came from.
    int instance = -1;          ///< Index into `Scene::instances`, or -1 for the terrain.
    ActorId actor;              ///< Empty for the level.
    std::string bone;           ///< The actor's node that moves this point the most, if any does.
};

/// All that lies within `radius` of a line. With both ends at one point, it is a sphere.
struct Capsule {
    glm::vec3 from{0};
    glm::vec3 to = from;
    float radius = 0;
};

/// Triangles in world space, counter-clockwise from the front, as physics and path-finding libraries take them.
struct CollisionMesh {
    std::vector<glm::vec3> positions;  ///< Three floats each, with no padding.
    std::vector<int> indices;
};

}  // namespace sconce
