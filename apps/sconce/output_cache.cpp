#include "output_cache.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "bake/cache/cache.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/common/files.hpp"

namespace sconce::baking {
SCONCE_FIELDS(HeightmapOptions, size, height, exaggeration, terrainRgb, rawWidth, smooth, waterLevel, dry);
SCONCE_FIELDS(app::InputArguments, path, heightmap);
SCONCE_FIELDS(app::BakeArguments, input, output, quality, atlas, texelsPerMetre, detailTexelsPerMetre, samples, bounces,
              denoise, targets, noDirection, keepUvs, noCache, plain, threads, seed);
}  // namespace sconce::baking

namespace sconce::app {
namespace {

using baking::Archive;
using baking::Cache;

std::filesystem::path cacheFolder(const std::filesystem::path& output) {
    std::filesystem::path folder = std::filesystem::absolute(output).lexically_normal();
    if (!folder.has_filename()) folder = folder.parent_path();
    return folder += ".cache";
}

// By its bytes, since an edit may leave its size and its time as they were.
void passFile(const std::filesystem::path& path, Archive& archive) {
    std::error_code absent;
    archive(utf8Of(path),
            std::filesystem::is_regular_file(path, absent) ? std::optional(readFile(path)) : std::nullopt);
}

std::uintmax_t bytesOf(const std::set<std::filesystem::path>& files) {
    std::uintmax_t sum = 0;
    for (const std::filesystem::path& file : files) {
        std::error_code absent;
        const std::uintmax_t size = std::filesystem::file_size(file, absent);
        sum += absent ? 0 : size;
    }
    return sum;
}

}  // namespace

OutputCache::OutputCache(const BakeArguments& arguments, std::set<std::filesystem::path> sources)
    : output_(arguments.output), sources_(std::move(sources)), store_(cacheFolder(arguments.output)) {
    // What Blender or Open Image Denoise makes of the same files depends on more than those.
    const auto isBlend = [](const std::filesystem::path& file) { return extensionOf(file) == ".blend"; };
    if (std::ranges::any_of(sources_, isBlend) || arguments.denoise == "oidn") return;
    request_ = Cache::keyOf([&](Archive& archive) {
        archive(baking::loadedVersions({""}), std::string(SCONCE_VERSION), arguments);
        for (const std::filesystem::path& file : sources_) passFile(file, archive);
    });
}

std::optional<std::vector<std::string>> OutputCache::warningsIfUpToDate() {
    if (!request_) return std::nullopt;
    const Bytes stamp = store_.load(nameOfStamp());
    const auto text = nlohmann::json::parse(textOf(stamp), nullptr, false);
    if (!text.is_array() || !std::ranges::all_of(text, &nlohmann::json::is_string)) return std::nullopt;
    return text.get<std::vector<std::string>>();
}

void OutputCache::finish(const std::vector<std::string>& warnings) {
    constexpr std::uintmax_t kAlwaysAllowed = 1 << 20;
    constexpr double kShareForEntries = 0.97;  // Files take whole blocks of a disk.
    const auto room = static_cast<double>(std::max(bytesOf(outputs()) + bytesOf(sources_), kAlwaysAllowed));
    store_.shrinkTo(static_cast<std::uintmax_t>(kShareForEntries * room));
    if (!request_) return;
    const std::string text = nlohmann::json(warnings).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    try {
        store_.save(nameOfStamp(), {text.begin(), text.end()});
    } catch (const Error&) {
        // The level is written, and the bake has said if the cache cannot be.
    }
}

std::set<std::filesystem::path> OutputCache::outputs() const {
    return std::filesystem::is_directory(output_) ? filesOfBake(output_) : std::set{output_};
}

std::string OutputCache::nameOfStamp() const {
    const baking::Key key = Cache::keyOf([&](Archive& archive) {
        archive(request_);
        for (const std::filesystem::path& file : outputs()) passFile(file, archive);
    });
    return fmt::format("{}{:016x}{:016x}", baking::kMemoryPrefix, key[0], key[1]);
}

}  // namespace sconce::app
