#pragma once

#include "io/level/model.hpp"

namespace sconce {

/// Reads a scene file and the models and images that it names. `Model::camera` is set only where a file placed one,
/// and `Scene::camera` always.
Model readSceneFile(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn);

}  // namespace sconce
