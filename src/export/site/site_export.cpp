// A site is index.html, site.json, and files that are named by their content. The page asks the server for site.json
// at each visit, and takes every other name from that, so no cache can mix two exports.

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "export/site/level_packs.hpp"
#include "formats/common/folder_writer.hpp"
#include "formats/packed/packed_file.hpp"
#include "sconce/export.hpp"

namespace sconce {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSiteIndexName = "site.json";
constexpr const char* kSiteFormat = "sconce-site";
constexpr const char* kStartId = "sconce-start";

// XXH32 as eight hexadecimal digits. The page computes the same of what it downloads.
std::string checksumOf(ByteSpan bytes) {
    return fmt::format("{:08x}", XXH32(bytes.data(), bytes.size(), 0));
}

// Empty for a file that is missing, empty or unreadable.
std::string checksumOfFile(const fs::path& file) {
    try {
        return checksumOf(readFile(file));
    } catch (const Error&) {
        return "";
    }
}

// Sconce 0.1.0 listed only sizes, which an edit need not change. These two files were the same in all of its sites.
std::string firstChecksumOf(const std::string& name) {
    return name == "index.html" ? "9c3c9465" : name == "style.css" ? "7ff554da" : "";
}

/// What the last export left in a folder, as its site.json tells. Where there was none, it lists nothing.
class EarlierSite {
public:
    explicit EarlierSite(fs::path site) : site_(std::move(site)) {
        if (!fs::exists(site_)) return;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(site_)) {
            if (!entry.is_directory()) files_.insert(entry.path().lexically_relative(site_).string());
        }
        if (!files_.contains(kSiteIndexName)) return;
        const std::string text = readTextFile(site_ / kSiteIndexName);
        JsonDocument document(text, (site_ / kSiteIndexName).string());
        const JsonNode root = document.root();
        if (!root.isObject() || !root["format"].isText() || root["format"].text() != kSiteFormat) return;

        index_ = Json::parse(text, nullptr, true, true);
        const JsonNode checksums = root["checksums"];
        for (const std::string& name : root["sizes"].keys()) {
            checksums_[name] = checksums && checksums[name] ? checksums[name].text() : firstChecksumOf(name);
        }
    }

    /// Its site.json, with whatever the owner has added.
    const Json& index() const { return index_; }
    /// Every file that the folder holds now, whoever made it.
    const std::set<std::string>& files() const { return files_; }

    bool wrote(const std::string& name) const { return checksums_.contains(name); }
    /// Whether the file is known to be as it was written, and so holds none of the owner's work.
    bool isUnedited(const std::string& name) const {
        return wrote(name) && !checksums_.at(name).empty() && checksums_.at(name) == checksumOfFile(site_ / name);
    }

private:
    fs::path site_;
    Json index_ = Json::object();
    std::set<std::string> files_;
    std::map<std::string, std::string> checksums_;  ///< Empty where it is not known.
};

// Whether an opening tag gives an attribute this value, however it is quoted. A path may have "./" and a query.
bool hasValue(const std::string& tag, const std::string& value) {
    for (const char* before : {"=", "=\"", "='", "=./", "=\"./", "='./"}) {
        const std::string start = before + value;
        const std::size_t at = tag.find(start);
        if (at != std::string::npos && tag.find_first_of("\"'?> \t\r\n", at + start.size()) == at + start.size()) {
            return true;
        }
    }
    return false;
}

// The first stretch from `open` to `close` whose opening tag has `value`, if that is given. Empty if there is none.
std::string elementOf(const std::string& html, const std::string& open, const std::string& close,
                      const std::string& value = "") {
    for (std::size_t at = html.find(open); at != std::string::npos; at = html.find(open, at + 1)) {
        const std::size_t end = html.find(close, at);
        if (end == std::string::npos) break;
        const std::string tag = html.substr(at, html.find('>', at) + 1 - at);
        if (value.empty() || hasValue(tag, value)) return html.substr(at, end + close.size() - at);
    }
    return "";
}

// Replaces the first `part` of `text`, if it has one.
void replacePart(std::string& text, const std::string& part, const std::string& replacement) {
    const std::size_t at = part.empty() ? std::string::npos : text.find(part);
    if (at != std::string::npos) text.replace(at, part.size(), replacement);
}

/// A site's HTML. It names no file of an export, so neither a cache's copy nor the owner's edited one goes out of date.
class SitePage {
public:
    /// Joins the player's index.html and start.js.
    explicit SitePage(const fs::path& player) : html_(readTextFile(player / "index.html")) {
        const std::string code = readTextFile(player / "start.js");
        replacePart(html_, script(), std::string("<script id=\"") + kStartId + "\">\n" + code + "</script>");
    }

    const std::string& html() const { return html_; }
    /// The element that starts the player, which is all that a page needs.
    std::string script() const { return startScriptOf(html_); }
    /// Empty if the page has none.
    static std::string startScriptOf(const std::string& html) {
        return elementOf(html, "<script", "</script>", kStartId);
    }

    /// Makes a page of Sconce 0.1.0, which loaded main.js and style.css, start this player. The rest stays as it is.
    void upgrade(std::string& html, bool keepsStyleSheet) const {
        const std::string main = elementOf(html, "<script", "</script>", "main.js");
        if (main.empty() || !startScriptOf(html).empty()) return;
        replacePart(html, "Loading. This page needs a web server: a browser will not run it from a file.", "Loading");
        replacePart(html, main, script());
        if (keepsStyleSheet) return;
        replacePart(html, elementOf(html, "<link", ">", "style.css"), elementOf(html_, "<style", "</style>"));
    }

private:
    std::string html_;
};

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

    void addLevel(std::vector<LevelPack> packs) {
        Json list = Json::array();
        for (LevelPack& pack : packs) {
            const auto& [target, detail] = pack.audience;
            const std::string path = fmt::format("level/{}{}.{}.bin", target.empty() ? "" : target + "/",
                                                 pack.first ? "first" : "later", checksumOf(pack.bytes));
            Json& entry = list.emplace_back(Json{{"path", path}, {"first", pack.first}});
            if (!target.empty()) entry["target"] = target;
            if (!detail.empty()) entry["detail"] = detail;
            addFile(path, std::move(pack.bytes));
        }
        index_["level"] = list;
    }

    // The scripts name one another, so it is their folder that is named for them all.
    void addPlayer(const fs::path& player) {
        std::map<std::string, Bytes> files;
        for (const fs::path& file : fs::directory_iterator(player)) {
            const std::string name = file.filename().string();
            if (name == "index.html" || name == "start.js") continue;
            if (name.starts_with("embed.")) {  // Another page names these.
                addFile(name, readFile(file));
                continue;
            }
            files[name] = readFile(file);
            if (name.ends_with(".wasm")) files[name + ".bin"] = packed::zlibOf(files[name]);
        }
        std::map<std::string, std::string> checksums;
        for (const auto& [name, bytes] : files) checksums[name] = checksumOf(bytes);
        const std::string folder = "player." + checksumOf(bytesOf(toText(checksums, -1))) + "/";
        for (auto& [name, bytes] : files) addFile(folder + name, std::move(bytes));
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

    void commit(const fs::path& bakedFolder) {
        std::set<fs::path> replaced;
        std::vector<std::string> kept;
        for (const std::string& name : earlier_.files()) {
            if (staying_.contains(name) || !(earlier_.wrote(name) || checksums_.contains(name))) continue;
            replaced.insert(name);
            if (!earlier_.isUnedited(name) && !hasCopyOf(name, bakedFolder)) kept.push_back(setAside(name));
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

    bool hasCopyOf(const std::string& name, const fs::path& bakedFolder) const {
        const std::string checksum = checksumOfFile(site_ / name);
        // A site that was not packed held the baked folder as it is.
        const fs::path original = bakedFolder / fs::path(name).lexically_relative("level");
        if (name.starts_with("level/") && !checksum.empty() && checksumOfFile(original) == checksum) return true;
        return std::ranges::any_of(checksums_, [&](const auto& file) { return file.second == checksum; });
    }

    void addFile(const std::string& name, Bytes bytes) {
        sizes_[name] = bytes.size();
        if (!checksums_.emplace(name, checksumOf(bytes)).second) return;
        files_.add(name, [bytes = std::move(bytes)](const fs::path& path) { writeFile(path, bytes); });
    }

    void addPage(const std::string& name, const std::string& html) { addFile(name, {html.begin(), html.end()}); }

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
            files_.addText(name, html);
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

void exportSite(const std::filesystem::path& folder, const std::filesystem::path& player,
                const std::filesystem::path& site, const WarningSink& warn) try {
    std::vector<LevelPack> level = packLevel(folder, warn);
    if (std::error_code absent; fs::equivalent(folder, site / "level", absent)) {
        throw Error(folder.string(), "is where the site keeps its own copy of the level; export to another folder");
    }
    const SitePage page(player);
    SiteWriter writer(site, warn);
    writer.addTitle(fs::canonical(folder).filename().string());
    writer.addLevel(std::move(level));
    writer.addPlayer(player);
    writer.addPages(page);
    writer.commit(folder);
} catch (const std::filesystem::filesystem_error& error) {
    throw Error(site.string(), "cannot be written: " + error.code().message());
}

}  // namespace sconce
