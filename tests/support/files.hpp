#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sconce::test {

/// An empty folder that is removed with this object.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

    /// Writes a file, and any folders above it, and returns its path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

std::string readText(const std::filesystem::path& path);

/// The folder of public scenes and Cycles' references: `SCONCE_DATA`, or else `../shared`.
std::filesystem::path sharedFolder();

}  // namespace sconce::test

#define SKIP_WITHOUT_SHARED_DATA()                                       \
    if (!std::filesystem::exists(sconce::test::sharedFolder() / "data")) \
    GTEST_SKIP() << "SCONCE_DATA does not name the shared data"
