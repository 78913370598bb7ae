#pragma once

#include <filesystem>
#include <ostream>

#include "workshop/palette.hpp"
#include "workshop/shapes.hpp"

// These throw where a file cannot be written.

namespace workshop {

void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// Makes the folder, and writes NAME.obj for each model, with the materials and textures that they share.
void writeModels(const std::filesystem::path& folder, const std::map<std::string, Model>& models,
                 const Palette& palette);

}  // namespace workshop
