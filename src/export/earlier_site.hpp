#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "formats/files/files.hpp"
#include "formats/json/json_output.hpp"

namespace sconce::exporting {

inline constexpr const char* kSiteIndexName = "site.json";
inline constexpr const char* kSiteFormat = "sconce-site";

/// XXH32 as eight hexadecimal digits. The page computes the same of what it downloads.
std::string checksumOf(ByteSpan bytes);
/// Empty for a file that is missing, empty or unreadable.
std::string checksumOfFile(const std::filesystem::path& file);

/// What the last export left in a folder, as its site.json tells. Where there was none, it lists nothing.
class EarlierSite {
public:
    explicit EarlierSite(std::filesystem::path site);

    /// Its site.json, with whatever the owner has added.
    const Json& index() const { return index_; }
    /// Every file that the folder holds now, whoever made it.
    const std::set<std::string>& files() const { return files_; }

    bool wrote(const std::string& name) const { return checksums_.contains(name); }
    /// Whether the file is known to be as it was written, and so holds none of the owner's work.
    bool isUnedited(const std::string& name) const;

private:
    std::filesystem::path site_;
    Json index_ = Json::object();
    std::set<std::string> files_;
    std::map<std::string, std::string> checksums_;  ///< Empty where it is not known.
};

}  // namespace sconce::exporting
