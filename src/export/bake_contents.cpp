#include "export/bake_contents.hpp"

#include "formats/baked/baked_file_reader.hpp"
#include "formats/baked/baked_folder.hpp"

namespace sconce::exporting {

BakeContents contentsOf(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / kManifestName;
    if (std::error_code error; !std::filesystem::exists(path, error) && !error) {
        throw Error(folder.string(), std::filesystem::exists(folder, error)
                                         ? "is not a baked folder; `sconce bake` makes one"
                                         : "no such file or folder");
    }
    JsonDocument manifest(readTextFile(path), path.string());
    if (!isManifest(manifest.root())) manifest.root().fail("is not the manifest of a baked level");
    checkVersion(manifest.root(), kManifestVersion);

    BakeContents contents{.files = {kManifestName}};
    const JsonNode targets = manifest.root()["targets"];
    for (const JsonNode& target : targets.items()) {
        contents.targets.insert(static_cast<Target>(target["name"].word(kTargetWords)));
    }
    if (contents.targets.empty()) targets.fail("lists none");
    for (const JsonNode& file : manifest.root()["files"].items()) contents.files.insert(nameWithinBake(file));
    return contents;
}

TextureSupport supportFor(Target target) {
    const bool desktop = target == Target::Desktop;
    return {.s3tc = desktop, .s3tcSrgb = desktop, .rgtc = desktop, .astc = target == Target::Mobile};
}

}  // namespace sconce::exporting
