#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sconce/actor.hpp"
#include "sconce/emitter.hpp"
#include "sconce/light.hpp"
#include "sconce/material.hpp"
#include "sconce/mesh.hpp"
#include "sconce/post.hpp"
#include "sconce/terrain.hpp"

namespace sconce {

struct BakedLight;
struct Sources;

struct Camera {
    glm::vec3 position{0, 1.7f, 4};
    glm::vec3 lookAt{0, 1, 0};
    glm::vec3 up{0, 1, 0};
    float fov = 60;  ///< Vertical, in degrees.
    /// If not 0, the view is orthographic and this many metres high. It shows what lies ahead of `position`.
    float orthoHeight = 0;
};

/// A view that the web player offers to visitors.
struct NamedCamera {
    std::string name;
    Camera camera;
};

/// Light is multiplied by `exp(-density * distance)`, and the rest is made up with `color`.
struct Fog {
    glm::vec3 color{0.7f, 0.8f, 0.9f};
    float density = 0;
};

enum class ProbeType {
    Grid,   ///< Probes around every surface.
    Plane,  ///< One small texture at one height, for the weakest devices.
    None,   ///< Moving things are lit in real time, as before a bake.
};

/// How a bake is to light the things that move. Lengths are in metres.
struct ProbeSettings {
    ProbeType type = ProbeType::Grid;
    std::optional<float> spacing;  ///< Between probes, or the plane's texels. Fitted to the level where absent.
    float height = 1.5f;           ///< Of the plane.
    float blur = 0;                ///< The radius of the plane's blur.
};

/// Where a bake is to capture a room, for the surfaces inside the box to mirror.
struct Cubemap {
    glm::vec3 position{0};
    Bounds box;      ///< Where the walls are. A bake finds them if it is empty.
    float turn = 0;  ///< Of the box, in degrees about the upright line through `position`.
};

struct Reflections {
    std::vector<Cubemap> cubemaps;  ///< Those placed by hand.
    bool automatic = true;          ///< A bake gives each other room one too, if any material can show it.
    std::optional<int> size;        ///< The side of a face: a power of two, from 16 to 512.
    float planarResolution = 0.5f;  ///< Of `Instance::planarReflection`, as a share of the view's.
};

enum class ObjectKind {
    Static,
    Detail,   ///< Static, on lightmap pages of its own.
    Dynamic,  ///< Takes no part in a bake, and is lit by its probes.
};

/// One mesh, placed in the world with one material.
struct Instance {
    std::string name;  ///< Of the scene file's object, or else of the model's node. Parts of one object share it.
    int mesh = 0;      ///< Index into `Scene::meshes`.
    int material = 0;  ///< Index into `Scene::materials`.
    glm::mat4 worldFromObject{1};
    ObjectKind kind = ObjectKind::Static;
    float lightmapScale = 1;             ///< Multiplies the texels per metre that a bake gives it.
    bool keepLightmapUvs = false;        ///< Asks a bake to take its charts from the mesh's second UV set.
    int lightmap = -1;                   ///< Index into `BakedLight::lightmaps`, or -1 where it is lit in real time.
    glm::vec4 lightmapRect{1, 1, 0, 0};  ///< The page's UV is `Mesh::lightmapUvs * xy + zw`.
    bool planarReflection = false;       ///< A flat floor or mirror that shows the scene exactly, moving things too.
    bool visible = true;
    int actor = -1;  ///< Set by a `World`, which adds a dynamic instance for each part of each actor.
    Origin origin;
    bool castsShadow = true;  ///< Otherwise it is lit like any other, but neither stops nor bounces light.
    /// Set by a `World` for the decals that it draws: the instance that they lie on, or -1 for the terrain.
    std::optional<int> decalsOn;
};

/// A level as its author describes it, in plain data: right-handed, Y up, in metres.
struct Scene {
    std::vector<Mesh> meshes;
    std::vector<Texture> textures;
    std::vector<Material> materials;
    std::vector<Instance> instances;
    std::vector<Light> lights;
    std::vector<Prefab> prefabs;
    std::vector<Actor> actors;
    std::vector<SpawnPoint> spawnPoints;
    std::vector<ParticleEmitter> emitters;
    std::optional<Terrain> terrain;
    std::optional<Water> water;
    Camera camera;
    std::vector<NamedCamera> viewpoints;
    Sky sky;
    Fog fog;
    glm::vec3 ambient{0};           ///< Added to irradiance / pi when drawing. Lightmaps do not hold it.
    std::optional<float> exposure;  ///< Multiplies what is displayed. Automatic where absent.
    ProbeSettings probeSettings;
    Reflections reflections;
    Post post;

    /// The light that a bake made of it, if it comes from one. Copies of the scene share that, and cannot change it.
    std::shared_ptr<const BakedLight> baked;
    /// What its models hold that Sconce does not draw, for an export to pass on.
    std::shared_ptr<const Sources> sources;
};

/// Adds a mesh, a material and an instance of the two. The reference holds until the next instance is added.
Instance& addObject(Scene& scene, Mesh mesh, Material material = {}, const glm::mat4& worldFromObject = glm::mat4(1));

/// The tightest box around all that is drawn but the water, which has no end. Actors count as they are at rest.
Bounds boundsOf(const Scene& scene);

/// Triangles as drawn: a mesh counts once for each of its instances and actors, and the terrain at full detail.
std::size_t triangleCount(const Scene& scene);

}  // namespace sconce
