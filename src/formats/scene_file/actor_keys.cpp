#include "formats/scene_file/actor_keys.hpp"

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/files/names.hpp"
#include "scene/validation/emitter_limits.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {
namespace {

constexpr NumberRange kDistances{-1e9, 1e9};

Door readDoor(const JsonNode& node, const glm::vec3& origin) {
    Door door{.hinge = origin};
    const JsonNode slide = node["slide"], hinge = node["hinge"], axis = node["axis"];
    if (slide.isNumber()) {
        slide.read(door.slide.y, kDistances);
    } else {
        slide.read({&door.slide.x, 3}, kDistances);
    }
    if (!slide || hinge || axis) door.angle = 90;
    hinge.readPoint(door.hinge);
    axis.readDirection(door.axis);
    node["angle"].read(door.angle, kDistances);
    node["seconds"].read(door.seconds, kNotNegative);
    return door;
}

void readInterval(const JsonNode& node, Interval& interval) {
    std::array ends{interval.least, interval.most};
    node.readOneOrAll(ends);
    interval = {std::min(ends[0], ends[1]), std::max(ends[0], ends[1])};
}

glm::vec4 readParticleColor(const JsonNode& node) {
    glm::vec4 color(1);
    node.readOneOrAll({&color.r, node.isList() && node.items().size() == 4 ? 4U : 3U}, kNotNegative);
    return color;
}

// Each is one value, or a list of them over a particle's life.
void readLooksOverLife(const JsonNode& node, ParticleEmitter& emitter) {
    if (const JsonNode size = node["size"]) {
        emitter.sizes.clear();
        for (const JsonNode& key : size.isList() ? size.items() : std::vector{size}) {
            emitter.sizes.push_back(key.number(kNotNegative));
        }
    }
    if (const JsonNode color = node["color"]) {
        const bool several = color.isList() && !color.items().empty() && color.items().front().isList();
        emitter.colors.clear();
        for (const JsonNode& key : several ? color.items() : std::vector{color}) {
            emitter.colors.push_back(readParticleColor(key));
        }
    }
}

void readEmitter(const JsonNode& node, ParticleEmitter& emitter) {
    node["name"].read(emitter.name);
    if (const JsonNode seed = node["seed"]) emitter.seed = static_cast<std::uint32_t>(seed.wholeNumber(0, UINT32_MAX));
    node["rate"].read(emitter.rate, kNotNegative);
    if (const JsonNode burst = node["burst"]) emitter.burst = burst.integer(0);
    node["burst_interval"].read(emitter.burstInterval, kNotNegative);
    node["delay"].read(emitter.delay, kNotNegative);
    node["duration"].read(emitter.duration, kNotNegative);

    node["position"].readPoint(emitter.position);
    node["box"].readOneOrAll({&emitter.box.x, 3}, kNotNegative);
    node["direction"].readDirection(emitter.direction);
    node["spread"].read(emitter.spread, {0, 180});
    readInterval(node["speed"], emitter.speed);
    readInterval(node["life"], emitter.life);
    readInterval(node["scale"], emitter.scale);
    readInterval(node["rotation"], emitter.rotation);
    readInterval(node["spin"], emitter.spin);

    node["gravity"].readPoint(emitter.gravity);
    node["drag"].read(emitter.drag, kNotNegative);
    node["floor"].read(emitter.floor);
    node["bounce"].read(emitter.bounce, kZeroToOne);

    readLooksOverLife(node, emitter);
    node["blend"].readWord(emitter.blend, kParticleBlendWords);
    node["lit"].read(emitter.lit);
    node["softness"].read(emitter.softness, kNotNegative);
}

void readProbeSettings(const JsonNode& node, ProbeSettings& settings) {
    node["type"].readWord(settings.type, kProbeTypeWords);
    node["spacing"].read(settings.spacing, {1e-6, kDistances.most});
    node["height"].read(settings.height, kDistances);
    node["blur"].read(settings.blur, {0, kDistances.most});
}

Cubemap readCubemapPlace(const JsonNode& node) {
    Cubemap cubemap;
    const JsonNode position = node["position"], box = node["box"];
    if (!position && !box) position.fail("is missing; a cubemap needs a position or a box");
    const std::vector<JsonNode> corners = box.items();
    if (box && corners.size() != 2) box.fail("must be two opposite corners, as [[x, y, z], [x, y, z]]");
    for (const JsonNode& corner : corners) {
        corner.readPoint(cubemap.position);
        cubemap.box.add(cubemap.position);
    }
    if (box) cubemap.position = cubemap.box.center();
    position.readPoint(cubemap.position);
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

}  // namespace

void readActorKeys(const JsonNode& node, const glm::vec3& origin, Actor& actor) {
    // Blender's panel cannot nest properties, so a door's own keys may also stand beside it.
    const JsonNode door = node["door"];
    bool isDoor = door.isObject();
    if (!isDoor) door.read(isDoor);
    if (isDoor) actor.door = readDoor(door.isObject() ? door : node, origin);
    node["drop_shadow"].read(actor.dropShadow);
}

std::string readAnimation(const JsonNode& node, const std::vector<Clip>& clips) {
    if (!node) return {};
    if (node.isNumber() && !clips.empty()) return clips[node.integer(0, static_cast<int>(clips.size()) - 1)].name;
    if (node.isNumber()) node.fail("the model has no clips");
    const std::vector<std::string> names = namesOf(clips);
    return names[indexOfName(names, spelledAsIn(names, node.text()), node.where(), "clip")];
}

void readMovingParts(const JsonNode& root, Scene& scene, const std::function<int(const JsonNode&)>& materialOf) {
    for (const JsonNode& node : root["spawn_points"].items()) {
        SpawnPoint& point = scene.spawnPoints.emplace_back();
        node["name"].read(point.name);
        node["position"].readPoint(point.position);
        node["forward"].readDirection(point.forward);
    }
    double particles = 0;
    for (const JsonNode& node : root["emitters"].items()) {
        // Seeds differ by default, so that two torches do not flicker alike.
        ParticleEmitter emitter{.seed = static_cast<std::uint32_t>(scene.emitters.size())};
        readEmitter(node, emitter);
        if (const JsonNode material = node["material"]) emitter.material = materialOf(material);
        validate(emitter, node.where(), scene.materials.size(), particles);
        particles += peakCount(emitter);
        scene.emitters.push_back(std::move(emitter));
    }
    readProbeSettings(root["probes"], scene.probeSettings);
    readReflections(root["reflections"], scene.reflections);
}

}  // namespace sconce
