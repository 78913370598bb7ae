#include "io/level/scene_file.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include "core/math.hpp"
#include "io/level/defaults.hpp"
#include "io/level/files.hpp"
#include "io/level/scene_keys.hpp"
#include "io/level/terrain_keys.hpp"
#include "io/level/textures.hpp"
#include "scene/winding.hpp"
#include "scene/wording.hpp"
#include "sconce/image_file.hpp"

namespace sconce {
namespace {

constexpr int kSceneVersion = 1;

glm::mat4 readPlacement(const JsonNode& node) {
    glm::vec3 position(0), rotation(0), scale(1);
    node["position"].readPoint(position);
    node["rotation"].readPoint(rotation);
    node["scale"].readOneOrAll({&scale.x, 3});
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) node["scale"].fail("must not be zero");
    glm::dmat4 placement = glm::translate(glm::dmat4(1), glm::dvec3(position));
    for (const int axis : {1, 0, 2}) {  // The last acts first: Z, then X, then Y.
        placement = glm::rotate(placement, glm::radians(double{rotation[axis]}), glm::dmat3(1)[axis]);
    }
    return glm::mat4(glm::scale(placement, glm::dvec3(scale)));
}

class SceneFileReader {
public:
    SceneFileReader(std::filesystem::path folder, const Formats& formats, const WarningSink& warn)
        : folder_(std::move(folder)), formats_(formats), warn_(warn) {}

    // A new section of the file needs one more line here.
    Model read(const JsonNode& root) && {
        checkVersion(root, kSceneVersion);
        root["$schema"];  // For editors.
        readEnvironment(root, scene_, [this](const JsonNode& image) { return loadSky(image); });
        readMaterials(root["materials"]);
        for (const JsonNode& object : root["objects"].items()) placeObject(object);
        readWater(root["water"], scene_);
        readSceneTerrain(
            root["terrain"], [this](const JsonNode& file) { return pathNamedBy(file); }, materialsByName_, scene_,
            warn_);
        const std::optional<Camera> camera = placeCamera(root["camera"]);
        return {std::move(scene_), camera};
    }

private:
    /// A model whose meshes and materials are in the scene, to be placed any number of times.
    struct Prototype {
        std::vector<Instance> instances;
        std::vector<Light> lights;
        std::optional<Camera> camera;
    };

    std::filesystem::path pathNamedBy(const JsonNode& node) const {
        const std::optional<std::filesystem::path> path = findFile(folder_, node.text());
        if (!path) node.fail("no such file: " + inQuotes((folder_ / node.text()).string()));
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

    void readMaterials(const JsonNode& section) {
        TextureLoader textures(scene_, warn_);
        const auto textureOf = [&](const JsonNode& image) {
            return textures.addFile(folder_, image.text(), image.where());
        };
        for (const std::string& name : section.keys()) {
            materialsByName_[name] = static_cast<int>(scene_.materials.size());
            scene_.materials.push_back(readMaterial(section[name], textureOf));
            scene_.materials.back().name = name;
        }
        textures.decodeAll();

        for (Material& material : scene_.materials) {
            const JsonNode node = section[material.name], opacityMap = node["opacity_map"];
            if (!opacityMap.isObject() || !opacityMap["channel"]) {
                preferAlphaChannel(material.map(MapSlot::Opacity), scene_.textures);
            }
            if (!node["alpha_mode"]) {
                material.alphaMode = node["alpha_cutoff"] ? AlphaMode::Mask : inferAlphaMode(material, scene_.textures);
            }
            dropRepeatedAlpha(material);
        }
    }

    int materialNamedBy(const JsonNode& node) const {
        const auto found = materialsByName_.find(node.text());
        if (found != materialsByName_.end()) return found->second;
        std::vector<std::string> names;
        for (const auto& material : materialsByName_) names.push_back(inQuotes(material.first));
        node.fail("there is no material " + inQuotes(node.text()) +
                  (names.empty() ? "; the file defines none" : "; choose " + listOfChoices(names)));
    }

    const Prototype& prototypeOf(const JsonNode& node) {
        const std::filesystem::path path = pathNamedBy(node);
        const auto [entry, added] = prototypes_.try_emplace(std::filesystem::weakly_canonical(path));
        if (added) {
            Model model = readModel(path, formats_, warn_);
            entry->second = {.lights = std::move(model.scene.lights), .camera = model.camera};
            entry->second.instances = moveAssets(scene_, std::move(model.scene));
        }
        return entry->second;
    }

    int flippedMesh(int mesh) {
        const auto [entry, added] = flippedMeshes_.try_emplace(mesh, static_cast<int>(scene_.meshes.size()));
        if (added) scene_.meshes.push_back(rewound(scene_.meshes[mesh]));
        return entry->second;
    }

    void placeObject(const JsonNode& node) {
        const glm::mat4 placement = readPlacement(node);
        Instance keys{.material = node["material"] ? materialNamedBy(node["material"]) : -1};
        bool flip = false;
        node["name"].read(keys.name);
        node["flip"].read(flip);
        readBakeKeys(node, keys);
        if (!node["model"]) return warn_(node.where() + ": has no \"model\", and is left out");

        const Prototype& prototype = prototypeOf(node["model"]);
        for (const Instance& part : prototype.instances) {
            Instance& instance = scene_.instances.emplace_back(keys);
            if (instance.name.empty()) instance.name = part.name;
            if (instance.material < 0) instance.material = part.material;
            instance.mesh = flip ? flippedMesh(part.mesh) : part.mesh;
            instance.worldFromObject = placement * part.worldFromObject;
        }
        const auto movePoint = [&](const glm::vec3& point) { return glm::vec3(placement * glm::vec4(point, 1)); };
        const auto turn = [&](const glm::vec3& direction) {
            return normalizeOr(glm::mat3(placement) * direction, direction);
        };
        for (Light light : prototype.lights) {
            light.position = movePoint(light.position);
            light.direction = turn(light.direction);
            scene_.lights.push_back(std::move(light));
        }
        if (const std::optional<Camera>& own = prototype.camera; own && !modelCamera_) {
            modelCamera_ = {movePoint(own->position), movePoint(own->lookAt), turn(own->up), own->fov};
        }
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
    Scene scene_;
    std::map<std::string, int> materialsByName_;
    std::map<std::filesystem::path, Prototype> prototypes_;
    std::map<int, int> flippedMeshes_;
    std::optional<Camera> modelCamera_;  ///< The first that any model brings.
};

}  // namespace

Model readSceneFile(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn) {
    JsonDocument document(readTextFile(path), path.string());
    Model model = SceneFileReader(path.parent_path(), formats, warn).read(document.root());
    document.warnOfUnknownKeys(warn);
    return model;
}

}  // namespace sconce
