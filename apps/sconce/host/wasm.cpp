// Each question goes to the JavaScript `Host` of apps/npm/lib/module.js, through apps/npm/bridge.js.

#include <cstdlib>
#include <memory>
#include <new>

#include <nlohmann/json.hpp>
#include <sys/mman.h>

#include "formats/import/blend/blender_process.hpp"
#include "host.hpp"

extern "C" char* sconceAskHost(const char* question);

// Embree maps any number of bytes for a large level, and unmaps whole pages. Emscripten insists that the two are equal.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's --wrap gives these names.
extern "C" decltype(mmap) __real_mmap;
extern "C" void* __wrap_mmap(void* start, std::size_t size, int protection, int flags, int file, off_t offset) {
    constexpr std::size_t kPage = 4096;
    return __real_mmap(start, (size + kPage - 1) / kPage * kPage, protection, flags, file, offset);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace sconce::app {
namespace {

template <class... Arguments>
nlohmann::json askHost(const char* method, const Arguments&... arguments) {
    const std::string question =
        nlohmann::json::array({method, arguments...}).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    const std::unique_ptr<char, decltype(&std::free)> answer(sconceAskHost(question.c_str()), std::free);
    if (answer == nullptr) throw std::bad_alloc();
    return nlohmann::json::parse(answer.get());
}

}  // namespace

std::string pathFromUser(const std::string& typed) {
    return askHost("pathFromUser", typed);
}

bool errorsGoToTerminal() {
    return askHost("errorsGoToTerminal");
}

void publishProgress(const BakeProgress& progress) {
    askHost("progress", progress.stage, progress.fraction);
}

const char* outOfMemoryMessage() {
    return "out of memory: WebAssembly has 4 GB at most. Use a smaller atlas, smaller textures or fewer triangles, or "
           "the native sconce";
}

std::filesystem::path playerFolder() {
    return askHost("playerFolder").get<std::string>();
}

std::filesystem::path oidnLibrary() {
    throw Error("Open Image Denoise does not run in WebAssembly; use the builtin denoiser, or the native sconce");
}

HeldSignals::HeldSignals() {
    askHost("hold");
}

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory for so short a question, nothing could be tidied either.
HeldSignals::~HeldSignals() {
    askHost("release");
}

bool HeldSignals::anyCame() {
    return askHost("isCancelled");
}

}  // namespace sconce::app

std::optional<sconce::BlenderRun> sconce::runBlender(const std::vector<BlenderArgument>& arguments,
                                                     const std::filesystem::path& scratch) {
    std::vector<nlohmann::json> words;
    for (const BlenderArgument& argument : arguments) {
        const auto* path = std::get_if<std::filesystem::path>(&argument);
        words.push_back(path != nullptr ? nlohmann::json{{"path", *path}}
                                        : nlohmann::json(std::get<std::string>(argument)));
    }
    const nlohmann::json run = app::askHost("runBlender", words, scratch);
    if (run.is_null()) return std::nullopt;
    if (run.contains("error")) throw Error(run["error"].get<std::string>());
    return BlenderRun{run["status"], run["output"]};
}
