#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace sconce {

/// An empty, hidden folder beside a destination, which takes its place in one step or not at all.
/// Throws `Error` for a destination that cannot be replaced, and `filesystem_error` for what the system refuses.
class StagedFolder {
public:
    explicit StagedFolder(const std::filesystem::path& destination);
    /// Removes all that was not committed, including any parent folders that were made for it.
    ~StagedFolder();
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
