#include <map>

#include <glm/gtc/quaternion.hpp>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "export/bake_contents.hpp"
#include "export/export.hpp"
#include "export/light_image.hpp"
#include "export/still_level.hpp"
#include "formats/baked/overwrite.hpp"
#include "formats/gltf/glb_meshes.hpp"
#include "scene/sky.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace exporting {
namespace {

// The extension's content for each page.
std::vector<Json> addLightmaps(GlbBuilder& glb, const std::vector<HdrImage>& pages) {
    std::vector<Bytes> files(pages.size());
    std::vector<Json> lightmaps(pages.size());
    runJobs(pages.size(), [&](std::size_t i) {
        const LightImage image = lightImageOf(pages[i]);
        files[i] = encodePng(image.srgb);
        lightmaps[i] = {{"texCoord", 1}, {"intensity", image.intensity}};
    });
    // OpenGL's numbers. There are no mips: those that an engine made would blend one chart into the next.
    constexpr int kLinear = 9729, kClamp = 33071;
    const Json sampler{{"magFilter", kLinear}, {"minFilter", kLinear}, {"wrapS", kClamp}, {"wrapT", kClamp}};
    for (std::size_t i = 0; i < pages.size(); ++i) {
        const int image = glb.add("images", {{"name", "lightmap-" + std::to_string(i)},
                                             {"mimeType", "image/png"},
                                             {"bufferView", glb.addBufferView(files[i])}});
        lightmaps[i]["index"] = glb.add("textures", {{"source", image}, {"sampler", glb.addOnce("samplers", sampler)}});
    }
    return lightmaps;
}

// The extension is a material's, so one that is used on several pages is written once for each.
void separateMaterialsByPage(Scene& scene) {
    std::vector<Material> materials;
    std::map<std::pair<int, int>, int> indices;
    for (Instance& instance : scene.instances) {
        const auto [entry, added] = indices.try_emplace({instance.material, instance.lightmap}, materials.size());
        if (added) materials.push_back(scene.materials[instance.material]);
        instance.material = entry->second;
    }
    scene.materials = std::move(materials);
}

void addInstances(GlbBuilder& glb, const Scene& scene, const std::vector<Json>& lightmaps) {
    GlbMeshWriter meshes(glb, scene, {.lightmapped = true, .withImages = true});
    for (const Instance& instance : scene.instances) {
        Json node = meshes.nodeFor(instance.mesh, instance.material, instance.worldFromObject);
        node["name"] = instance.name;
        const int index = glb.json()["meshes"][node["mesh"].get<int>()]["primitives"][0]["material"];
        glb.add("nodes", std::move(node));
        const bool lit = scene.materials[instance.material].shading != Shading::Unlit;
        if (lit) glb.addOnce("extensionsUsed", "MOZ_lightmap");
        Json& material = glb.json()["materials"][index];
        material.erase("extras");
        if (lit) material["extensions"]["MOZ_lightmap"] = lightmaps[instance.lightmap];
    }
    for (std::size_t i = 0; i < static_cast<std::size_t>(glb.count("images")); ++i)
        glb.json()["images"][i].erase("extras");
}

// glTF's cameras and lights point along -Z.
Json nodeFacing(const std::string& name, const glm::vec3& position, const glm::vec3& forward, const glm::vec3& up) {
    const glm::vec3 back = -normalizeOr(forward, {0, 0, -1});
    const glm::vec3 right = normalizeOr(glm::cross(up, back), {1, 0, 0});
    const glm::quat turn = glm::normalize(glm::quat_cast(glm::mat3(right, glm::cross(back, right), back)));
    return {{"name", name}, {"translation", listOf(position)}, {"rotation", {turn.x, turn.y, turn.z, turn.w}}};
}

void addCamera(GlbBuilder& glb, const Camera& camera) {
    constexpr float kNear = 0.05f;
    Json node = nodeFacing("camera", camera.position, camera.lookAt - camera.position, camera.up);
    node["camera"] = glb.add(
        "cameras", {{"type", "perspective"}, {"perspective", {{"yfov", glm::radians(camera.fov)}, {"znear", kNear}}}});
    glb.add("nodes", std::move(node));
}

void addDynamicLight(GlbBuilder& glb, const Light& light) {
    constexpr std::array kTypes{"directional", "point", "spot"};
    const float peak = std::max(maxComponent(light.color), 1.0f);
    Json json{{"name", light.name},
              {"type", kTypes[static_cast<int>(light.type)]},
              {"color", listOf(light.color / peak)},
              {"intensity", light.intensity * light.level * peak}};
    if (light.range > 0 && light.type != LightType::Directional) json["range"] = light.range;
    if (light.type == LightType::Spot) {
        const float outer = glm::radians(std::min(light.outerCone, 89.99f));  // The inner one must be less than this.
        json["spot"] = {{"innerConeAngle", std::min(glm::radians(light.innerCone), 0.999f * outer)},
                        {"outerConeAngle", outer}};
    }
    constexpr const char* kExtension = "KHR_lights_punctual";
    glb.addOnce("extensionsUsed", kExtension);
    Json node = nodeFacing(light.name, light.position, light.direction, {0, 1, 0});
    Json& lights = glb.json()["extensions"][kExtension]["lights"];
    node["extensions"][kExtension]["light"] = lights.size();
    lights.push_back(std::move(json));
    glb.add("nodes", std::move(node));
}

}  // namespace
}  // namespace exporting

void exportGltf(const std::filesystem::path& folder, const std::filesystem::path& file, const WarningSink& warn) {
    using namespace exporting;
    const BakeContents contents = contentsOf(folder);
    checkIsNoInput(file, pathsOfBake(folder));
    const Target best = contents.targets.contains(Target::Float) ? Target::Float : *contents.targets.begin();
    StillLevel still = stillOf(World(loadLevel(folder, {.support = supportFor(best), .warn = warn})));
    Scene& scene = still.scene;
    if (scene.water) warn(folder.string() + ": glTF has no water, so that is left out");
    if (!scene.emitters.empty()) warn(folder.string() + ": glTF has no particles, so those are left out");

    GlbBuilder glb;
    separateMaterialsByPage(scene);
    addInstances(glb, scene, addLightmaps(glb, still.pages));
    addCamera(glb, scene.camera);
    for (const Light& light : scene.lights) {
        if (light.mode == LightMode::Dynamic) addDynamicLight(glb, light);
    }
    glb.json()["extras"] = {{"exposure", scene.exposure ? *scene.exposure : exposureFor(still.pages)},
                            {"background", listOf(skyRadiance(scene.sky, glm::normalize(glm::vec3(1, 0.2f, 0))))}};
    glb.save(file);
}

}  // namespace sconce
