#include "export/bake_contents.hpp"
#include "export/export.hpp"
#include "io/import/file_list.hpp"
#include "io/import/staged_folder.hpp"
#include "io/level/baked_file_reader.hpp"

namespace sconce {
namespace exporting {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIndexName = "site.json";
constexpr const char* kIndexFormat = "sconce-site";

std::set<fs::path> filesOfEarlierSite(const fs::path& site) {
    if (!fs::exists(site / kIndexName)) return {};
    JsonDocument index(readTextFile(site / kIndexName), (site / kIndexName).string());
    const JsonNode root = index.root();
    if (!root.isObject() || !root["format"] || root["format"].text() != kIndexFormat) return {};
    std::set<fs::path> files{kIndexName};
    for (const std::string& name : root["sizes"].keys()) files.insert(name);
    return files;
}

// Loads each target that a browser may choose, so that a damaged level is found here and not by a visitor.
std::set<std::string> filesForBrowsers(const fs::path& folder, const BakeContents& contents, const WarningSink& warn) {
    const FileSource source = [&](const std::string& name) { return readFile(folder / name); };
    std::set<std::string> files;
    for (const Target target : contents.targets) {
        loadLevel(folder, {.support = supportFor(target), .warn = files.empty() ? warn : ignoreWarning});
        for (std::string& name : filesToLoad(source, supportFor(target))) files.insert(std::move(name));
    }
    return files;
}

std::string titleOf(const fs::path& folder) {
    return fs::canonical(folder).filename().string();
}

}  // namespace
}  // namespace exporting

void exportSite(const std::filesystem::path& folder, const std::filesystem::path& player,
                const std::filesystem::path& site, const WarningSink& warn) {
    using namespace exporting;
    const BakeContents contents = contentsOf(folder);
    if (contents.targets == std::set{Target::Mobile}) {
        warn(folder.string() +
             ": most desktop browsers lack ASTC, and cannot show this; bake with --target desktop too");
    }
    try {
        FileList files;
        Json sizes;  // For the loading bar.
        const auto addCopy = [&](const std::string& name, const fs::path& source) {
            sizes[files.addBytes(name, [source] { return readFile(source); })] = fs::file_size(source);
        };
        for (const std::string& name : filesForBrowsers(folder, contents, warn))
            addCopy("level/" + name, folder / name);
        for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(player), {})) {
            addCopy(file.filename().string(), file);
        }
        files.addJson(kIndexName, {{"format", kIndexFormat}, {"title", titleOf(folder)}, {"sizes", sizes}});

        StagedFolder staged(site);
        files.writeInto(staged.path(), [] {});
        staged.commit(filesOfEarlierSite(site));
    } catch (const fs::filesystem_error& error) {
        throw Error(site.string(), "cannot be written: " + error.code().message());
    }
}

}  // namespace sconce
