#pragma once

#include <filesystem>
#include <map>
#include <string_view>

namespace sconce {

/// The files of script/ by name, which the build embeds.
std::map<std::string_view, std::string_view> blenderScripts();

/// A temporary folder, which goes with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Has Blender run script/main.py on a .blend file, which leaves level.json in `folder`, or else throws `Error`.
void convertWithBlender(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace sconce
