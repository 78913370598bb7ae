#pragma once

#include "export/site/level_packs.hpp"
#include "formats/packed/packed_file.hpp"

namespace sconce {

/// When a file's pieces are sent. All but the first are textures, which can be shown before all their mips have come.
enum class Role { Whole, Light, Direction, Color, Finish };

/// A file of the baked folder as a site has it.
struct LevelFile {
    std::string name;
    Audience audience;
    packed::Pieces pieces;
    Role role = Role::Whole;
    bool isReadAtLowDetail = true;  ///< Otherwise its one smallest texel stands in for it there.
};

/// All that the player may read, with one copy of each material texture for every GPU, and a manifest for each detail.
std::vector<LevelFile> packFilesOf(const std::filesystem::path& folder, const WarningSink& warn);

}  // namespace sconce
