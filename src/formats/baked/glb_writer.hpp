#pragma once

#include "formats/baked/baked_model.hpp"

namespace sconce {

/// The static and detail instances belong in a lightmapped model, and the dynamic in another. An actor's are in
/// neither.
bool belongsIn(BakedModelLayout layout, const Instance& instance);

// Each writes what `BakedModelReader` reads.
void writeBakedModel(const Scene& scene, BakedModelLayout layout, const std::filesystem::path& path);
void writeBakedPrefabs(const Scene& scene, BakedModelLayout layout, const std::filesystem::path& path);

}  // namespace sconce
