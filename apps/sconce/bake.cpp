#include "sconce/bake.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/wording.hpp"
#include "formats/baked/baked_folder.hpp"
#include "formats/baked/report_file.hpp"
#include "formats/common/replace_file.hpp"
#include "host.hpp"
#include "input.hpp"
#include "output_cache.hpp"
#include "progress_bar.hpp"
#include "sconce/export.hpp"
#include "sconce/import.hpp"
#include "team.hpp"
#include "verbs.hpp"

namespace sconce::app {
namespace {

BakeOptions optionsFrom(const BakeArguments& arguments) {
    BakeOptions options{.quality = arguments.quality == "draft"   ? Quality::Draft
                                   : arguments.quality == "final" ? Quality::Final
                                                                  : Quality::Standard,
                        .atlas = arguments.atlas,
                        .texelsPerMetre = arguments.texelsPerMetre,
                        .detailTexelsPerMetre = arguments.detailTexelsPerMetre,
                        .samples = arguments.samples,
                        .bounces = arguments.bounces,
                        .denoiser = arguments.denoise == "off"    ? Denoiser::Off
                                    : arguments.denoise == "oidn" ? Denoiser::Oidn
                                                                  : Denoiser::Builtin,
                        .directional = !arguments.noDirection,
                        .keepUvs = arguments.keepUvs,
                        .keepImages = false,
                        .threads = arguments.threads,
                        .seed = arguments.seed};
    if (options.denoiser == Denoiser::Oidn) options.oidnLibrary = oidnLibrary();
    if (!arguments.targets.empty()) options.targets.clear();
    for (const Target target : {Target::Desktop, Target::Mobile, Target::Float}) {
        if (std::ranges::count(arguments.targets, nameOf(target)) > 0) options.targets.push_back(target);
    }
    return options;
}

BakedLevel bakeInput(Scene scene, const BakeOptions& options, const std::string& path) {
    try {
        return bake(std::move(scene), options);
    } catch (const Error& error) {
        throw Error(path, error.what());
    }
}

BakedLevel bakeWithProgress(Scene scene, BakeOptions options, const std::string& path) {
    ProgressBar bar;
    options.onProgress = [&](const BakeProgress& progress) {
        bar.show(progress);
        publishProgress(progress);
    };
    options.warn = [&](const std::string& message) {
        bar.clear();
        printWarning(message);
    };
    return bakeInput(std::move(scene), options, path);
}

double megabytes(std::uintmax_t bytes) {
    return static_cast<double>(bytes) / 1e6;
}

// The worst few of each kind.
void printFindings(const std::vector<BakeReport::Finding>& findings, bool isGltf) {
    constexpr int kMostOfAKind = 2;
    std::map<BakeReport::Finding::Kind, int> counts;
    int unsaid = 0;
    for (const auto& [kind, object, position, eye, advice] : findings) {
        if (++counts[kind] > kMostOfAKind) {
            ++unsaid;
            continue;
        }
        fmt::print(stderr, "  to fix   {}: {} at {:.2f},{:.2f},{:.2f}\n           {}\n", titleOf(kind),
                   inQuotes(object), position.x, position.y, position.z, advice);
    }
    if (findings.empty()) return;
    const std::string more = unsaid > 0 ? fmt::format("{} more{}; ", unsaid, isGltf ? "" : " in report.json") : "";
    fmt::print(stderr, "           {}in `sconce view`, {}N flies to each\n", more, isGltf ? "B bakes and " : "");
}

void printSummary(const BakeReport& report, const std::string& output, bool isGltf) {
    double seconds = 0;
    std::string stages;
    for (const BakeReport::Stage& stage : report.stages) {
        stages += fmt::format("{}{} {:.1f}{}", stages.empty() ? "" : ", ", stage.name, stage.seconds,
                              stage.reused ? " (reused)" : "");
        seconds += stage.seconds;
    }
    float coverage = 0;
    for (const BakeReport::Page& page : report.pages)
        coverage += page.coverage / static_cast<float>(report.pages.size());

    fmt::print(stderr, "Baked {} in {:.1f} s\n  seconds  {}\n", output, seconds, stages);
    fmt::print(stderr, "  atlas    {} charts on {} page{} of {}x{}, {:.0f}% used, {:.3g} texels per metre\n",
               report.charts, report.pages.size(), report.pages.size() == 1 ? "" : "s", report.pages[0].width,
               report.pages[0].height, 100 * coverage,
               report.texelsPerMetre > 0 ? report.texelsPerMetre : report.detailTexelsPerMetre);
    fmt::print(stderr, "  light    {} samples, {} bounces, {:.1f}% noise before denoising\n", report.samples,
               report.bounces, 100 * report.noise);
    fmt::print(stderr, "  texels   {}, of which {} were buried; seams step by {:.2f}%, down from {:.2f}%\n",
               report.texels, report.buriedTexels, 100 * report.seamError, 100 * report.unstitchedSeamError);
    if (report.relitShare < 1)
        fmt::print(stderr, "  relit    {:.0f}% of the texels; the rest are from the bake before\n",
                   100 * report.relitShare);
    if (std::error_code unknown; isGltf)
        return fmt::print(stderr, "  file     {:.2f} MB\n", megabytes(std::filesystem::file_size(output, unknown)));
    const CommonLightBytes common = commonLightBytesOf(report);
    for (const BakeReport::Compression& target : report.compression) {
        fmt::print(stderr,
                   "  {:<8} {:.2f} MB of light with {:.2f}% error, {:.2f} MB of packed materials\n"
                   "           bands of {:.1f}% in brightness and {:.1f}% in colour\n",
                   nameOf(target.target), megabytes(target.lightBytes + common.total()), 100 * target.lightError,
                   megabytes(target.materialBytes), 100 * target.brightnessBanding, 100 * target.colorBanding);
    }
    fmt::print(stderr, "           the light has {:.2f} MB of layers, {:.2f} MB of probes and {:.2f} MB of cubemaps\n",
               megabytes(common.layers), megabytes(common.probes), megabytes(common.cubemaps));
}

// Through a folder that does not stay, so that the file is what `export` would make of one.
void saveAsGltf(const BakedLevel& level, const BakeArguments& arguments) {
    replaceFile(arguments.output, [&](const std::filesystem::path& file) {
        const std::filesystem::path folder = std::filesystem::path(file) += ".baked";
        const auto warn = [&, name = utf8Of(folder)](std::string message) {
            printWarning(message.starts_with(name) ? message.replace(0, name.size(), arguments.output) : message);
        };
        saveBakedLevel(level, folder, HeldSignals::anyCame);
        exportGltf(folder, file, warn, {.plain = arguments.plain});
        if (HeldSignals::anyCame()) throw Error(arguments.output, "is left as it was: the bake was cancelled");
    });
}

// Of a team, only the first member prints and writes.
void bakeAsMember(const BakeArguments& arguments, BakeTeam* team) {
    const InputArguments& input = arguments.input;
    BakeOptions options = optionsFrom(arguments);
    options.team = team;
    if (team != nullptr && team->rank() > 0) {
        bakeInput(importScene(input.path, {.heightmap = input.heightmap}), options, input.path);
        return;
    }

    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& message) {
        printWarning(message);
        warnings.push_back(message);
    };
    const bool toGltf = extensionOf(arguments.output) == ".glb";
    {
        const HeldSignals held;
        (toGltf ? checkFileDestination : checkBakeDestination)(arguments.output);
    }
    std::set<std::filesystem::path> sources;
    // A baked folder is refused for what it is, wherever the output was to go.
    Scene scene =
        std::filesystem::is_directory(input.path)
            ? importScene(input.path)
            : importInput(input, {.warn = warn},
                          toGltf ? std::set<std::filesystem::path>{arguments.output} : filesOfBake(arguments.output),
                          &sources);
    std::optional<OutputCache> cache;
    if (!arguments.noCache) options.store = &cache.emplace(arguments, std::move(sources)).store();
    if (const auto earlier = cache && team == nullptr ? cache->warningsIfUpToDate() : std::nullopt) {
        for (const std::string& message : *earlier) printWarning(message);
        return fmt::print(stderr, "Baked {} already: nothing has changed since\n", arguments.output);
    }
    BakedLevel level = bakeWithProgress(std::move(scene), options, input.path);
    const std::vector<std::string> bakersWarnings = level.report.warnings;
    level.report.warnings.insert(level.report.warnings.begin(), warnings.begin(), warnings.end());
    const HeldSignals held;
    if (toGltf) {
        saveAsGltf(level, arguments);
    } else {
        saveBakedLevel(level, arguments.output, HeldSignals::anyCame);
    }
    if (cache) cache->finish(bakersWarnings);
    printSummary(level.report, arguments.output, toGltf);
    printFindings(level.report.findings, toGltf);
}

}  // namespace

void run(const BakeArguments& arguments) {
    runInTeam([&](BakeTeam* team) { bakeAsMember(arguments, team); });
}

}  // namespace sconce::app
