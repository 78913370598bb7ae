#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <glm/ext/quaternion_float.hpp>
#include <glm/mat4x4.hpp>

// The things of a level that move as a whole: characters, props and doors.

namespace sconce {

/// A set of the 32 collision layers, one bit each.
using CollisionLayers = std::uint32_t;

/// They count from 1.
constexpr CollisionLayers collisionLayer(int number) {
    return CollisionLayers{1} << (number - 1);
}

inline constexpr CollisionLayers kSolidLayer = collisionLayer(1);  ///< The level's, and by default an actor's.
inline constexpr CollisionLayers kAllLayers = ~CollisionLayers{0};

/// Where in its author's files a thing came from, so that an export can put it back into their hierarchy.
struct Origin {
    int placement = -1;  ///< Counts the uses of models in the level. It is -1 for what code has made.
    int part = -1;       ///< Of an instance: which of the model's parts it is.
    int node = -1;       ///< Of an actor: the model's node that was marked as moving, if any.
};

/// Where a node lies in its parent: scaled, then turned, then moved.
struct NodePose {
    glm::vec3 translation{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};
};

struct Node {
    std::string name;
    int parent = -1;  ///< An earlier node, or -1 for the prefab itself.
    NodePose rest;
    std::vector<float> weights;  ///< At rest, one for each morph target of the parts that it shapes.
};

/// The nodes that bend a mesh. `Mesh::joints` are indices into its two lists.
struct Skin {
    std::vector<int> nodes;
    std::vector<glm::mat4> nodeFromMesh;  ///< glTF's inverse bind matrices.
};

/// One property of one node over time, as in glTF.
struct Channel {
    enum class Property { Translation, Rotation, Scale, Weights };
    enum class Interpolation { Step, Linear, CubicSpline };

    int node = 0;
    Property property = Property::Translation;
    Interpolation interpolation = Interpolation::Linear;
    std::vector<float> times;  ///< In seconds, rising.
    /// One for each time; a spline has three: in-tangent, value and out-tangent. A rotation is (x, y, z, w).
    std::vector<glm::vec4> values;
    /// Takes the place of `values` for `Property::Weights`, where each value is as many numbers as the node has
    /// weights.
    std::vector<float> weights;
};

struct Clip {
    /// A moment that a game wants to hear of, such as a footfall.
    struct Event {
        std::string name;
        float time = 0;
    };

    std::string name;
    float duration = 0;  ///< In seconds.
    std::vector<Channel> channels;
    std::vector<Event> events;
};

/// A model that can be placed any number of times, in the level or while the game runs.
struct Prefab {
    struct Part {
        int mesh = 0;      ///< Index into `Scene::meshes`.
        int material = 0;  ///< Index into `Scene::materials`.
        int node = -1;     ///< The node that carries it, or -1 for the prefab itself.
        int skin = -1;     ///< If it has one, that alone places it.
        glm::mat4 nodeFromMesh{1};
        int morphNode = -1;  ///< The node whose weights blend the mesh's morph targets, if any.
        int origin = -1;     ///< As `Origin::part`.
    };

    std::string name;
    std::vector<Part> parts;
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
};

/// The way from shut to open, in world space: a turn about the hinge, a slide, or both.
struct Door {
    glm::vec3 slide{0};
    glm::vec3 hinge{0};  ///< A point on the axis.
    glm::vec3 axis{0, 1, 0};
    float angle = 0;    ///< In degrees, anticlockwise as the axis points at the viewer.
    float seconds = 1;  ///< How long it takes.
};

/// A prefab in its place. It is lit by the probes; a bake takes no account of it, unless it is a door.
struct Actor {
    std::string name;
    int prefab = 0;                ///< Index into `Scene::prefabs`.
    glm::mat4 worldFromPrefab{1};  ///< A door's is where it is shut.
    std::string animation;         ///< The clip that it loops from the start, if any.
    std::optional<Door> door;
    bool dropShadow = true;  ///< Doors never have one.
    Origin origin;
    CollisionLayers layers = kSolidLayer;  ///< On none, nothing meets it.
    bool castsShadow = true;               ///< Turn it off for what is held before a torch.
};

/// A named place, for a game to put things.
struct SpawnPoint {
    std::string name;
    glm::vec3 position{0};
    glm::vec3 forward{0, 0, 1};  ///< At unit length.
};

}  // namespace sconce
