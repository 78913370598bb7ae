#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sconce/baked_light.hpp"
#include "sconce/import.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

using Facts = nlohmann::ordered_json;

// Through its shortest text, since a float widened to a double prints as 0.10000000149011612.
Facts pointOf(const glm::vec3& point) {
    return Facts::parse(fmt::format("[{}, {}, {}]", point.x + 0.0f, point.y + 0.0f, point.z + 0.0f));
}

// The names of those that pass, each once.
template <class Item, class Test>
Facts namesIn(const std::vector<Item>& items, const Test& passes) {
    std::set<std::string> seen;
    Facts names = Facts::array();
    for (const Item& item : items) {
        if (passes(item) && seen.insert(item.name).second) names.push_back(item.name);
    }
    return names;
}

template <class Item>
Facts namesIn(const std::vector<Item>& items) {
    return namesIn(items, [](const Item&) { return true; });
}

Facts clipsOf(const Scene& scene) {
    Facts clips = Facts::object();
    for (const Prefab& prefab : scene.prefabs) {
        if (!prefab.clips.empty()) clips[prefab.name] = namesIn(prefab.clips);
    }
    return clips;
}

// Names from old files may not be UTF-8.
std::string textOf(const Facts& facts) {
    return facts.dump(-1, ' ', false, Facts::error_handler_t::replace);
}

Facts factsOf(const Scene& scene) {
    std::size_t vertices = scene.terrain ? scene.terrain->heights.pixels.size() : 0;
    for (const Instance& instance : scene.instances) vertices += scene.meshes[instance.mesh].positions.size();
    for (const Actor& actor : scene.actors) {
        for (const Prefab::Part& part : scene.prefabs[actor.prefab].parts)
            vertices += scene.meshes[part.mesh].positions.size();
    }
    const Bounds bounds = triangleCount(scene) == 0 ? Bounds{glm::vec3(0), glm::vec3(0)} : boundsOf(scene);
    return {{"triangles", triangleCount(scene)},
            {"vertices", vertices},
            {"instances", scene.instances.size()},
            {"meshes", scene.meshes.size()},
            {"materials", scene.materials.size()},
            {"textures", scene.textures.size()},
            {"lights", std::count_if(scene.lights.begin(), scene.lights.end(), isLamp)},
            {"lightmaps", bakedLightOf(scene).lightmaps.size()},
            {"probes", bakedLightOf(scene).probeGrid ? bakedLightOf(scene).probeGrid->probes.size() : 0},
            {"cubemaps", scene.baked ? scene.baked->cubemaps.size() : scene.reflections.cubemaps.size()},
            {"layers", bakedLightOf(scene).layers.size()},
            {"actors", scene.actors.size()},
            {"emitters", scene.emitters.size()},
            {"doors", namesIn(scene.actors, [](const Actor& actor) { return actor.door.has_value(); })},
            {"switches", namesIn(scene.lights, [](const Light& light) { return light.mode == LightMode::Switchable; })},
            {"prefabs", namesIn(scene.prefabs)},
            {"clips", clipsOf(scene)},
            {"spawns", namesIn(scene.spawnPoints)},
            {"bounds", {pointOf(bounds.min), pointOf(bounds.max)}},
            {"size", pointOf(bounds.size())}};
}

}  // namespace

void run(const InfoArguments& arguments) {
    const Facts facts =
        factsOf(importScene(arguments.input.path, {.heightmap = arguments.input.heightmap, .warn = printWarning}));
    if (arguments.json) return fmt::print("{}\n", textOf(facts));
    for (const auto& fact : facts.items()) fmt::print("{:<10} {}\n", fact.key(), textOf(fact.value()));
}

}  // namespace sconce::app
