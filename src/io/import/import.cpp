#include "sconce/import.hpp"

#include "io/import/exr.hpp"
#include "io/import/obj.hpp"
#include "io/level/read_level.hpp"

namespace sconce {

Scene importScene(const std::filesystem::path& path, const LoadOptions& options) {
    Formats formats = runtimeFormats();
    formats.models[".obj"] = readObj;
    formats.skies[".exr"] = loadExr;
    return readLevel(path, formats, options);
}

}  // namespace sconce
