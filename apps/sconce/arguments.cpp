#include "arguments.hpp"

#include <cmath>
#include <filesystem>

#include <CLI/CLI.hpp>

#include "formats/common/files.hpp"
#include "host.hpp"

namespace sconce::app {
namespace {

constexpr int kBadUsage = 2;

CLI::Validator oneOf(const std::vector<std::string>& words) {
    return CLI::IsMember(words, CLI::ignore_case);
}

// Unlike CLI::Range, this refuses NaN.
CLI::Validator between(double least, double most) {
    const CLI::Validator range = CLI::Range(least, most);
    const auto check = [range](std::string& text) {
        return std::isnan(std::strtod(text.c_str(), nullptr)) ? text + " is not a number" : range(text);
    };
    return {check, ""};
}

CLI::Option* addPath(CLI::App& verb, const std::string& name, std::string& path, const std::string& help) {
    return verb.add_option(name, path, help)->required()->transform(pathFromUser);
}

void addHeightmapOptions(CLI::App& verb, HeightmapOptions& map) {
    const std::string group = "For a bare heightmap";
    const auto storeSize = [&map](const std::vector<float>& sides) {
        if (sides.size() > 2) throw CLI::ValidationError("--terrain-size takes X or X,Z");
        map.size = {sides[0], sides.size() > 1 ? sides[1] : 0};
    };
    verb.add_option_function<std::vector<float>>("--terrain-size", storeSize, "Metres from edge to edge")
        ->expected(1)
        ->take_all()
        ->allow_extra_args(false)
        ->delimiter(',')
        ->type_name("X[,Z]")
        ->check(between(1e-3, 1e7))
        ->group(group);
    verb.add_option("--terrain-height", map.height, "The metres that white stands for")
        ->check(between(0, 1e6))
        ->group(group);
    verb.add_option("--exaggerate", map.exaggeration, "Multiplies every height")->check(between(0, 1e3))->group(group);
    verb.add_flag("--terrain-rgb", map.terrainRgb, "The image packs metres into R, G and B")->group(group);
    verb.add_option("--raw-width", map.rawWidth, "Samples in a row of a .r16 that is not square")
        ->check(CLI::PositiveNumber.description(""))
        ->group(group);
    verb.add_flag_callback(
            "--smooth", [&map] { map.smooth = true; }, "Hide terraces [for 8-bit maps]")
        ->group(group);
    verb.add_flag_callback(
            "--no-smooth", [&map] { map.smooth = false; }, "Keep every sample as it is")
        ->group(group);
    CLI::Option* water = verb.add_option("--water", map.waterLevel, "The water's height [the map's sea, if any]");
    water->check(between(-1e6, 1e6))->group(group);
    verb.add_flag("--no-water", map.dry, "Leave the water out")->excludes(water)->group(group);
}

void addInput(CLI::App& verb, InputArguments& input) {
    addPath(verb, "INPUT", input.path, "A model, a heightmap, a scene file or a baked folder");
    addHeightmapOptions(verb, input.heightmap);
}

CLI::Option* addPoint(CLI::App& verb, const std::string& name, std::optional<std::array<float, 3>>& point,
                      const std::string& help) {
    const auto store = [&point](const std::array<float, 3>& value) { point = value; };
    CLI::Option* option = verb.add_option_function<std::array<float, 3>>(name, store, help);
    return option->delimiter(',')->type_name("X,Y,Z")->check(between(-1e9, 1e9));
}

// The last "=" ends the name, which may hold others.
Setting parseSetting(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || equals == 0) throw CLI::ValidationError("--set", text + " is not NAME=VALUE");
    Setting setting{.name = text.substr(0, equals)};
    const bool isNumber = CLI::detail::lexical_cast(text.substr(equals + 1), setting.value);
    if (isNumber && setting.value >= 0 && setting.value <= 1) return setting;
    throw CLI::ValidationError("--set", "the value in " + text + " is not a number from 0 to 1");
}

void addDrawOptions(CLI::App& verb, DrawArguments& draw) {
    verb.add_option("--size", draw.size, "In pixels [1280x720]")
        ->delimiter('x')
        ->type_name("WxH")
        ->check(CLI::Range(1, 16384).description(""));
    CLI::Option* eye = addPoint(verb, "--eye", draw.eye, "Where the camera is");
    CLI::Option* at = addPoint(verb, "--at", draw.at, "What the camera looks at");
    eye->needs(at);
    at->needs(eye);
    verb.add_option("--fov", draw.fov, "Vertical field of view, in degrees")->check(between(0.01, 179));
    verb.add_option("--time", draw.time, "Seconds since the level began")->check(between(-1e9, 1e9));
    const auto storeSettings = [&draw](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) draw.settings.push_back(parseSetting(text));
    };
    verb.add_option_function<std::vector<std::string>>(
            "--set", storeSettings, "A door's openness or a light's level, from 0 to 1; may be repeated")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    verb.add_option("--show", draw.show, "What the pixels show [final]")
        ->transform(oneOf({kShowNames.begin(), kShowNames.end()}));
    verb.add_option("--api", draw.api, "OpenGL 3.3 or OpenGL ES 3.0 [gl]")->transform(oneOf({"gl", "gles"}));
    verb.add_option("--detail", draw.detail, "Low is colour times light [high]")->transform(oneOf({"high", "low"}));
    verb.add_option("--msaa", draw.msaa, "Samples per pixel [4]")->check(CLI::Range(1, 32));
    verb.add_option("--anisotropy", draw.anisotropy, "Texture filtering at a slant [8; on a phone's GPU, 4 or 2]")
        ->check(CLI::Range(1, 16));
    verb.add_option("--terrain-anisotropy", draw.terrainAnisotropy, "The same for terrain and water [1]")
        ->check(CLI::Range(1, 16));
    verb.add_option("--terrain-detail", draw.terrainDetail, "The share of a terrain's triangles to draw [1]")
        ->check(between(0.01, 1));
    verb.add_option("--scale", draw.scale, "Draw this much smaller each way, and stretch it [1; view adapts it]")
        ->check(between(0.01, 1));
    verb.parse_complete_callback([&draw] {
        if (draw.eye && draw.eye == draw.at) throw CLI::ValidationError("--eye and --at are the same point");
    });
}

void addViewOptions(CLI::App& verb, ViewArguments& view) {
    addDrawOptions(verb, view.draw);
    verb.add_flag("--watch", view.watch, "Bake in the window, and again whenever one of the level's files is saved");
}

void addRenderOptions(CLI::App& verb, RenderArguments& render) {
    const auto isPicture = [](const std::string& path) -> std::string {
        const std::string extension = extensionOf(path);
        return extension == ".png" || extension == ".exr" ? "" : path + " must end in .png or .exr";
    };
    addPath(verb, "-o,--output", render.output, "A .png, or a linear .exr")->check(isPicture);
    addDrawOptions(verb, render.draw);
    verb.add_option("--frames", render.frames, "Time this many frames, and print the median as JSON")
        ->check(CLI::Range(1, 1000000));
}

constexpr const char* kPlainHelp = "Write the .glb with no compressed or shared meshes, which any program reads";

void addBakeOptions(CLI::App& verb, BakeArguments& bake) {
    addPath(verb, "-o,--output", bake.output, "The folder to write, or one .glb for other engines");
    verb.add_option("--quality", bake.quality, "Sets the samples and the atlas [standard]")
        ->transform(oneOf({"draft", "standard", "final"}));
    verb.add_option("--atlas", bake.atlas, "The side of a page; without a density, one page is filled")
        ->check(CLI::Range(16, 4096));
    verb.add_option("--texels-per-metre", bake.texelsPerMetre, "The density; pages are added as it needs")
        ->check(between(1e-6, 1e6));
    verb.add_option("--detail-texels-per-metre", bake.detailTexelsPerMetre, "The density of detail objects")
        ->check(between(1e-6, 1e6));
    verb.add_flag("--keep-uvs", bake.keepUvs, "Bake into the model's own second UV set, and change no vertex")
        ->excludes("--texels-per-metre", "--detail-texels-per-metre");
    verb.add_option("--samples", bake.samples, "Rays gathered for each texel")->check(CLI::Range(1, 65536));
    verb.add_option("--bounces", bake.bounces, "0 is direct light alone [until the light settles]")
        ->check(CLI::Range(0, 1000));
    verb.add_option("--denoise", bake.denoise, "oidn is Open Image Denoise, where installed [builtin]")
        ->transform(oneOf({"off", "builtin", "oidn"}));
    verb.add_option("--target", bake.targets, "What to pack the textures for; may be repeated [desktop]")
        ->allow_extra_args(false)
        ->transform(oneOf({"desktop", "mobile", "float"}));
    verb.add_flag("--no-direction", bake.noDirection, "Leave out the direction that normal maps and gloss need");
    verb.add_option("--threads", bake.threads, "[all cores]")->check(CLI::Range(1, 4096));
    verb.add_option("--seed", bake.seed, "Changes the noise, and nothing else [0]");
    verb.add_flag("--no-cache", bake.noCache, "Neither read nor write DIR.cache, where a bake keeps its stages");
    verb.add_flag("--plain", bake.plain, kPlainHelp);
    verb.parse_complete_callback([&bake] {
        const std::string extension = extensionOf(bake.output);
        if (extension == ".gltf") throw CLI::ValidationError(bake.output + " must end in .glb, or name a folder");
        if (bake.plain && extension != ".glb") throw CLI::ValidationError("--plain is for an output that ends in .glb");
    });
}

void addExportOptions(CLI::App& verb, ExportArguments& arguments) {
    addPath(verb, "DIR", arguments.input.path, "A baked folder");
    addPath(verb, "-o,--output", arguments.output, "A .glb, or with --web a folder");
    CLI::Option* web = verb.add_flag("--web", arguments.web, "Write a static site that plays the level");
    verb.add_flag("--plain", arguments.plain, kPlainHelp)->excludes(web);
    verb.parse_complete_callback([&arguments] {
        if (arguments.web || extensionOf(arguments.output) == ".glb") return;
        throw CLI::ValidationError(arguments.output + " must end in .glb; --web writes a folder");
    });
}

}  // namespace

Command parseCommandLine(int argc, const char* const* argv) {
    CLI::App app("Bakes the light of a 3D level, and draws it.", "sconce");
    app.set_version_flag("--version", "sconce " SCONCE_VERSION);
    app.require_subcommand(1);

    Command command;
    const auto addVerb = [&](const std::string& name, const std::string& help, auto& arguments) -> CLI::App& {
        CLI::App* verb = app.add_subcommand(name, help);
        addInput(*verb, arguments.input);
        return *verb->final_callback([&] { command = arguments; });
    };

    ViewArguments view;
    addViewOptions(addVerb("view", "Walk through a level", view), view);
    InfoArguments info;
    addVerb("info", "Say what a level holds", info).add_flag("--json", info.json, "Print JSON");
    RenderArguments render;
    addRenderOptions(addVerb("render", "Draw one picture, with no display", render), render);
    BakeArguments bake;
    addBakeOptions(addVerb("bake", "Bake a level's light into a folder, or one .glb", bake), bake);
    ExportArguments exported;
    CLI::App* exportVerb = app.add_subcommand("export", "Write a baked level as one glTF, or as a web site");
    addExportOptions(*exportVerb->final_callback([&] { command = exported; }), exported);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return Exit{app.exit(error) == 0 ? 0 : kBadUsage};
    }
    return command;
}

}  // namespace sconce::app
