#pragma once

#include "formats/common/json_node.hpp"
#include "formats/model/model.hpp"

namespace sconce {

/// Reads a scene file, and the models and images that it names by their paths from `folder`.
/// `Model::camera` is set only where a file placed one, and `Scene::camera` always.
Model readSceneFile(JsonDocument& document, const std::filesystem::path& folder, const Formats& formats,
                    const WarningSink& warn);

}  // namespace sconce
