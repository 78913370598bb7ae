#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sconce/load.hpp"

// A baked level whose files the host holds, as in an APK, an archive or a download. Both functions throw `Error`.

namespace sconce {

/// Gives the whole of a file, or no bytes if there is none. `name` is its UTF-8 path within the baked folder, such as
/// "desktop/light-0.ktx2", and never leads out of that. It is called on the caller's thread, once for each file.
using FileSource = std::function<Bytes(const std::string& name)>;

/// As `loadLevel` of a baked folder, without touching the file system.
Scene loadBakedLevel(const FileSource& files, const LoadOptions& options = {});

/// The files that `loadBakedLevel` needs on such a GPU. It reads only the first of them, which is "manifest.json".
std::vector<std::string> filesToLoad(const FileSource& files, const TextureSupport& support = {});

}  // namespace sconce
