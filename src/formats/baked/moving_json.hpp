#pragma once

#include "formats/baked/file_list.hpp"
#include "sconce/baked_light.hpp"

namespace sconce {

/// A manifest's keys for actors, spawn points and emitters.
Json movingPartsJson(const Scene& scene);

/// Its keys for probes, reflections and layers, whose files it adds. `baked` must outlive `files`.
Json bakedLightJson(const Scene& scene, const BakedLight& baked, FileList& files);

}  // namespace sconce
