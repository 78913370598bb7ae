#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sconce/actor.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/emitter.hpp"
#include "sconce/light.hpp"
#include "sconce/lightmap.hpp"
#include "sconce/material.hpp"
#include "sconce/mesh.hpp"
#include "sconce/terrain.hpp"

namespace sconce {

struct Camera {
    glm::vec3 position{0, 1.7f, 4};
    glm::vec3 lookAt{0, 1, 0};
    glm::vec3 up{0, 1, 0};
    float fov = 60;  ///< Vertical, in degrees.
};

/// Light is multiplied by `exp(-density * distance)`, and the rest is made up with `color`.
struct Fog {
    glm::vec3 color{0.7f, 0.8f, 0.9f};
    float density = 0;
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
    float lightmapScale = 1;        ///< Multiplies the texels per metre that a bake gives it.
    bool keepLightmapUvs = false;   ///< Asks a bake to take its charts from the mesh's second UV set.
    int lightmap = -1;              ///< Index into `Scene::lightmaps`, or -1 where it is lit in real time.
    bool planarReflection = false;  ///< A level floor that mirrors the scene exactly, moving things included.
    bool visible = true;
    int actor = -1;  ///< Set by a `World`, which adds a dynamic instance for each part of each actor.
};

/// A level, as plain data: right-handed, Y up, in metres.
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
    Sky sky;
    Fog fog;
    glm::vec3 ambient{0};           ///< Added to irradiance / pi when drawing. Lightmaps do not hold it.
    std::optional<float> exposure;  ///< Multiplies what is displayed. Automatic where absent.
    ProbeSettings probeSettings;
    Reflections reflections;

    // Set by a bake. These hold the light with every door shut and every switchable light off; the layers add the rest.
    std::vector<Lightmap> lightmaps;
    std::optional<ProbeGrid> probeGrid;
    std::optional<LightPlane> lightPlane;
    std::vector<LightLayer> lightLayers;
};

/// Adds a mesh, a material and an instance of the two. The reference holds until the next instance is added.
Instance& addObject(Scene& scene, Mesh mesh, Material material = {}, const glm::mat4& worldFromObject = glm::mat4(1));

/// The tightest box around all that is drawn but the water, which has no end. Actors count as they are at rest.
Bounds boundsOf(const Scene& scene);

/// Triangles as drawn: a mesh counts once for each of its instances and actors, and the terrain at full detail.
std::size_t triangleCount(const Scene& scene);

}  // namespace sconce
