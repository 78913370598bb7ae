#include "formats/scene_file/scene_keys_writer.hpp"

#include "formats/scene_file/scene_keys.hpp"

namespace sconce {
namespace {

template <class Value>
Json valueJson(const Value& value) {
    if constexpr (std::is_same_v<Value, Interval>) {
        return Json::array({value.least, value.most});
    } else if constexpr (std::is_same_v<Value, std::optional<float>> || std::is_same_v<Value, std::optional<bool>>) {
        return value ? Json(*value) : Json();
    } else if constexpr (std::is_same_v<Value, std::optional<glm::vec3>>) {
        return value ? listOf(*value) : Json();
    } else if constexpr (std::is_same_v<Value, std::vector<glm::vec4>>) {
        return listOfEach(value, listOf<glm::vec4>);
    } else if constexpr (std::is_constructible_v<Json, Value>) {
        return value;
    } else {
        return listOf(value);
    }
}

// Adds the keys in the item's table to `json`, but for those whose values are absent.
template <class Item>
Json keysJson(Item item, Json json = {}) {
    forEachKey(item, [&](const char* key, const auto& value, const auto&... how) {
        if constexpr ((std::is_convertible_v<decltype(how), Words> || ...)) {
            json[key] = wordFor(value, how...);
        } else if (Json written = valueJson(value); !written.is_null()) {
            json[key] = std::move(written);
        }
    });
    return json;
}

Json lightJson(Light light) {
    if (!isLamp(light)) {
        return {{"name", light.name},
                {"switches", wordFor(light.type == LightType::Sky, kSwitchedWords)},
                {"mode", wordFor(light.mode, kLightModeWords)},
                {"color", listOf(light.color)},
                {"intensity", light.intensity},
                {"level", light.level}};
    }
    if (light.mode == LightMode::Baked) light.level = 1;
    if (light.tangent != glm::vec3(0)) light.tangent = frameOf(light)[0];
    Json json = keysJson(light);
    if (light.tangent == glm::vec3(0)) json.erase("tangent");
    if (light.type == LightType::Area) return json;
    json.erase("size");
    json.erase("round");
    return json;
}

Json skyJson(const Sky& sky, const std::string& skyFile) {
    Json json{{"intensity", sky.intensity}, {"rotation", sky.rotation}};
    if (sky.type == SkyType::Color) json["color"] = listOf(sky.color);
    if (sky.type == SkyType::Image && !sky.image.empty()) json["image"] = skyFile;
    if (sky.type == SkyType::Gradient) {
        json.update({{"zenith", listOf(sky.zenith)}, {"horizon", listOf(sky.horizon)}, {"ground", listOf(sky.ground)}});
    }
    return json;
}

// With its source, and with no folder of the baking machine in its name.
Json shaderJson(const Shader& shader) {
    Json uniforms = Json::object();
    for (const auto& [name, value] : shader.uniforms) {
        for (int i = 0; i < value.count; ++i) uniforms[name].push_back(value.numbers[i]);
        if (value.count == 1) uniforms[name] = value.numbers.x;
    }
    for (const auto& [name, map, srgb] : shader.textures) {
        uniforms[name] = {{"srgb", srgb}};
        if (map) uniforms[name].update(keysJson(map, {{"image", map.texture}}));
        for (const char* unused : {"uv_set", "uv_matrix"}) uniforms[name].erase(unused);
    }
    return {{"file", shader.file.substr(shader.file.find_last_of("/\\") + 1)},
            {"source", shader.source},
            {"uniforms", uniforms},
            {"reach", shader.reach}};
}

// Each map's `image` is its index in `Scene::textures`.
Json materialJson(Material material, Json json = {}) {
    material.color = glm::clamp(material.color, 0.0f, 1.0f);
    json = keysJson(material, std::move(json));
    for (int slot = 0; slot < kMapSlotCount; ++slot) {
        if (const Map& map = material.maps[slot])
            json[kMapKeys[slot]] =
                keysJson(map, {{"image", map.texture}, {"channel", wordFor(map.channel, kChannelWords)}});
    }
    return json;
}

Json doorJson(const Door& door) {
    Json json{
        {"slide", listOf(door.slide)}, {"hinge", listOf(door.hinge)}, {"angle", door.angle}, {"seconds", door.seconds}};
    if (door.angle != 0) json["axis"] = listOf(door.axis);
    return json;
}

Json actorJson(const Actor& actor) {
    Json json{{"name", actor.name},
              {"prefab", actor.prefab},
              {"matrix", listOf(actor.worldFromPrefab)},
              {"drop_shadow", actor.dropShadow}};
    if (!actor.animation.empty()) json["animation"] = actor.animation;
    if (actor.layers != kSolidLayer) {
        json["layers"] = Json::array();
        for (int layer = 1; layer <= std::numeric_limits<CollisionLayers>::digits; ++layer) {
            if ((actor.layers & collisionLayer(layer)) != 0) json["layers"].push_back(layer);
        }
    }
    if (!actor.castsShadow) json["cast_shadows"] = false;
    if (actor.door) json["door"] = doorJson(*actor.door);
    return json;
}

}  // namespace

Json environmentJson(const Scene& scene, const std::string& skyFile) {
    Json json{{"camera", keysJson(scene.camera)},
              {"sky", skyJson(scene.sky, skyFile)},
              {"ambient", listOf(scene.ambient)},
              {"fog", {{"color", listOf(scene.fog.color)}, {"density", scene.fog.density}}},
              {"lights", listOfEach(scene.lights, lightJson)}};
    if (scene.exposure) json["exposure"] = *scene.exposure;
    if (scene.post != Post()) {
        json["post"] = keysJson(scene.post);
        // In decimals, the largest float is rounded up beyond what a reader takes.
        if (scene.post.mostExposure >= Post().mostExposure) json["post"].erase("most_exposure");
    }
    for (const NamedCamera& viewpoint : scene.viewpoints) json["viewpoints"].push_back(keysJson(viewpoint));
    return json;
}

Json numberedMaterialJson(const Scene& scene, int index) {
    const Material& material = scene.materials.at(index);
    Json json = materialJson(material, {{"number", index}, {"name", material.name}});
    if (material.shader) json["shader"] = shaderJson(material.shader);
    if (material.emissionSwitch >= 0) json["emission_switch"] = material.emissionSwitch;
    return json;
}

Json bakeKeysJson(const Instance& instance) {
    return keysJson(instance);
}

Json movingPartsJson(const Scene& scene) {
    const auto emitterJson = [&](const ParticleEmitter& emitter) {
        Json json = keysJson(emitter);
        if (emitter.material >= 0) json["material"] = numberedMaterialJson(scene, emitter.material);
        return json;
    };
    return {{"actors", listOfEach(scene.actors, actorJson)},
            {"spawn_points", listOfEach(scene.spawnPoints, [](const SpawnPoint& point) { return keysJson(point); })},
            {"emitters", listOfEach(scene.emitters, emitterJson)},
            {"probes", keysJson(scene.probeSettings)}};
}

Json waterJson(const Water& water) {
    Json json = keysJson(water);
    json["waves"] = listOfEach(water.waves, [](const Wave& wave) { return keysJson(wave); });
    return json;
}

Json terrainLayerJson(const Scene& scene, const TerrainLayer& layer) {
    return {{"material", materialJson(scene.materials[layer.material])},
            {"tile_size", layer.tileSize},
            {"height", keysJson(layer.height)},
            {"slope", keysJson(layer.slope)}};
}

}  // namespace sconce
