#include "formats/import/blend/conversion.hpp"

#include <fstream>
#include <random>

#include <fmt/core.h>

#include "formats/common/files.hpp"
#include "formats/common/limits.hpp"
#include "formats/import/blend/blender_process.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

// Spares starting Blender. The file may be of any size, since Sconce reads no more of it than this.
void checkSignature(const std::filesystem::path& path) {
    constexpr std::string_view kPlain = "BLENDER", kGzip = "\x1F\x8B\x08", kZstd = "\x28\xB5\x2F\xFD";
    constexpr std::size_t kHeaderSize = 12;
    std::string start(kHeaderSize, '\0');
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error) ||
        !std::ifstream(path, std::ios::binary).read(start.data(), kHeaderSize)) {
        readFile(path);  // Says why, unless it is only short.
        throw Error(utf8Of(path), "is too short to be a Blender file");
    }
    if (!start.starts_with(kPlain) && !start.starts_with(kGzip) && !start.starts_with(kZstd))
        throw Error(utf8Of(path), "is not a Blender file");
}

std::string_view lastLineOf(std::string_view text) {
    constexpr std::size_t kLongest = 200;
    text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
    return text.substr(text.find_last_of("\r\n") + 1, kLongest);
}

}  // namespace

ScratchFolder::ScratchFolder() {
    try {
        std::random_device random;
        const std::filesystem::path parent = std::filesystem::absolute(std::filesystem::temp_directory_path());
        do {
            path_ = parent / fmt::format("sconce-{:08x}{:08x}", random(), random());
        } while (!std::filesystem::create_directory(path_));
        std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error("no temporary folder can be made: " + error.code().message());
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

void convertWithBlender(const std::filesystem::path& path, const std::filesystem::path& folder) {
    using namespace std::string_literals;
    checkSignature(path);
    for (const auto& [name, text] : blenderScripts()) writeFile(folder / name, bytesOf(text));

    std::optional<BlenderRun> run;
    try {
        // The script opens the file, so that it can check the version first and say why one fails.
        run = runBlender({"--background"s, "--factory-startup"s, "--disable-autoexec"s, "-noaudio"s, "--python"s,
                          folder / "main.py", "--"s, std::filesystem::absolute(path), folder,
                          std::to_string(kTriangleLimit.most), std::to_string(kPartLimit.most)},
                         folder);
    } catch (const Error& error) {
        throw Error(utf8Of(path), error.what());
    }
    if (!run) {
        throw Error(utf8Of(path),
                    "is read by Blender, which was not found; install it from https://www.blender.org/download (or "
                    "`sudo apt-get install blender python3-numpy`), or name the program in SCONCE_BLENDER");
    }
    if (std::error_code error; std::filesystem::exists(folder / "level.json", error)) return;
    const bool opened = std::filesystem::exists(folder / "started");
    throw Error(utf8Of(path),
                opened ? fmt::format("is damaged, too large, or from a newer Blender: the one that is installed "
                                     "crashed on it, with status {}",
                                     run->status)
                       : fmt::format("is read by Blender, which did not start (status {}: {})", run->status,
                                     lastLineOf(run->output)));
}

}  // namespace sconce
