// A site is index.html, site.json, and files that are named by their content. The page asks the server for site.json
// at each visit, and takes every other name from that, so no cache can mix two exports.

#include <fmt/format.h>

#include "export/bake_contents.hpp"
#include "export/earlier_site.hpp"
#include "export/export.hpp"
#include "export/site_page.hpp"
#include "formats/baked/file_list.hpp"
#include "formats/files/staged_folder.hpp"

namespace sconce {
namespace exporting {
namespace {

namespace fs = std::filesystem;

// Loads each target that a browser may choose, so that a damaged level is found here and not by a visitor.
std::set<std::string> filesForBrowsers(const fs::path& folder, const WarningSink& warn) {
    const FileSource source = [&](const std::string& name) { return readFile(folder / name); };
    std::set<std::string> files;
    for (const Target target : contentsOf(folder).targets) {
        loadLevel(folder, {.support = supportFor(target), .warn = files.empty() ? warn : ignoreWarning});
        for (std::string& name : filesToLoad(source, supportFor(target))) files.insert(std::move(name));
    }
    return files;
}

class SiteWriter {
public:
    SiteWriter(const fs::path& site, WarningSink warn)
        : site_(site), warn_(std::move(warn)), staged_(site), earlier_(site), index_(earlier_.index()) {
        index_["format"] = kSiteFormat;
    }

    // The title is the baked folder's name, until the owner gives another.
    void addTitle(const std::string& folder) {
        const Json title = index_.value("title", Json(folder));
        if (title == index_.value("folder", Json(folder))) {
            index_["title"] = folder;
        } else if (!index_.contains("folder")) {
            warn_(fmt::format("{}: keeps its title, {}", (site_ / kSiteIndexName).string(), toText(title, -1)));
        }
        index_["folder"] = folder;
    }

    void addLevel(const fs::path& folder, const std::set<std::string>& names) {
        Json paths = Json::object();
        for (const std::string& name : names) {
            const std::string checksum = checksumOf(readFile(folder / name));
            fs::path path = fs::path("level") / name;
            path.replace_extension(checksum + path.extension().string());
            addCopy(path.string(), folder / name, checksum);
            paths[name] = path.string();
        }
        index_["level"] = paths;
    }

    // The scripts name one another, so it is their folder that is named for them all.
    void addPlayer(const fs::path& player) {
        std::map<std::string, std::string> checksums;
        for (const fs::path& file : fs::directory_iterator(player)) {
            const std::string name = file.filename().string();
            if (name != "index.html" && name != "start.js") checksums[name] = checksumOf(readFile(file));
        }
        const std::string folder = "player." + checksumOf(bytesOf(toText(checksums, -1))) + "/";
        for (const auto& [name, checksum] : checksums) addCopy(folder + name, player / name, checksum);
        index_["player"] = folder;
    }

    void addPages(const SitePage& page) {
        // Sconce 0.1.0 had a style.css. Once edited, it is the owner's, and the page goes on linking to it.
        const bool ownStyle = has("style.css") && !earlier_.isUnedited("style.css");
        if (ownStyle) staying_.insert("style.css");
        const bool fresh =
            !has("index.html") || (earlier_.isUnedited("index.html") && !(ownStyle && earlier_.wrote("style.css")));
        if (fresh) addPage("index.html", page.html());

        for (const std::string& name : earlier_.files()) {
            if (name.find('/') != std::string::npos || !name.ends_with(".html") || checksums_.contains(name)) continue;
            const bool startsPlayer = keepPage(name, page, ownStyle);
            if (startsPlayer || name != "index.html") continue;
            addPage("player.html", page.html());
            warn_((site_ / name).string() + ": is kept as it is, but does not start the player; player.html does");
        }
        index_["start"] = checksumOf(bytesOf(page.script()));
    }

    void commit() {
        std::set<fs::path> replaced;
        std::vector<std::string> kept;
        for (const std::string& name : earlier_.files()) {
            if (staying_.contains(name) || !(earlier_.wrote(name) || checksums_.contains(name))) continue;
            replaced.insert(name);
            if (!earlier_.isUnedited(name) && !hasCopyOf(name)) kept.push_back(setAside(name));
        }
        replaced.insert(rewritten_.begin(), rewritten_.end());
        if (!earlier_.index().empty()) replaced.insert(kSiteIndexName);

        index_["sizes"] = sizes_;
        index_["checksums"] = checksums_;
        files_.addJson(kSiteIndexName, index_);
        files_.writeInto(staged_.path(), [] {});
        staged_.commit(replaced);
        if (kept.empty()) return;
        warn_(fmt::format("{}: these files are no longer used, and were moved in case you had edited them: {}",
                          site_.string(), fmt::join(kept, ", ")));
    }

private:
    bool has(const std::string& name) const { return earlier_.files().contains(name); }

    bool hasCopyOf(const std::string& name) const {
        const std::string checksum = checksumOfFile(site_ / name);
        return std::ranges::any_of(checksums_, [&](const auto& file) { return file.second == checksum; });
    }

    void addCopy(const std::string& name, const fs::path& source, const std::string& checksum) {
        if (checksums_.emplace(name, checksum).second) files_.addBytes(name, [source] { return readFile(source); });
        sizes_[name] = fs::file_size(source);
    }

    void addText(const std::string& name, const std::string& text) {
        files_.add(name, [text](const fs::path& path) { writeFile(path, bytesOf(text)); });
    }

    void addPage(const std::string& name, const std::string& html) {
        addText(name, html);
        checksums_[name] = checksumOf(bytesOf(html));
        sizes_[name] = html.size();
    }

    // Brings up to date only what an export put in the owner's page. Returns whether the page starts the player.
    bool keepPage(const std::string& name, const SitePage& page, bool ownStyle) {
        if (name == "player.html" && earlier_.wrote(name)) return true;
        staying_.insert(name);
        if (checksumOfFile(site_ / name).empty()) return false;
        const std::string before(textOf(readFile(site_ / name)));
        std::string html = before;
        const std::string script = SitePage::startScriptOf(html);
        if (index_.value("start", Json()) == checksumOf(bytesOf(script))) replacePart(html, script, page.script());
        if (!has("main.js") || earlier_.wrote("main.js")) page.upgrade(html, ownStyle);
        if (html != before) {
            addText(name, html);
            rewritten_.insert(name);
        }
        return !SitePage::startScriptOf(html).empty();
    }

    std::string setAside(const std::string& name) {
        std::string place = "kept/" + name;
        for (int number = 2; has(place); ++number) place = fmt::format("kept/{}/{}", number, name);
        return files_.add(place, [source = site_ / name](const fs::path& path) {
            fs::copy(source, path, fs::copy_options::copy_symlinks);
        });
    }

    fs::path site_;
    WarningSink warn_;
    StagedFolder staged_;  // It holds the lock under which the earlier site is read.
    EarlierSite earlier_;
    Json index_;
    FileList files_;
    std::map<std::string, std::string> checksums_;
    std::map<std::string, std::uintmax_t> sizes_;
    std::set<std::string> staying_;  // The owner's, although an export may have written them first.
    std::set<std::string> rewritten_;
};

}  // namespace
}  // namespace exporting

void exportSite(const std::filesystem::path& folder, const std::filesystem::path& player,
                const std::filesystem::path& site, const WarningSink& warn) try {
    using namespace exporting;
    const std::set<std::string> level = filesForBrowsers(folder, warn);
    if (std::error_code absent; fs::equivalent(folder, site / "level", absent)) {
        throw Error(folder.string(), "is where the site keeps its own copy of the level; export to another folder");
    }
    SiteWriter writer(site, warn);
    writer.addTitle(fs::canonical(folder).filename().string());
    writer.addLevel(folder, level);
    writer.addPlayer(player);
    writer.addPages(SitePage(player));
    writer.commit();
} catch (const std::filesystem::filesystem_error& error) {
    throw Error(site.string(), "cannot be written: " + error.code().message());
}

}  // namespace sconce
