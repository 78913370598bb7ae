#pragma once

#include <functional>

#include "formats/files/files.hpp"
#include "formats/json/json_output.hpp"

namespace sconce {

/// The files of a bake or a site, each with the job that writes it. Those that add one return its name, for the
/// manifest.
class FileList {
public:
    using Writer = std::function<void(const std::filesystem::path&)>;

    std::string add(std::string name, Writer writer);
    std::string addBytes(std::string name, std::function<Bytes()> content);
    void addJson(std::string name, const Json& json);

    const std::vector<std::string>& names() const { return names_; }

    /// Calls `beforeEach`, which may throw, ahead of each file.
    void writeInto(const std::filesystem::path& folder, const std::function<void()>& beforeEach) const;

private:
    std::vector<std::string> names_;
    std::vector<Writer> writers_;
};

}  // namespace sconce
