#pragma once

#include "formats/model/model.hpp"

namespace sconce {

// Each reads one format through Assimp, whatever the file's name.
Model readFbx(const std::filesystem::path& path, const WarningSink& warn);
Model readCollada(const std::filesystem::path& path, const WarningSink& warn);
Model readPly(const std::filesystem::path& path, const WarningSink& warn);
Model readStl(const std::filesystem::path& path, const WarningSink& warn);

}  // namespace sconce
