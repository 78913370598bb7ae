#include "input.hpp"

#include "formats/baked/baked_folder.hpp"
#include "formats/common/files.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/import.hpp"

namespace sconce::app {

Scene importInput(const InputArguments& input, LoadOptions options, const std::set<std::filesystem::path>& outputs,
                  std::set<std::filesystem::path>* sources) {
    const std::filesystem::path path = input.path;
    options.heightmap = input.heightmap;
    FileLog log;
    Scene scene = importScene(path, options);
    log.files.insert(path);
    if (!bakedLightOf(scene).lightmaps.empty())
        log.files.merge(filesOfBake(std::filesystem::is_directory(path) ? path : path.parent_path()));
    for (const std::filesystem::path& output : outputs) checkIsNoInput(output, log.files);
    if (sources != nullptr) *sources = log.files;
    return scene;
}

}  // namespace sconce::app
