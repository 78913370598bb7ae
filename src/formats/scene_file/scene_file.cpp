#include "formats/scene_file/scene_file.hpp"

#include <algorithm>
#include <utility>

#include <glm/gtc/matrix_transform.hpp>

#include "core/containers.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/heightmaps/heightmap.hpp"
#include "formats/ies/ies.hpp"
#include "formats/model/placer.hpp"
#include "formats/model/textures.hpp"
#include "formats/model/translucency.hpp"
#include "formats/scene_file/game_keys.hpp"
#include "formats/scene_file/scene_keys.hpp"
#include "scene/contents.hpp"
#include "scene/terrain/ground_materials.hpp"
#include "scene/validation/validation.hpp"
#include "sconce/image_file.hpp"
#include "sconce/landscape.hpp"
#include "sconce/load.hpp"

namespace sconce {
namespace {

constexpr int kSceneVersion = 1;

glm::mat4 readPlacement(const JsonNode& node) {
    glm::vec3 position(0), rotation(0), scale(1);
    node["position"].read(position);
    node["rotation"].read(rotation);
    node["scale"].read(scale, OneOrAll());
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) node["scale"].fail("must not be zero");
    glm::dmat4 placement = glm::translate(glm::dmat4(1), glm::dvec3(position));
    for (const int axis : {1, 0, 2}) {  // The last acts first: Z, then X, then Y.
        placement = glm::rotate(placement, glm::radians(double{rotation[axis]}), glm::dmat3(1)[axis]);
    }
    return glm::mat4(glm::scale(placement, glm::dvec3(scale)));
}

HeightmapOptions readHeightmapOptions(const JsonNode& node) {
    HeightmapOptions options;
    if (node["size"]) node["size"].read(options.size.emplace(std::array{0.0f, 0.0f}), OneOrAll{kLengths});
    if (node["height"]) options.height = node["height"].number({0, kHeights.most});
    if (node["raw_width"]) options.rawWidth = node["raw_width"].integer(2, kMaxTerrainSide);
    node["exaggeration"].read(options.exaggeration, {0, 1e3});
    node["terrain_rgb"].read(options.terrainRgb);
    node["smooth"].read(options.smooth.emplace(false));
    return options;
}

// One that has only its switch may come from a model.
bool describesSky(const JsonNode& node) {
    const std::vector<std::string> keys = node.keys();
    const auto isOfSwitch = [](const std::string& key) { return key == "mode" || key == "level"; };
    return node && (keys.empty() || !std::all_of(keys.begin(), keys.end(), isOfSwitch));
}

void warnOfIdleTransmission(const JsonNode& node, const WarningSink& warn) {
    const Material material = readMaterial(node, [](const JsonNode& /*image*/) { return 0; });
    if (material.transmission == 0) return;
    if (material.shading == Shading::Pbr && material.metallic == 1 && !material.map(MapSlot::Metallic))
        warn(node.where() + ": transmission does nothing where metallic is 1");
    if (material.color == glm::vec3(0)) warn(node.where() + ": transmission passes no light where the color is black");
}

void warnOfIdleLightKeys(const JsonNode& light, const WarningSink& warn) {
    LightType type = LightType::Point;
    light["type"].read(type, kLightTypeWords);
    const bool aimed = light["position"] && light["direction"] && !light["profile"];
    if (type != LightType::Area && (light["size"] || light["round"])) {
        warn(light.where() + R"(: size and round do nothing without "type": "area")");
    } else if (!light["type"] && (aimed || light["outer_cone"] || light["inner_cone"])) {
        warn(light.where() + R"(: it is no spot without "type": "spot")");
    }
    if (light["profile"] && type != LightType::Point && type != LightType::Spot)
        warn(light.where() + ": a profile does nothing but on a point or a spot");
}

// Warns where a file that has been read gives keys that do nothing without another.
void warnOfIdleKeys(const JsonNode& root, const WarningSink& warn) {
    for (const std::string& name : root["materials"].keys()) {
        const JsonNode material = root["materials"][name];
        if (!material["shading"] && (material["metallic"] || material["metallic_map"] || material["roughness"]))
            warn(material.where() + R"(: metallic and roughness do nothing without "shading": "pbr")");
        warnOfIdleTransmission(material, warn);
        if (material["translucent_color"] && !material["translucency"])
            warn(material.where() + ": translucent_color does nothing without a translucency");
    }
    for (const JsonNode& light : root["lights"].items()) warnOfIdleLightKeys(light, warn);
    for (const JsonNode& emitter : root["emitters"].items()) {
        if (!emitter["rate"] && !emitter["burst"])
            warn(emitter.where() + ": it emits nothing without a rate or a burst");
    }
}

class SceneFileReader {
public:
    SceneFileReader(std::filesystem::path folder, const std::string& where, const Formats& formats,
                    const WarningSink& warn)
        : folder_(std::move(folder)), formats_(formats), warn_(warn), pixels_(kPixelLimit, where) {}

    // A new section of the file needs one more line here.
    Model read(const JsonNode& root) && {
        checkVersion(root, kSceneVersion);
        root["$schema"];  // For editors.
        readEnvironment(root, scene_,
                        {.sky = [this](const JsonNode& image) { return loadSky(image); },
                         .profile = [this](const JsonNode& name) -> const Photometry& { return profileNamedBy(name); },
                         .grading = [this](const JsonNode& name) { return loadColorTable(pathNamedBy(name)); }});
        hasSky_ = describesSky(root["sky"]);
        readMaterials(root["materials"]);
        readPrefabs(root["prefabs"]);
        checkAmounts(root["objects"]);
        for (const JsonNode& object : root["objects"].items()) placeObject(object);
        if (litInBlenderLumens_) {
            for (const auto& model : models_) convertEmissionToLumens(model.second, scene_.materials);
        }
        readShaders(root["shaders"]);
        placer_.finish();
        readSharedSections(root, scene_, [this](const JsonNode& name) { return materialNamedBy(name); });
        if (const JsonNode terrain = root["terrain"]) addTerrain(terrain);
        const std::optional<Camera> camera = placeCamera(root["camera"]);
        return {std::move(scene_), camera};
    }

private:
    std::filesystem::path pathNamedBy(const JsonNode& node) const {
        const std::optional<std::filesystem::path> path = findFile(folder_, node.text());
        if (!path)
            node.fail("no such file: " + inQuotes(utf8Of(folder_ / pathFromUtf8(node.text()))) +
                      faultInFileName(node.text()));
        return *path;
    }

    HdrImage loadSky(const JsonNode& node) const {
        const std::filesystem::path path = pathNamedBy(node);
        const auto format = formats_.skies.find(extensionOf(path));
        HdrImage image = format != formats_.skies.end() ? format->second(path) : loadHdrImage(path);
        // One NaN in the sky would spread through a whole bake.
        for (glm::vec4& pixel : image.pixels) {
            for (int channel = 0; channel < 3; ++channel) {
                if (!(pixel[channel] >= 0 && std::isfinite(pixel[channel]))) pixel[channel] = 0;
            }
        }
        return image;
    }

    const Photometry& profileNamedBy(const JsonNode& node) {
        return memoized(profiles_, node.text(), [&] {
            const std::filesystem::path path = pathNamedBy(node);
            return readIes(textOf(readFile(path)), utf8Of(path));
        });
    }

    void readMaterials(const JsonNode& section) {
        TextureLoader textures(scene_, warn_, formats_.decoders.webp);
        const auto textureOf = [&](const JsonNode& image) {
            return textures.addFile(folder_, image.text(), image.where());
        };
        materialNames_ = section.keys();
        for (const std::string& name : materialNames_) {
            scene_.materials.emplace_back(readMaterial(section[name], textureOf)).name = name;
            if (const JsonNode shader = section[name]["shader"])
                scene_.materials.back().shader = readShader(shader, textures);
        }
        textures.decodeAll(section.where());
        countPixels(scene_.textures);

        for (Material& material : scene_.materials) {
            const JsonNode node = section[material.name], opacityMap = node["opacity_map"];
            if (node["alpha_cutoff"] && !node["alpha_mode"]) material.alphaMode = AlphaMode::Mask;
            settleOpacity(material, scene_.textures, opacityMap.isObject() && opacityMap["channel"],
                          node["alpha_mode"] || node["alpha_cutoff"]);
            if (node["roughness"]) frostRoughGlass(material, scene_.textures);  // The default leaves glass clear.
            material.doubleSided |= material.translucency > 0;
        }
    }

    Shader readShader(const JsonNode& node, TextureLoader& textures) const {
        const JsonNode file = node.isText() ? node : node["file"];
        if (!file) file.fail("is missing; it names the shader's GLSL file");
        Shader shader = loadShader(pathNamedBy(file));
        const auto textureOf = [&](const JsonNode& image) {
            return textures.addFile(folder_, image.text(), image.where());
        };
        if (!node.isText()) readShaderKeys(node, textureOf, shader);
        validate(shader, node.where());
        return shader;
    }

    // By the names of materials, those of the models too.
    void readShaders(const JsonNode& section) {
        if (!section) return;
        const std::vector<std::string> names = namesOf(scene_.materials);
        TextureLoader textures(scene_, warn_, formats_.decoders.webp);
        for (const std::string& key : section.keys()) {
            const std::string& name = names[indexOfName(names, spelledAsIn(names, key), section.where(), "material")];
            const Shader shader = readShader(section[key], textures);
            for (Material& material : scene_.materials) {
                if (material.name == name) material.shader = shader;
            }
        }
        textures.decodeAll(section.where());
    }

    int materialNamedBy(const JsonNode& node) const { return node.nameAmong(materialNames_, "material"); }
    int prefabNamedBy(const JsonNode& node) const { return node.nameAmong(prefabNames_, "prefab"); }

    const Model& modelNamedBy(const JsonNode& node) {
        return *memoized(modelsByName_, node.text(), [&] {
            const std::filesystem::path path = pathNamedBy(node);
            return &memoized(models_, std::filesystem::weakly_canonical(path), [&] {
                Model model = readModel(path, formats_, warn_);
                countPixels(model.scene.textures);
                moveAssets(model.scene, model.rig, scene_);
                return model;
            });
        });
    }

    // Each file's own are counted before they are decoded, but many files may add up.
    void countPixels(const std::vector<Texture>& textures) {
        for (const Texture& texture : textures) pixels_.add(static_cast<double>(texture.image.pixels.size()));
    }

    Overrides readOverrides(const JsonNode& node) const {
        Overrides overrides{.material = node["material"] ? materialNamedBy(node["material"]) : -1};
        node["flip"].read(overrides.flip);
        return overrides;
    }

    void readPrefabs(const JsonNode& section) {
        prefabNames_ = section.keys();
        const auto modelOf = [&](const JsonNode& node) -> const Model& {
            return modelNamedBy(node.isText() ? node : node["model"]);
        };
        LevelTally tally(scene_, section.where());
        for (const std::string& name : prefabNames_) tally.add(modelOf(section[name]).rig);
        for (const std::string& name : prefabNames_) {
            const JsonNode node = section[name];
            if (node.isText()) {
                placer_.addPrefab(name, modelOf(node), {}, glm::mat4(1));
            } else {
                placer_.addPrefab(name, modelOf(node), readOverrides(node), readPlacement(node));
                std::vector<Clip>& clips = scene_.prefabs.back().clips;
                const JsonNode events = node["events"];
                for (const std::string& clip : events.keys())
                    readEvents(events[clip], clips[indexOfName(namesOf(clips), clip, events.where(), "clip")]);
            }
        }
    }

    void checkAmounts(const JsonNode& objects) {
        LevelTally tally(scene_, objects.where());
        for (const JsonNode& node : objects.items()) {
            if (node["prefab"] && !node["model"]) tally.add(scene_.prefabs[prefabNamedBy(node["prefab"])]);
            if (node["model"] && !node["prefab"]) tally.add(modelNamedBy(node["model"]));
        }
    }

    void placePrefab(const JsonNode& node, const Placement& placement) {
        for (const char* key : {"model", "material", "flip"}) {
            if (node[key]) node[key].fail("cannot stand beside \"prefab\"; give it in the prefab itself");
        }
        if (node["kind"] && placement.object.kind != ObjectKind::Dynamic) {
            node["kind"].fail("a prefab is always dynamic; give a \"model\" instead");
        }
        Actor& actor = placer_.placePrefab(prefabNamedBy(node["prefab"]), placement);
        actor.animation = readAnimation(node["animation"], scene_.prefabs[actor.prefab].clips);
    }

    void placeObject(const JsonNode& node) {
        const glm::mat4 transform = readPlacement(node);
        Placement placement{.object = {.worldFromObject = transform}, .overrides = readOverrides(node)};
        node["name"].read(placement.object.name);
        readBakeKeys(node, placement.object);
        readActorKeys(node, transform[3], placement.actor);
        placement.lightSwitch = readSwitch(node, LightType::Emission, placement.object.name);
        placement.reflectionChosen = bool(node["planar_reflection"]);
        if (placement.lightSwitch) placement.where = node["mode"].where();
        const bool moves = node["prefab"] || placement.actor.door || placement.object.kind == ObjectKind::Dynamic;
        if (moves && !placement.object.castsShadow) node["cast_shadows"].fail(kMoversCastShadows);
        if (node["layers"] && !moves && !node["animation"])
            node["layers"].fail(R"(only what moves has layers; give it "kind": "dynamic")");
        if (node["prefab"]) return placePrefab(node, placement);
        if (!node["model"]) return warn_(node.where() + ": has no \"model\", and is left out");

        const Model& model = modelNamedBy(node["model"]);
        placement.actor.animation = readAnimation(node["animation"], model.rig.clips);
        const std::size_t actorsBefore = scene_.actors.size();
        placer_.place(model, placement);
        if (scene_.actors.size() > actorsBefore && !placement.object.castsShadow)
            warn_(node["cast_shadows"].where() + ": " + kMoversCastShadows);
        readUseOfWorld(node["use_world"], model, transform);
        litInBlenderLumens_ |= model.units == LightUnits::BlenderLumens;
        if (model.camera && !modelCamera_) modelCamera_ = movedCamera(*model.camera, transform);
    }

    void readUseOfWorld(const JsonNode& node, const Model& model, const glm::mat4& transform) {
        bool used = false;
        node.read(used);
        if (!used) return;
        if (std::exchange(hasSky_, true)) node.fail("the scene has a sky already");
        if (!model.world) warn_(node.where() + ": the model has no world");
        placer_.placeWorld(model, transform);
    }

    // Once the materials and the water are in the scene.
    void addTerrain(const JsonNode& node) {
        const HeightmapOptions options = readHeightmapOptions(node);
        scene_.terrain = readTerrain(pathNamedBy(node["heightmap"]), options, warn_);
        readTerrainLayers(
            node["layers"], [this](const JsonNode& name) { return layerNamedBy(name); }, *scene_.terrain);
        if (scene_.terrain->layers.empty()) addDefaultLayers(scene_);
    }

    // One of the file's materials, or else a built-in ground.
    TerrainLayer layerNamedBy(const JsonNode& node) {
        if (std::count(materialNames_.begin(), materialNames_.end(), node.text()) > 0) return {materialNamedBy(node)};
        std::vector<std::string> names{"sand", "grass", "rock", "snow"};
        const auto ground = std::find(names.begin(), names.end(), lowerCase(node.text()));
        if (ground != names.end()) return addGround(scene_, static_cast<Ground>(ground - names.begin()));
        names.insert(names.end(), materialNames_.begin(), materialNames_.end());
        node.fail(noSuchName("material", node.text(), names));
    }

    std::optional<Camera> placeCamera(const JsonNode& node) {
        Camera& camera = scene_.camera;
        const bool placed = bool(node["position"]);
        if (!placed || !node["look_at"]) {
            // What is not given is aimed at the level.
            const Bounds bounds = boundsOf(scene_);
            if (!placed && node["fov"]) {
                readCamera(node, camera);
                camera = framingCamera(bounds, camera.fov);
            } else if (!placed) {
                camera = chooseCamera(modelCamera_, bounds);
            } else if (!bounds.empty()) {
                camera.lookAt = bounds.center();
            }
        }
        readCamera(node, camera);
        return placed ? camera : modelCamera_;
    }

    std::filesystem::path folder_;
    const Formats& formats_;
    const WarningSink& warn_;
    Tally pixels_;
    Scene scene_;
    // Those that the file gives, which come first in the scene.
    std::vector<std::string> materialNames_, prefabNames_;
    std::map<std::filesystem::path, Model> models_;
    std::map<std::string, const Model*> modelsByName_;  ///< As the file spells them.
    std::map<std::string, Photometry> profiles_;        ///< The same.
    Placer placer_{scene_};
    std::optional<Camera> modelCamera_;  ///< The first that any model brings.
    bool litInBlenderLumens_ = false;
    bool hasSky_ = false;
};

}  // namespace

Model readSceneFile(JsonDocument& document, const std::filesystem::path& folder, const Formats& formats,
                    const WarningSink& warn) {
    Model model = SceneFileReader(folder, document.root().where(), formats, warn).read(document.root());
    document.warnOfUnknownKeys(warn);
    warnOfIdleKeys(document.root(), warn);
    return model;
}

}  // namespace sconce
