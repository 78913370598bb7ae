#include "export/site/level_files.hpp"

#include <fmt/format.h>

#include "assets/images/block_decode.hpp"
#include "core/checks.hpp"
#include "core/containers.hpp"
#include "core/parallel.hpp"
#include "core/pixel_format.hpp"
#include "export/site/precision.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/common/json_writer.hpp"
#include "formats/ktx2/ktx2.hpp"
#include "scene/contents.hpp"
#include "scene/validation/validation.hpp"

namespace sconce {
namespace {

// A GPU gives 0 for the colours that a format lacks.
ByteImage largestMipOf(PackedTexture texture) {
    texture.mips.resize(1);
    texture = decodeBlocks(texture);
    ByteImage image(texture.width, texture.height, {0, 0, 0, 255});
    const int channels = blockOf(texture.format).bytes;
    for (std::size_t i = 0; i < image.pixels.size(); ++i)
        std::copy_n(&texture.mips[0][i * channels], channels, &image.pixels[i].r);
    return image;
}

// All others are colour times light.
bool isReadAtLowDetail(const Material& material, MapSlot slot) {
    return slot == MapSlot::Color || slot == MapSlot::Opacity || slot == MapSlot::Emission ||
           (material.transmission > 0 && (slot == MapSlot::Transmission || slot == MapSlot::Metallic));
}

class LevelPacker {
public:
    // Loads each target that a browser may choose, so that a damaged level is found here and not by a visitor.
    LevelPacker(std::filesystem::path folder, const WarningSink& warn) : folder_(std::move(folder)) {
        std::set<Target> targets = targetsOfBake(folder_);
        if (targets.size() > 1) targets.erase(Target::Float);  // The others serve every GPU, and are far smaller.
        for (const Target target : targets) {
            Scene scene =
                loadLevel(folder_, {.support = supportFor(target), .warn = names_.empty() ? warn : ignoreWarning});
            validate(scene);
            if (names_.empty()) scene_ = std::move(scene);
            for (std::string& name :
                 filesToLoad([&](const std::string& file) { return read(file).bytes; }, supportFor(target)))
                names_.insert(std::move(name));
        }
        isPlain_ = targets.contains(Target::Float);
        manifest_ = Json::parse(readTextFile(folder_ / kManifestName), nullptr, true, true);
        Json& listed = manifest_["targets"];
        const auto isLeftOut = [&](const Json& target) {
            return !isPlain_ && lowerCase(target["name"].get<std::string>()) == "float";
        };
        listed.erase(std::remove_if(listed.begin(), listed.end(), isLeftOut), listed.end());
        names_.erase(kManifestName);
    }

    std::vector<LevelFile> pack() && {
        planModels();  // The longest job comes first.
        if (!isPlain_) planMaterialTextures();
        for (Json& target : manifest_["targets"]) planPages(target);
        Json lowManifest = manifest_;
        leaveOutReflections(lowManifest);
        for (const std::string& name : std::set(names_)) planBytes(name, {});
        runJobs(jobs_.size(), [&](std::size_t i) { files_[i].pieces = jobs_[i](); });
        addManifest(manifest_, "high");
        addManifest(lowManifest, "low");
        return std::move(files_);
    }

private:
    NamedFile read(const std::string& name) const {
        return {readFile(folder_ / pathFromUtf8(name)), utf8Of(folder_ / pathFromUtf8(name))};
    }

    void plan(LevelFile file, std::function<packed::Pieces()> job) {
        files_.push_back(std::move(file));
        jobs_.push_back(std::move(job));
    }

    void planBytes(const std::string& name, const Audience& audience) {
        if (names_.erase(name) > 0)
            plan({name, audience}, [this, name] { return packed::packBytes(read(name).bytes); });
    }

    void planModels() {
        const int bits = uvBitsOf(scene_);
        for (const std::string name : {kStaticModelName, kDynamicModelName, kPrefabsName}) {
            const packed::ModelPacking packing{{bits, name == kStaticModelName ? lightmapUvBitsOf(scene_) : bits, bits},
                                               isPlain_};
            if (names_.erase(name) > 0)
                plan({name}, [this, name, packing] { return packed::packModel(read(name), packing); });
        }
    }

    void planMaterialTextures() {
        std::set<int> readAtLowDetail = texturesOfTerrain(scene_);
        const std::set<int> ofTerrain = readAtLowDetail;
        for (const Material& material : scene_.materials) {
            for (int slot = 0; slot < kMapSlotCount; ++slot) {
                if (isReadAtLowDetail(material, static_cast<MapSlot>(slot)))
                    readAtLowDetail.insert(material.maps[slot].texture);
            }
            for (const Shader::Sampler& sampler : material.shader.textures) readAtLowDetail.insert(sampler.map.texture);
        }
        const std::vector<TextureUse> uses = textureUses(scene_.materials, scene_.textures.size());
        const MaterialPrecision precision(scene_);
        for (Json& target : manifest_["targets"]) {
            for (const Json& entry : std::exchange(target["textures"], Json::array()))
                names_.erase(entry["file"].get<std::string>());
            for (int index = 0; index < countOf(scene_.textures); ++index) {
                if (scene_.textures[index].packed.empty() || !uses[index].used()) continue;
                const std::string name = fmt::format("any/texture-{}.ktx2", index);
                target["textures"].push_back({{"texture", index}, {"file", name}});
                if (&target != &manifest_["targets"].front()) continue;
                const bool low = readAtLowDetail.contains(index);
                const Role role = ofTerrain.contains(index) ? Role::Whole : low ? Role::Color : Role::Finish;
                plan({name, {}, {}, role, low},
                     [&texture = scene_.textures[index].packed, use = uses[index],
                      fineness = precision.of(index, uses[index])] { return packTexture(texture, use, fineness); });
            }
        }
    }

    // What the bake left uncompressed is a palette or pixel art, whose every texel counts.
    static packed::Pieces packTexture(const PackedTexture& texture, TextureUse use,
                                      const packed::ImagePrecision& precision) {
        if (blockOf(texture.format).side == 1) return packed::packMips(texture);
        const ByteImage image = largestMipOf(texture);
        const auto isSolid = [](const BytePixel& texel) { return texel.a == 255; };
        const bool hasOthers = use.channels.r || use.channels.g || use.channels.b;
        if (hasOthers && std::all_of(image.pixels.begin(), image.pixels.end(), isSolid)) use.channels.a = false;
        use.srgb = texture.srgb;
        return packed::packImage(image, use, countOf(texture.mips), precision);
    }

    void planPages(Json& target) {
        const std::string word = lowerCase(target["name"].get<std::string>());
        const std::vector<Lightmap>& pages = bakedLightOf(scene_).lightmaps;
        require(target["lightmaps"].size() == pages.size(), utf8Of(folder_ / kManifestName),
                "its targets differ in their pages");
        for (std::size_t index = 0; index < pages.size(); ++index) {
            Json& page = target["lightmaps"][index];
            for (const std::string key : {"light", "chroma", "curves", "sun_edges", "sun_tint", "direction"}) {
                if (!page.contains(key)) continue;
                const PackedTexture& direction = pages[index].direction;
                const bool isShared = key == "direction" && blockOf(direction.format).side > 1;
                const std::string name = fmt::format("{}/{}-{}.ktx2", isShared ? "any" : word, key, index);
                const std::string source = std::exchange(page[key], name);
                names_.erase(source);
                if (!isShared) {
                    planLight({name, {word, key == "direction" ? "high" : ""}}, key, pages[index].encoding,
                              read(source));
                } else if (&target == &manifest_["targets"].front()) {
                    plan({name, {.detail = "high"}, {}, Role::Direction}, [&direction] {
                        return packed::packImage(largestMipOf(direction), {.channels = glm::bvec4(true)},
                                                 countOf(direction.mips), precisionOfDirections());
                    });
                }
            }
        }
    }

    // Light loses nothing, so that what is black stays black.
    void planLight(LevelFile file, const std::string& key, LightEncoding encoding, const NamedFile& source) {
        PackedTexture texture = decodeKtx2(source.bytes, source.where);
        const bool countsTexels = key == "light" && (scene_.terrain || !bakedLightOf(scene_).layers.empty());
        const bool staysInBlocks =
            (texture.width | texture.height) % (2 << texture.mips.size()) == 0;  // As WebGL needs.
        const Held held = heldBy(key, encoding);
        if (held != Held::Colors && !countsTexels && staysInBlocks) file.role = Role::Light;
        plan(std::move(file), [texture = std::move(texture), held] { return packed::packMips(texture, held); });
    }

    void leaveOutReflections(Json& manifest) {
        for (Json& target : manifest["targets"]) {
            if (!target.contains("lightmaps")) continue;
            for (Json& page : target["lightmaps"]) page.erase("direction");
        }
        if (!manifest.contains("/reflections/cubemaps"_json_pointer)) return;
        for (Json& cubemap : manifest["reflections"]["cubemaps"]) {
            for (const char* key : {"faces", "tiles", "codes"}) {
                if (cubemap.contains(key)) planBytes(cubemap[key], {.detail = "high"});
                cubemap.erase(key);
            }
        }
    }

    void addManifest(Json manifest, const std::string& detail) {
        Json& names = manifest["files"] = Json::array();
        for (const LevelFile& file : files_) {
            if (file.name != kManifestName && (file.audience.detail.empty() || file.audience.detail == detail))
                names.push_back(file.name);
        }
        files_.push_back({kManifestName, {.detail = detail}, packed::packBytes(bytesOf(toText(manifest, -1)))});
    }

    std::filesystem::path folder_;
    Scene scene_;  // With the first of the targets.
    bool isPlain_ = false;
    Json manifest_;
    std::set<std::string> names_;  // Of the files that are still to be planned.
    std::vector<LevelFile> files_;
    std::vector<std::function<packed::Pieces()>> jobs_;  // One for each file.
};

}  // namespace

std::vector<LevelFile> packFilesOf(const std::filesystem::path& folder, const WarningSink& warn) {
    return LevelPacker(folder, warn).pack();
}

}  // namespace sconce
