#include "file_watch.hpp"

#include <algorithm>
#include <utility>

namespace sconce::app {

FileWatch::FileWatch(const std::set<std::filesystem::path>& files, std::filesystem::file_time_type readAt)
    : files_(files), last_(stamps()) {
    // A date in the future is a wrong clock, and no reason to load for ever.
    const auto now = std::filesystem::file_time_type::clock::now();
    stale_ = std::ranges::any_of(last_, [&](const auto& stamp) { return stamp.first >= readAt && stamp.first <= now; });
}

// A missing file has a stamp too: the values that stand for an error.
FileWatch::Stamps FileWatch::stamps() const {
    Stamps all;
    std::error_code error;
    for (const std::filesystem::path& file : files_) {
        all.emplace_back(std::filesystem::last_write_time(file, error), std::filesystem::file_size(file, error));
    }
    return all;
}

bool FileWatch::changed() {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now();
    if (now - lookedAt_ < 80ms) return false;
    lookedAt_ = now;
    const Stamps before = std::exchange(last_, stamps());
    return std::exchange(stale_, before != last_) && !stale_;
}

}  // namespace sconce::app
