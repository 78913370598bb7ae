#include "sconce/import.hpp"

#include "formats/images/exr.hpp"
#include "formats/obj/obj.hpp"
#include "formats/read_level.hpp"

namespace sconce {

Scene importScene(const std::filesystem::path& path, const LoadOptions& options) {
    Formats formats = runtimeFormats();
    formats.models[".obj"] = readObj;
    formats.skies[".exr"] = loadExr;
    return readLevel(path, formats, options);
}

}  // namespace sconce
