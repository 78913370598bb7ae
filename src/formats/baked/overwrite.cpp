#include "formats/baked/overwrite.hpp"

#include "formats/baked/baked_file_reader.hpp"
#include "formats/baked/baked_folder.hpp"

namespace sconce {

void checkIsNoInput(const std::filesystem::path& output, const std::set<std::filesystem::path>& inputs) {
    for (const std::filesystem::path& input : inputs) {
        if (std::error_code error; !std::filesystem::equivalent(input, output, error)) continue;
        const std::string alias = input == output ? "" : " (as " + utf8Of(input) + ")";
        throw Error(utf8Of(output),
                    "is an input of this command" + alias + ", so it is not written over; choose another output");
    }
}

std::set<std::filesystem::path> filesOfBake(const std::filesystem::path& folder) try {
    JsonDocument manifest(readTextFile(folder / kManifestName), kManifestName);
    if (!isManifest(manifest.root())) return {};
    std::set<std::filesystem::path> files{kManifestName};
    for (const JsonNode& file : manifest.root()["files"].items()) files.insert(pathFromUtf8(nameWithinBake(file)));
    return files;
} catch (const Error&) {
    return {};
}

std::set<std::filesystem::path> pathsOfBake(const std::filesystem::path& folder) {
    std::set<std::filesystem::path> paths;
    for (const std::filesystem::path& name : filesOfBake(folder)) paths.insert(folder / name);
    return paths;
}

}  // namespace sconce
