#pragma once

#include "assets/images/transcode.hpp"
#include "formats/common/files.hpp"
#include "formats/scene_file/scene_keys.hpp"
#include "sconce/baked_files.hpp"
#include "sconce/baked_level.hpp"

namespace sconce {

inline constexpr const char* kManifestName = "manifest.json";
inline constexpr const char* kManifestFormat = "sconce-baked-level";
inline constexpr int kManifestVersion = 2;
inline constexpr const char* kStaticModelName = "level.glb";
inline constexpr const char* kDynamicModelName = "dynamic.glb";
inline constexpr const char* kPrefabsName = "prefabs.glb";
inline constexpr const char* kPortableName = "for-export.glb";
inline constexpr const char* kReportName = "report.json";
inline constexpr auto kTargetWords = wordsOf("desktop", "mobile", "float");
inline constexpr auto kEncodingWords = wordsOf("linear", "log-rgb", "log-brightness", "tinted");

/// Takes a baked level's files from their source one by one, to be decoded together on all cores.
class BakedFileReader {
public:
    /// `folder` is only for messages, and may be empty. A `lasting` source may be kept, and asked again.
    BakedFileReader(FileSource source, std::filesystem::path folder, bool lasting = false)
        : source_(std::move(source)), folder_(std::move(folder)), lasting_(lasting) {}

    /// Throws `Error` for a file that is missing or was read before: a small manifest cannot then fill the memory.
    NamedFile read(const std::string& name);
    NamedFile read(const JsonNode& name);

    /// Reads the file now, and keeps it for `decodeAll`.
    void plan(const JsonNode& name, std::function<void(NamedFile)> decode);
    /// The same for a texture, which can then leave memory if the source is a lasting one.
    void planTexture(const JsonNode& name, PackedTexture& texture,
                     const std::function<PackedTexture(const NamedFile&)>& decode);
    void decodeAll();

    /// The level as a whole, for a message.
    std::string where() const { return folder_.empty() ? "the baked level" : utf8Of(folder_); }

private:
    FileSource source_;
    std::filesystem::path folder_;
    bool lasting_;
    std::set<std::string> taken_;
    std::vector<std::function<void()>> jobs_;
};

/// What the file under a key of a lightmap page holds.
Held heldBy(std::string_view key, LightEncoding encoding);

/// As it is if the GPU takes its format, and otherwise as ETC blocks or plain texels.
PackedTexture fittedToGpu(PackedTexture texture, const TextureSupport& support, Held held);

/// Reads the level with the best of its targets that `support` allows. It is not yet validated.
Scene readBakedFolder(BakedFileReader& files, const TextureSupport& support, const WarningSink& warn);

/// Plans the decoding of a manifest's probes, light plane, layers and cubemaps, whose `places` have been read already.
/// The lists of `baked` must not change until that is done. What is decoded is not yet validated.
void planBakedLight(const JsonNode& root, BakedFileReader& files, const std::vector<Cubemap>& places,
                    BakedLight& baked);

/// The targets that a folder's manifest lists. Throws `Error` unless it is a baked level.
std::set<Target> targetsOfBake(const std::filesystem::path& folder);

/// A GPU for which a load chooses this target.
TextureSupport supportFor(Target target);

/// The paths of the files that the bake in `folder` wrote. None unless it has a manifest that can be read.
std::set<std::filesystem::path> filesOfBake(const std::filesystem::path& folder);

}  // namespace sconce
