#pragma once

#include "io/level/baked_model.hpp"

namespace sconce {

/// Writes what `readBakedModel` reads: the static and detail instances if `layout.lightmapped`, and else the dynamic.
void writeBakedModel(const Scene& scene, BakedModelLayout layout, const std::filesystem::path& path);

}  // namespace sconce
