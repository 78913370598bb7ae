#include "formats/import/blend/blend.hpp"

#include <cstring>

#include "core/checks.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/common/limits.hpp"
#include "formats/gltf/gltf.hpp"
#include "formats/import/blend/conversion.hpp"
#include "formats/import/decoders/import_decoders.hpp"
#include "formats/interchange/source/sources.hpp"
#include "formats/model/textures.hpp"
#include "formats/scene_file/scene_keys.hpp"

namespace sconce {
namespace {

/// Reads what the script wrote. Its JSON has a scene file's keys, and names other files of the same folder.
class ConvertedLevel {
public:
    ConvertedLevel(std::filesystem::path folder, std::string where, const WarningSink& warn)
        : folder_(std::move(folder)), where_(std::move(where)), warn_(warn) {}

    Model read(const JsonNode& root) const {
        Model model = readObjects();
        readMaterials(root, model.scene);
        const auto nameOf = [&](const std::string& key) { return root["materials"][key]["name"].text(); };
        if (model.source) model.source = withMaterialsRenamed(*model.source, nameOf);
        model.scene.lights = readLights(root["lights"]);
        model.camera.reset();  // Only the active one is the level's.
        if (root["camera"]) readCamera(root["camera"], model.camera.emplace());
        root["exposure"].read(model.scene.exposure, kNotNegative);
        if (const JsonNode world = root["world"]; world["sky"])
            model.world = {readSky(world["sky"]), readLights(world["lights"])};
        return model;
    }

private:
    Model readObjects() const {
        const std::filesystem::path path = folder_ / "level.glb";
        const auto renamed = [&, name = utf8Of(path)](std::string message) {
            return message.starts_with(name) ? message.replace(0, name.size(), where_) : message;
        };
        try {
            return readGltf(
                path, [&](const std::string& message) { warn_(renamed(message)); }, kImportDecoders, sourceOfGltf);
        } catch (const Error& error) {
            throw Error(renamed(error.what()));
        }
    }

    void readMaterials(const JsonNode& root, Scene& scene) const {
        TextureLoader textures(scene, warn_, kWebpDecoder);
        for (const JsonNode& node : root["textures"].items()) {
            const std::string name = node["name"].text();
            textures.add({.name = name, .file = fileNamedBy(node)}, where_ + ": " + inQuotes(name));
        }
        for (Material& material : scene.materials) {  // Each is so far only a name, which is its key.
            const JsonNode node = root["materials"][material.name];
            material = readMaterial(node, [&](const JsonNode& image) { return image.indexInto(scene.textures); });
            material.name = node["name"].text();
        }
        textures.decodeAll(where_);
        for (Material& material : scene.materials) settleOpacity(material, scene.textures, /*channelGiven=*/true);
    }

    std::vector<Light> readLights(const JsonNode& list) const {
        std::vector<Light> lights;
        for (const JsonNode& node : list.items()) {
            Light& light = lights.emplace_back();
            forEachKey(light, [&](const char* key, auto& value, const auto&... how) { node[key].read(value, how...); });
            if (node["profile"]) light.profile = readPixels<float>(node["profile"]);
            for (const JsonNode& marks : node["marks"].items()) {
                try {
                    readSwitchAndSize(marks, light);
                } catch (const Error& error) {
                    const std::string cause = std::string(error.what()).substr(marks.where().size() + 1);
                    warn_(where_ + ": the lamp " + inQuotes(light.name) + ": " + cause + "; it is ignored");
                }
            }
        }
        return lights;
    }

    Sky readSky(const JsonNode& node) const {
        Sky sky{.type = node["image"] ? SkyType::Image : SkyType::Color};
        node["color"].read(sky.color, kRadiance);
        node["intensity"].read(sky.intensity, kNotNegative);
        node["rotation"].read(sky.rotation);
        if (node["image"]) sky.image = readPixels<glm::vec4>(node["image"]);
        return sky;
    }

    template <class Pixel>
    Image<Pixel> readPixels(const JsonNode& node) const {
        const Bytes file = fileNamedBy(node);
        const int width = node["width"].integer(1, kMaxImageSide), height = node["height"].integer(1, kMaxImageSide);
        require(file.size() == std::uint64_t{sizeof(Pixel)} * width * height, node.where(), "is cut off");
        Image<Pixel> image(width, height);
        std::memcpy(image.pixels.data(), file.data(), file.size());
        return image;
    }

    Bytes fileNamedBy(const JsonNode& node) const { return readFile(folder_ / node["file"].text(), node.where()); }

    std::filesystem::path folder_;
    std::string where_;
    const WarningSink& warn_;
};

}  // namespace

Model readBlend(const std::filesystem::path& path, const WarningSink& warn) {
    const std::string where = utf8Of(path);
    const ScratchFolder folder;
    convertWithBlender(path, folder.path());
    JsonDocument document(readTextFile(folder.path() / "level.json"), where);
    const JsonNode root = document.root();
    for (const JsonNode& file : root["files"].items()) findFile({}, file.text());  // For the `FileLog`.
    if (root["error"]) throw Error(where, root["error"].text());
    for (const JsonNode& warning : root["warnings"].items()) warn(where + ": " + warning.text());
    return ConvertedLevel(folder.path(), where, warn).read(root);
}

}  // namespace sconce
