#include "formats/scene_file/scene_keys.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/common/limits.hpp"
#include "formats/model/placer.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {
namespace {

void readValue(const JsonNode& node, auto& value, const auto&... how) {
    node.read(value, how...);
}

void readValue(const JsonNode& node, std::optional<glm::vec3>& color, const OneOrAll& how) {
    if (node) node.read(color.emplace(0.0f), how);
}

void readValue(const JsonNode& node, Interval& interval) {
    glm::vec2 ends(interval.least, interval.most);
    node.read(ends, OneOrAll());
    interval = {std::min(ends.x, ends.y), std::max(ends.x, ends.y)};
}

// A particle's size and its colour are each one value, or a list of them over its life.
void readValue(const JsonNode& node, std::vector<float>& sizes) {
    if (!node) return;
    sizes.clear();
    for (const JsonNode& size : node.isList() ? node.items() : std::vector{node})
        sizes.push_back(size.number(kNotNegative));
}

void readValue(const JsonNode& node, std::vector<glm::vec4>& colors) {
    if (!node) return;
    const bool several = node.isList() && !node.items().empty() && node.items().front().isList();
    colors.clear();
    for (const JsonNode& color : several ? node.items() : std::vector{node}) {
        const bool hasAlpha = color.isList() && color.items().size() == 4;
        color.read(std::span<float>(&colors.emplace_back(1).r, hasAlpha ? 4 : 3), kRadiance);
    }
}

// Reads all the keys in the item's table, or `only` some.
void readKeys(const JsonNode& node, auto& item, std::initializer_list<std::string_view> only = {}) {
    forEachKey(item, [&](const char* key, auto& value, const auto&... how) {
        if (only.size() == 0 || std::count(only.begin(), only.end(), key) > 0) readValue(node[key], value, how...);
    });
}

// With no other keys, the lamp shines just as it was measured.
void addProfile(const JsonNode& node, const Photometry& measured, Light& light) {
    light.profile = measured.profile;
    if (!node["intensity"]) light.intensity = measured.candela;
    if (node["outer_cone"]) return;
    light.outerCone = 90;
    if (!node["inner_cone"]) light.innerCone = 90;
}

Light readLight(const JsonNode& node, const EnvironmentFiles& files) {
    const JsonNode profile = node["profile"];
    Light light{.type = node["direction"] && !node["position"] && !profile ? LightType::Directional : LightType::Point};
    readKeys(node, light);
    if (profile && (light.type == LightType::Point || light.type == LightType::Spot))
        addProfile(node, files.profile(profile), light);
    if (node["tangent"] && glm::dot(frameOf(light)[0], light.tangent) < 1e-3f)
        node["tangent"].fail("must point across the light's direction, not along it");
    if (light.level != 1 && light.mode == LightMode::Baked) {
        node["level"].fail("dims only a light whose mode is switchable or dynamic");
    }
    if (light.innerCone > light.outerCone) {
        node["inner_cone"].fail(fmt::format("must not be wider than outer_cone, which is {}", light.outerCone));
    }
    return light;
}

void readSky(const JsonNode& node, Scene& scene, const std::function<HdrImage(const JsonNode&)>& loadSky) {
    Sky& sky = scene.sky;
    const JsonNode color = node["color"], image = node["image"], sun = node["sun"];
    const bool hasGradient = node["zenith"] || node["horizon"] || node["ground"];
    if (int{bool(color)} + int{bool(image)} + int{hasGradient} > 1) {
        node.fail("give only one of color, image, or a gradient's zenith, horizon and ground");
    }
    if (hasGradient || (sun && !color)) sky.type = SkyType::Gradient;
    color.read(sky.color, kRadiance);
    node["zenith"].read(sky.zenith, kRadiance);
    node["horizon"].read(sky.horizon, kRadiance);
    node["ground"].read(sky.ground, kRadiance);
    node["intensity"].read(sky.intensity, kNotNegative);
    node["rotation"].read(sky.rotation);
    if (image) {
        sky.type = SkyType::Image;
        sky.image = loadSky(image);
    }
    if (sun)
        readKeys(sun, scene.lights.emplace_back(defaultSun()),
                 {"name", "mode", "color", "intensity", "level", "direction", "angle", "radius", "cast_shadows"});
    if (std::optional<Light> light = readSwitch(node, LightType::Sky, "sky")) scene.lights.push_back(std::move(*light));
}

// These keys may stand in a material, for all of its maps, or in one map.
void readSampling(const JsonNode& node, Map& map) {
    glm::vec2 scale(map.transform[0][0], map.transform[1][1]);
    node["uv_scale"].read(scale, OneOrAll());
    map.transform[0][0] = scale.x;
    map.transform[1][1] = scale.y;
    node["uv_offset"].read(map.transform[2]);
    node["wrap"].read(map.wrapU, kWrapWords);
    node["wrap"].read(map.wrapV, kWrapWords);
    readKeys(node, map);
}

void readMaps(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf, Material& material) {
    Map shared;
    readSampling(node, shared);
    for (int slot = 0; slot < kMapSlotCount; ++slot) {
        const JsonNode entry = node[kMapKeys[slot]];
        if (!entry) continue;
        Map& map = material.maps[slot] = shared;
        map.texture = textureOf(entry.isObject() ? entry["image"] : entry);
        if (!entry.isObject()) continue;
        readSampling(entry, map);
        entry["channel"].read(map.channel, kChannelWords);
    }
}

Door readDoor(const JsonNode& node, const glm::vec3& origin) {
    Door door{.hinge = origin};
    const JsonNode slide = node["slide"], hinge = node["hinge"], axis = node["axis"];
    if (slide.isNumber()) {
        slide.read(door.slide.y, kDistances);
    } else {
        slide.read(door.slide, kDistances);
    }
    if (!slide || hinge || axis) door.angle = 90;
    hinge.read(door.hinge);
    axis.read(door.axis, kAsDirection);
    node["angle"].read(door.angle, kDistances);
    node["seconds"].read(door.seconds, kNotNegative);
    return door;
}

Cubemap readCubemapPlace(const JsonNode& node) {
    Cubemap cubemap;
    const JsonNode position = node["position"], box = node["box"];
    if (!position && !box) position.fail("is missing; a cubemap needs a position or a box");
    const std::vector<JsonNode> corners = box.items();
    if (box && corners.size() != 2) box.fail("must be two opposite corners, as [[x, y, z], [x, y, z]]");
    for (const JsonNode& corner : corners) {
        corner.read(cubemap.position);
        cubemap.box.add(cubemap.position);
    }
    if (box) cubemap.position = cubemap.box.center();
    position.read(cubemap.position);
    node["turn"].read(cubemap.turn, {-360, 360});
    return cubemap;
}

void readReflections(const JsonNode& node, Reflections& reflections) {
    node["automatic"].read(reflections.automatic);
    node["planar_resolution"].read(reflections.planarResolution, {0.001, 1});
    for (const JsonNode& entry : node["cubemaps"].items()) reflections.cubemaps.push_back(readCubemapPlace(entry));
    if (const JsonNode size = node["size"]) {
        reflections.size = size.integer(kSmallestCubemap, kLargestCubemap);
        if (!isCubemapSize(*reflections.size))
            size.fail(fmt::format("must be a power of two, not {}", *reflections.size));
    }
}

std::vector<JsonNode> itemsUpTo(const JsonNode& list, std::size_t most) {
    std::vector<JsonNode> items = list.items();
    if (items.size() > most) list.fail(fmt::format("has {} entries, and the limit is {}", items.size(), most));
    return items;
}

// They replace the models' own.
void readViewpoints(const JsonNode& list, std::vector<NamedCamera>& viewpoints) {
    if (!list) return;
    viewpoints.clear();
    std::set<std::string> names;
    for (const JsonNode& node : itemsUpTo(list, kMaxViewpoints)) {
        auto& [name, camera] = viewpoints.emplace_back();
        readKeys(node, viewpoints.back());
        if (name.empty() || !node["position"] || !node["look_at"]) node.fail("needs a name, a position and a look_at");
        if (camera.position == camera.lookAt) node.fail("position and look_at are the same point");
        if (!names.insert(name).second) node["name"].fail("another viewpoint is named " + inQuotes(name));
    }
}

void readBand(const JsonNode& node, Band& band) {
    readKeys(node, band);
    if (band.from > band.to) node.fail("\"from\" must not be above \"to\"");
}

}  // namespace

void checkVersion(const JsonNode& root, int newest) {
    const JsonNode node = root["version"];
    if (!node) node.fail(fmt::format("is missing; add \"version\": {}", newest));
    if (const int version = node.integer(1); version > newest) {
        node.fail(fmt::format("{} is newer than this Sconce, which reads up to {}", version, newest));
    }
}

void readCamera(const JsonNode& node, Camera& camera) {
    readKeys(node, camera);
    if (node && camera.position == camera.lookAt) node.fail("position and look_at are the same point");
}

void readEnvironment(const JsonNode& root, Scene& scene, const EnvironmentFiles& files) {
    Tally samples(kProfileSampleLimit, root["lights"].where());
    for (const JsonNode& light : root["lights"].items())
        samples.add(static_cast<double>(scene.lights.emplace_back(readLight(light, files)).profile.pixels.size()));
    readSky(root["sky"], scene, files.sky);
    root["ambient"].read(scene.ambient, kRadiance);
    root["fog"]["color"].read(scene.fog.color, kRadiance);
    root["fog"]["density"].read(scene.fog.density, kNotNegative);
    root["exposure"].read(scene.exposure, kNotNegative);
    readKeys(root["post"], scene.post);
    if (const JsonNode grading = root["post"]["grading"])
        scene.post.grading = std::make_shared<const ByteImage>(files.grading(grading));
}

void readSwitchAndSize(const JsonNode& node, Light& light) {
    readKeys(node, light, {"mode", "level", "angle", "radius"});
}

std::optional<Light> readSwitch(const JsonNode& node, LightType type, const std::string& name) {
    Light light{.name = name, .type = type};
    node["mode"].read(light.mode, kSwitchModeWords);
    node["level"].read(light.level, kZeroToOne);
    if (light.mode == LightMode::Baked) {
        if (light.level != 1) node["level"].fail(R"(dims only what has "mode": "switchable")");
        return std::nullopt;
    }
    if (name.empty()) node["mode"].fail(R"(a switchable object needs a "name" to be switched by)");
    return light;
}

void readBakeKeys(const JsonNode& node, Instance& instance) {
    readKeys(node, instance);
}

void readMap(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf, Map& map) {
    map.texture = textureOf(node.isObject() ? node["image"] : node);
    if (!node.isObject()) return;
    node["wrap"].read(map.wrapU, kWrapWords);
    node["wrap"].read(map.wrapV, kWrapWords);
    readKeys(node, map, {"wrap_u", "wrap_v", "filter"});
}

Material readMaterial(const JsonNode& node, const std::function<int(const JsonNode&)>& textureOf) {
    Material material;
    readMaps(node, textureOf, material);
    // A map multiplies its value, and nobody gives a map so that it may be multiplied by zero.
    if (material.map(MapSlot::Emission)) material.emission = glm::vec3(1);
    if (material.map(MapSlot::Specular)) material.specular = glm::vec3(1);
    if (material.map(MapSlot::Metallic)) material.metallic = 1;
    if (material.map(MapSlot::Transmission)) material.transmission = 1;
    readKeys(node, material);
    return material;
}

void readActorKeys(const JsonNode& node, const glm::vec3& origin, Actor& actor) {
    // Blender's panel cannot nest properties, so a door's own keys may also stand beside it.
    const JsonNode door = node["door"];
    bool isDoor = door.isObject();
    if (!isDoor) door.read(isDoor);
    if (isDoor) actor.door = readDoor(door.isObject() ? door : node, origin);
    node["drop_shadow"].read(actor.dropShadow);
    if (const JsonNode layers = node["layers"]) {
        actor.layers = 0;
        for (const JsonNode& layer : layers.isNumber() ? std::vector{layers} : layers.items())
            actor.layers |= collisionLayer(layer.integer(1, std::numeric_limits<CollisionLayers>::digits));
    }
}

std::string readAnimation(const JsonNode& node, const std::vector<Clip>& clips) {
    if (!node) return {};
    if (node.isNumber() && !clips.empty()) return clips[node.indexInto(clips)].name;
    if (node.isNumber()) node.fail("the model has no clips");
    return clips[node.nameAmong(namesOf(clips), "clip")].name;
}

void readSharedSections(const JsonNode& root, Scene& scene, const std::function<int(const JsonNode&)>& materialOf) {
    readViewpoints(root["viewpoints"], scene.viewpoints);
    for (const JsonNode& node : root["spawn_points"].items()) readKeys(node, scene.spawnPoints.emplace_back());
    double particles = 0;
    for (const JsonNode& node : root["emitters"].items()) {
        // Seeds differ by default, so that two torches do not flicker alike.
        ParticleEmitter emitter{.seed = static_cast<std::uint32_t>(scene.emitters.size())};
        readKeys(node, emitter);
        if (const JsonNode material = node["material"]) emitter.material = materialOf(material);
        validate(emitter, node.where(), scene.materials.size(), particles);
        particles += peakCount(emitter);
        scene.emitters.push_back(std::move(emitter));
    }
    readKeys(root["probes"], scene.probeSettings);
    readReflections(root["reflections"], scene.reflections);
    if (const JsonNode water = root["water"]) {
        readKeys(water, scene.water.emplace());
        for (const JsonNode& wave : itemsUpTo(water["waves"], kMaxWaves))
            readKeys(wave, scene.water->waves.emplace_back());
    }
}

void readTerrainLayers(const JsonNode& list, const std::function<TerrainLayer(const JsonNode&)>& layerOf,
                       Terrain& terrain) {
    for (const JsonNode& node : itemsUpTo(list, kMaxTerrainLayers)) {
        TerrainLayer& layer = terrain.layers.emplace_back(layerOf(node["material"]));
        node["tile_size"].read(layer.tileSize, kLengths);
        readBand(node["height"], layer.height);
        readBand(node["slope"], layer.slope);
    }
}

}  // namespace sconce
