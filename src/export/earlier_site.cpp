#include "export/earlier_site.hpp"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace sconce::exporting {
namespace {

// Sconce 0.1.0 listed only sizes, which an edit need not change. These two files were the same in all of its sites.
std::string firstChecksumOf(const std::string& name) {
    return name == "index.html" ? "9c3c9465" : name == "style.css" ? "7ff554da" : "";
}

}  // namespace

std::string checksumOf(ByteSpan bytes) {
    return fmt::format("{:08x}", XXH32(bytes.data(), bytes.size(), 0));
}

std::string checksumOfFile(const std::filesystem::path& file) try {
    return checksumOf(readFile(file));
} catch (const Error&) {
    return "";
}

EarlierSite::EarlierSite(std::filesystem::path site) : site_(std::move(site)) {
    if (!std::filesystem::exists(site_)) return;
    for (const std::filesystem::directory_entry& entry : std::filesystem::recursive_directory_iterator(site_)) {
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

bool EarlierSite::isUnedited(const std::string& name) const {
    return wrote(name) && !checksums_.at(name).empty() && checksums_.at(name) == checksumOfFile(site_ / name);
}

}  // namespace sconce::exporting
