#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <vector>

namespace sconce::app {

/// Notices when any of some files is saved, made or removed.
class FileWatch {
public:
    /// One that was saved after `readAt` may have been read before that, and so counts as changed.
    FileWatch(const std::set<std::filesystem::path>& files, std::filesystem::file_time_type readAt);

    /// True once the files have changed and then been left alone for a moment, so that an export is not read in part.
    bool changed();

private:
    using Stamps = std::vector<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

    Stamps stamps() const;

    std::set<std::filesystem::path> files_;
    Stamps last_;
    bool stale_ = false;
    std::chrono::steady_clock::time_point lookedAt_ = std::chrono::steady_clock::now();
};

}  // namespace sconce::app
