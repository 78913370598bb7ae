#include "bake/compress/unpack.hpp"
#include "bake/encode/light.hpp"
#include "bake/encode/portable.hpp"
#include "core/containers.hpp"
#include "core/parallel.hpp"
#include "export/gltf/parts.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/common/replace_file.hpp"
#include "formats/gltf/gltf_file.hpp"
#include "formats/import/decoders/import_decoders.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "formats/interchange/source/document.hpp"
#include "scene/contents.hpp"
#include "scene/light_shape.hpp"
#include "scene/sky.hpp"
#include "sconce/export.hpp"

namespace sconce {
namespace exporting {
namespace {

PortablePage portablePageOf(const Scene& scene, int index) {
    const Lightmap& page = bakedLightOf(scene).lightmaps[index];
    const bool hasLayers = !bakedLightOf(scene).layers.empty();
    std::vector<HdrImage> light, direction;
    for (int mip = 0; mip < countOf(page.light.mips); ++mip) light.push_back(unpackLightWithSun(scene, index, mip));
    for (int mip = 0; mip < countOf(page.direction.mips); ++mip)
        direction.push_back(unpackTexture(page.direction, mip));
    return {packLightCodes(light), packDirectionCodes(direction, light[0], hasLayers)};
}

// For a folder that lacks its portable model: from what the runtime draws, with its textures decoded.
NamedFile remadeModelOf(Scene scene) {
    runJobs(scene.textures.size(), [&](std::size_t i) {
        Texture& texture = scene.textures[i];
        if (!texture.image.empty() || texture.packed.empty()) return;
        const HdrImage values = unpackTexture(texture.packed, 0);
        texture.image = {values.width, values.height};
        std::transform(values.pixels.begin(), values.pixels.end(), texture.image.pixels.begin(),
                       [](const glm::vec4& value) { return glm::round(255.0f * glm::clamp(value, 0.0f, 1.0f)); });
    });
    std::vector<PortablePage> pages(bakedLightOf(scene).lightmaps.size());
    for (int page = 0; page < countOf(pages); ++page) pages[page] = portablePageOf(scene, page);
    return {portableModelOf(scene, pages, false).finish(kPortableName), kPortableName};
}

GlbBuilder openModel(const std::filesystem::path& folder, const Scene& scene, bool plain, const WarningSink& warn) {
    const std::filesystem::path path = folder / kPortableName;
    std::error_code absent;
    const bool isThere = std::filesystem::exists(path, absent);
    if (!isThere) {
        warn(utf8Of(folder) + ": has no " + kPortableName +
             ", so the export lacks its models' own hierarchy and images; bake it again to have them");
    }
    const GltfFile file(isThere ? NamedFile{readFile(path), utf8Of(path)} : remadeModelOf(scene), std::nullopt,
                        ignoreWarning, kImportDecoders);
    if (plain) return plainCopyOf(file, [](int /*mesh*/, int /*primitive*/) { return true; });
    return {Json::parse(file.text()), file.at(file->buffers, 0, "buffers").data};
}

// One for each of the scene's, as the layers count them.
Json addLights(GlbBuilder& glb, const world::State& world) {
    return listOfEach(world.scene.lights, [&](const Light& light) {
        Json json{{"name", light.name},
                  {"mode", wordFor(light.mode, kLightModeWords)},
                  {"color", listOf(light.color * light.intensity)},
                  {"level", light.mode == LightMode::Baked ? 1 : light.level}};
        if (light.mode == LightMode::Dynamic) json["lamp"] = addDynamicLight(glb, light);
        if (light.type != LightType::Directional) return json;
        json["sun"] = {{"direction", listOf(light.direction)}, {"angle", light.angle}};
        if (light.mode != LightMode::Dynamic) json["sun"]["shadow"] = addSunShadow(glb, world, light.direction);
        return json;
    });
}

void warnOfLosses(const Scene& scene, Json& light, const std::string& where, const WarningSink& warn) {
    if (light.contains(kFaultKey)) {
        warn(where + ": one of its models is not valid glTF, so the export has only what Sconce draws of them (" +
             light[kFaultKey].get<std::string>() + ")");
        light.erase(kFaultKey);
    }
    if (scene.water) warn(where + ": glTF has no water, so that is left out");
    if (!scene.emitters.empty()) warn(where + ": glTF has no particles, so those are left out");
    if (std::any_of(scene.lights.begin(), scene.lights.end(), [](const Light& lamp) {
            return lamp.mode == LightMode::Dynamic && (lamp.type == LightType::Area || hasProfile(lamp));
        })) {
        warn(where + ": glTF has no area lights or profiles, so dynamic ones become plain spots or points");
    }
}

GlbBuilder gltfOf(const std::filesystem::path& folder, const world::State& world, bool plain, const WarningSink& warn) {
    const Scene& scene = world.scene;
    GlbBuilder glb = openModel(folder, scene, plain, warn);
    Json light = glb.json().at("extensions").at(kLightExtension);
    if (light.at("movers").size() != scene.actors.size() || light.at("pages").size() != world.baked().lightmaps.size())
        throw Error(utf8Of(folder / kPortableName), "belongs to another bake; bake the level again");
    warnOfLosses(scene, light, utf8Of(folder), warn);
    if (plain) separateRepeats(glb);

    const float forPages = addHubsLightmaps(glb, world, plain);
    const float exposure = scene.exposure ? *scene.exposure : meteredExposure(world).value_or(forPages);
    light["exposure"] = exposure;
    light["ambient"] = listOf(scene.ambient);
    if (scene.fog.density > 0) light["fog"] = {{"color", listOf(scene.fog.color)}, {"density", scene.fog.density}};
    light["lights"] = addLights(glb, world);
    addLayersAndRooms(glb, world, light);
    addProbes(glb, world, light);
    glb.json()["extensions"][kLightExtension] = std::move(light);

    // For readers of MOZ_lightmap. The author's own keys come first.
    if (Json& extras = glb.json()["extras"]; extras.is_null() || extras.is_object()) {
        extras.emplace("exposure", exposure);
        extras.emplace("background",
                       listOf(skyRadiance(scene.sky, glm::normalize(glm::vec3(1, 0.2f, 0))) * gainOfSky(scene)));
    }
    return glb;
}

}  // namespace
}  // namespace exporting

void exportGltf(const std::filesystem::path& folder, const std::filesystem::path& file, const WarningSink& warn,
                const GltfOptions& options) try {
    const std::set<Target> targets = targetsOfBake(folder);
    checkIsNoInput(file, filesOfBake(folder));
    const Target best = targets.contains(Target::Float) ? Target::Float : *targets.begin();
    const World world(loadLevel(folder, {.support = supportFor(best), .warn = warn}));
    const Bytes bytes = exporting::gltfOf(folder, world::State::of(world), options.plain, warn).finish(utf8Of(file));
    replaceFile(file, [&](const std::filesystem::path& staged) { writeFile(staged, bytes); });
} catch (const Json::exception& error) {
    throw Error(utf8Of(folder / kPortableName), std::string("is damaged, so bake the level again: ") + error.what());
}

}  // namespace sconce
