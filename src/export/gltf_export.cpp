#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "export/still_level.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/gltf/glb_writer.hpp"
#include "scene/light_shape.hpp"
#include "scene/sky.hpp"
#include "sconce/export.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

constexpr std::size_t kMostSamples = 20'000;

// The brightest channel of texels from all over the page, black ones left out.
void addSamplesOf(const HdrImage& page, std::vector<float>& samples) {
    const std::size_t stride = page.pixels.size() / kMostSamples | 1;
    for (std::size_t i = 0; i < page.pixels.size(); i += stride) {
        if (const float sample = maxComponent(page.pixels[i]); sample > 0) samples.push_back(sample);
    }
}

// Squared, since one clipped patch shows more than a little rounding everywhere.
double errorUnder(float white, const std::vector<float>& samples, float floor) {
    double error = 0;
    for (const float sample : samples) {
        error += square((white * linearFromSrgb(srgbFromLinear(sample / white)) - sample) / (sample + floor));
    }
    return error;
}

// The light that white stands for in glTF's eight bits: the brightest, unless dimming a few hot spots saves more in the
// shade than it loses there.
float whiteFor(const HdrImage& page) {
    std::vector<float> samples;
    addSamplesOf(page, samples);
    float brightest = 0;
    for (const glm::vec4& texel : page.pixels) brightest = std::max(brightest, maxComponent(texel));
    if (samples.empty()) return brightest > 0 ? brightest : 1;

    std::sort(samples.begin(), samples.end());
    const float floor = 0.1f * samples[samples.size() / 2];  // No exposure shows detail far below the median.
    constexpr int kMostStops = 16;
    float best = brightest;
    double leastError = errorUnder(best, samples, floor);
    for (int stops = 1; stops <= kMostStops; ++stops) {
        const float white = std::ldexp(brightest, -stops);
        if (const double error = errorUnder(white, samples, floor); error < leastError) {
            best = white;
            leastError = error;
        }
    }
    return best;
}

ByteImage srgbImageOf(const HdrImage& page, float white) {
    ByteImage image(page.width, page.height);
    std::transform(page.pixels.begin(), page.pixels.end(), image.pixels.begin(), [&](const glm::vec4& texel) {
        const glm::vec3 share = glm::vec3(texel) / std::max(white, maxComponent(texel));  // Keeps the hue.
        return BytePixel(srgbFromLinear(share.r), srgbFromLinear(share.g), srgbFromLinear(share.b), 255);
    });
    return image;
}

// An exposure that shows the pages' typical light as white.
float exposureFor(const std::vector<HdrImage>& pages) {
    std::vector<float> samples;
    for (const HdrImage& page : pages) addSamplesOf(page, samples);
    if (samples.empty()) return 1;
    std::sort(samples.begin(), samples.end());
    return 1 / samples[samples.size() * 2 / 3];
}

// The extension's content for each page.
std::vector<Json> addLightmaps(GlbBuilder& glb, const std::vector<HdrImage>& pages) {
    std::vector<Bytes> files(pages.size());
    std::vector<Json> lightmaps(pages.size());
    runJobs(pages.size(), [&](std::size_t i) {
        const float white = whiteFor(pages[i]);
        files[i] = encodePng(srgbImageOf(pages[i], white));
        lightmaps[i] = {{"texCoord", 1}, {"intensity", white}};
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
        instance.material = memoized(indices, {instance.material, instance.lightmap},
                                     [&] { return addTo(materials, scene.materials[instance.material]); });
    }
    scene.materials = std::move(materials);
}

void addInstances(GlbWriter& glb, const Scene& scene, const std::vector<Json>& lightmaps) {
    for (const Instance& instance : scene.instances) {
        glb.add("nodes", glb.nodeFor(instance));
        if (scene.materials[instance.material].shading == Shading::Unlit) continue;
        glb.addOnce("extensionsUsed", "MOZ_lightmap");
        glb.json()["materials"][glb.useMaterial(instance.material)]["extensions"]["MOZ_lightmap"] =
            lightmaps[instance.lightmap];
    }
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

// glTF has no area lights and no profiles. This is a spot with the same peak and about the same power, or else a
// point with the same power.
Light punctualLike(Light light) {
    constexpr float kShareOfPanel = 0.25f;  // Its mean intensity over all directions, as a share of the greatest.
    const bool area = light.type == LightType::Area;
    const float share = area ? kShareOfPanel : meanOfProfile(light.profile);
    if (area) light.intensity *= areaOf(light);
    if (light.type == LightType::Point && (share > 0.5f || light.profile.pixels.front() < share)) {
        light.intensity *= share;
        return light;
    }
    // Each is 1 less the cosine of a cone. A spot's share is a third of the inner one, plus a sixth of the outer.
    const float outer = std::min(4 * share, 1.0f), inner = std::min(3 * share - outer / 2, outer);
    if (light.type != LightType::Spot) light.innerCone = light.outerCone = 90;
    light.type = LightType::Spot;
    light.innerCone = std::min(light.innerCone, glm::degrees(std::acos(1 - inner)));
    light.outerCone = std::min(light.outerCone, glm::degrees(std::acos(1 - outer)));
    return light;
}

void addDynamicLight(GlbBuilder& glb, const Light& light) {
    const float peak = std::max(maxComponent(light.color), 1.0f);
    Json json{{"name", light.name},
              {"type", wordFor(light.type, kLightTypeWords)},
              {"color", listOf(light.color / peak)},
              {"intensity", light.intensity * light.level * peak}};
    if (light.range > 0 && light.type != LightType::Directional) json["range"] = light.range;
    if (light.type == LightType::Spot) {
        const float outer = glm::radians(std::min(light.outerCone, 89.99f));  // The inner one must be less than this.
        json["spot"] = {{"innerConeAngle", std::min(glm::radians(light.innerCone), 0.999f * outer)},
                        {"outerConeAngle", outer}};
    }
    constexpr const char* kExtension = "KHR_lights_punctual";
    Json node = nodeFacing(light.name, light.position, light.direction, {0, 1, 0});
    glb.addOnce("extensionsUsed", kExtension);
    Json& lights = glb.json()["extensions"][kExtension]["lights"];
    node["extensions"][kExtension]["light"] = lights.size();
    lights.push_back(std::move(json));
    glb.add("nodes", std::move(node));
}

}  // namespace

void exportGltf(const std::filesystem::path& folder, const std::filesystem::path& file, const WarningSink& warn) {
    const std::set<Target> targets = targetsOfBake(folder);
    checkIsNoInput(file, filesOfBake(folder));
    const Target best = targets.contains(Target::Float) ? Target::Float : *targets.begin();
    exporting::StillLevel still =
        exporting::stillOf(World(loadLevel(folder, {.support = supportFor(best), .warn = warn})));
    Scene& scene = still.scene;
    if (scene.water) warn(folder.string() + ": glTF has no water, so that is left out");
    if (!scene.emitters.empty()) warn(folder.string() + ": glTF has no particles, so those are left out");

    separateMaterialsByPage(scene);
    GlbWriter glb(scene, {.lightmapped = true, .withImages = true, .withExtras = false});
    addInstances(glb, scene, addLightmaps(glb, still.pages));
    addCamera(glb, scene.camera);
    bool anyShaped = false;
    for (const Light& light : scene.lights) {
        if (light.mode != LightMode::Dynamic) continue;
        const bool shaped = light.type == LightType::Area || hasProfile(light);
        addDynamicLight(glb, shaped ? punctualLike(light) : light);
        anyShaped = anyShaped || shaped;
    }
    if (anyShaped)
        warn(folder.string() + ": glTF has no area lights or profiles, so dynamic ones become plain spots or points");
    glb.json()["extras"] = {{"exposure", scene.exposure ? *scene.exposure : exposureFor(still.pages)},
                            {"background", listOf(skyRadiance(scene.sky, glm::normalize(glm::vec3(1, 0.2f, 0))))}};
    std::error_code toldBySave;
    std::filesystem::create_directories(file.parent_path(), toldBySave);
    glb.save(file);
}

}  // namespace sconce
