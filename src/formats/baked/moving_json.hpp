#pragma once

#include "formats/baked/file_list.hpp"
#include "sconce/scene.hpp"

namespace sconce {

/// A manifest's keys for actors, spawn points and emitters.
Json movingPartsJson(const Scene& scene);

/// Its keys for probes, reflections and layers, whose files it adds. The scene must outlive `files`.
Json bakedLightJson(const Scene& scene, FileList& files);

}  // namespace sconce
