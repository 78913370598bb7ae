#pragma once

#include <filesystem>

#include "formats/scene_file/scene_keys.hpp"
#include "sconce/baked_level.hpp"

// What a baked folder's report shares with the command's summary and the viewer.

namespace sconce {

inline constexpr auto kFindingWords = wordsOf("reversed-faces", "gap", "starved-texels", "wasted-texels");

/// In a few words, for people.
const char* titleOf(BakeReport::Finding::Kind kind);

/// The bytes of light that every target needs beside its lightmaps.
struct CommonLightBytes {
    std::uint64_t layers = 0, probes = 0, cubemaps = 0;

    std::uint64_t total() const { return layers + probes + cubemaps; }
};

CommonLightBytes commonLightBytesOf(const BakeReport& report);

/// None where the file is absent, since a level is whole without it. Throws `Error` if it is damaged.
std::vector<BakeReport::Finding> readFindings(const std::filesystem::path& reportFile);

}  // namespace sconce
