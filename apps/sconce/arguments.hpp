#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sconce/heightmap.hpp"

namespace sconce::app {

/// What every verb reads.
struct InputArguments {
    std::string path;
    HeightmapOptions heightmap;
};

/// A door's openness or a switchable light's level.
struct Setting {
    std::string name;
    float value = 0;  ///< From 0 to 1.
};

/// In the order of `Show`.
inline constexpr std::array kShowNames{"final",     "lighting", "albedo", "normal", "depth",
                                       "backfaces", "charts",   "texels", "probes"};

/// What `view` and `render` share.
struct DrawArguments {
    std::array<int, 2> size{1280, 720};
    std::optional<std::array<float, 3>> eye;
    std::optional<std::array<float, 3>> at;
    std::optional<float> fov;
    float time = 0;
    std::vector<Setting> settings;
    std::string show = "final";
    std::string api = "gl";
    std::string detail = "high";
    std::optional<int> msaa;
    std::optional<int> anisotropy;
    int terrainAnisotropy = 1;
    float terrainDetail = 1;
    std::optional<float> scale;
};

struct InfoArguments {
    InputArguments input;
    bool json = false;
};

struct ViewArguments {
    InputArguments input;
    DrawArguments draw;
    bool watch = false;
};

struct RenderArguments {
    InputArguments input;
    DrawArguments draw;
    std::string output;
    int frames = 0;
};

struct BakeArguments {
    InputArguments input;
    std::string output;
    std::string quality = "standard";
    std::optional<int> atlas;
    std::optional<float> texelsPerMetre;
    std::optional<float> detailTexelsPerMetre;
    std::optional<int> samples;
    std::optional<int> bounces;
    std::string denoise = "builtin";
    std::vector<std::string> targets;
    bool noDirection = false;
    bool keepUvs = false;
    bool noCache = false;
    bool plain = false;
    int threads = 0;
    unsigned seed = 0;
};

struct ExportArguments {
    InputArguments input;
    std::string output;
    bool web = false;
    bool plain = false;
};

/// The command line asked for help or was wrong, and its answer has been printed.
struct Exit {
    int status = 0;
};

using Command = std::variant<Exit, InfoArguments, ViewArguments, RenderArguments, BakeArguments, ExportArguments>;

Command parseCommandLine(int argc, const char* const* argv);

}  // namespace sconce::app
