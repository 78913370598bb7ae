#pragma once

#include <functional>

#include "formats/common/files.hpp"
#include "formats/common/json_writer.hpp"

namespace sconce {

/// The files of a bake or a site, each with the job that writes it. Those that add one return its name.
class FileList {
public:
    using Writer = std::function<void(const std::filesystem::path&)>;

    std::string add(std::string name, Writer writer);
    std::string addBytes(std::string name, std::function<Bytes()> content);
    void addText(std::string name, std::string text);
    void addJson(std::string name, const Json& json) { addText(std::move(name), toText(json, 2) + "\n"); }

    const std::vector<std::string>& names() const { return names_; }

    /// Calls `beforeEach`, which may throw, ahead of each file.
    void writeInto(const std::filesystem::path& folder, const std::function<void()>& beforeEach) const;

private:
    std::vector<std::string> names_;
    std::vector<Writer> writers_;
};

/// An empty, hidden folder beside a destination, which takes its place in one step or not at all.
/// Throws `Error` for a destination that cannot be replaced, and `filesystem_error` for what the system refuses.
class StagedFolder {
public:
    explicit StagedFolder(const std::filesystem::path& destination);
    /// Removes all that was not committed, including any parent folders that were made for it.
    ~StagedFolder() { cleanUp(); }
    StagedFolder(const StagedFolder&) = delete;
    StagedFolder& operator=(const StagedFolder&) = delete;

    const std::filesystem::path& path() const { return staging_; }

    /// Replaces the destination. Of what it held, all but the `replaced` files (by relative path) is carried over.
    void commit(const std::set<std::filesystem::path>& replaced);

private:
    void prepare();
    void cleanUp() noexcept;
    void carryOver(const std::set<std::filesystem::path>& replaced) const;
    void swapIn() const;

    std::filesystem::path shownName_;
    std::filesystem::path destination_;
    std::filesystem::path staging_;
    std::filesystem::path setAside_;
    std::vector<std::filesystem::path> madeParents_;  ///< Innermost first.
    int lock_ = -1;
};

}  // namespace sconce
