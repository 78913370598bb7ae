#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sconce/import.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

using Facts = nlohmann::ordered_json;

// Through its shortest text, since a float widened to a double prints as 0.10000000149011612.
Facts pointOf(const glm::vec3& point) {
    return Facts::parse(fmt::format("[{}, {}, {}]", point.x + 0.0f, point.y + 0.0f, point.z + 0.0f));
}

Facts factsOf(const Scene& scene) {
    std::size_t vertices = scene.terrain ? scene.terrain->heights.pixels.size() : 0;
    for (const Instance& instance : scene.instances) vertices += scene.meshes[instance.mesh].positions.size();
    const Bounds bounds = triangleCount(scene) == 0 ? Bounds{glm::vec3(0), glm::vec3(0)} : boundsOf(scene);
    return {{"triangles", triangleCount(scene)},
            {"vertices", vertices},
            {"instances", scene.instances.size()},
            {"meshes", scene.meshes.size()},
            {"materials", scene.materials.size()},
            {"textures", scene.textures.size()},
            {"lights", scene.lights.size()},
            {"lightmaps", scene.lightmaps.size()},
            {"bounds", {pointOf(bounds.min), pointOf(bounds.max)}},
            {"size", pointOf(bounds.size())}};
}

}  // namespace

void run(const InfoArguments& arguments) {
    const Facts facts =
        factsOf(importScene(arguments.input.path, {.heightmap = arguments.input.heightmap, .warn = printWarning}));
    if (arguments.json) return fmt::print("{}\n", facts.dump());
    for (const auto& fact : facts.items()) fmt::print("{:<10} {}\n", fact.key(), fact.value().dump());
}

}  // namespace sconce::app
