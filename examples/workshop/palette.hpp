#pragma once

#include <functional>
#include <map>
#include <string>

#include "sconce/image.hpp"

namespace workshop {

inline constexpr float kParquetRepeat = 2.4f;  ///< In metres. Oak repeats every metre.
inline constexpr int kBookDesigns = 32;        ///< Side by side in books.png.

struct Palette {
    std::string materials;                                               ///< The text of an MTL file.
    std::map<std::string, std::function<sconce::ByteImage()>> textures;  ///< What paints each file that it names.
};

/// Plaster, woods, cloths and all else that the furniture is made of.
Palette homePalette();

}  // namespace workshop
