#pragma once

#include "formats/common/json_node.hpp"
#include "formats/model/model.hpp"

namespace sconce {

/// Reads a scene file and the models and images that it names. `Model::camera` is set only where a file placed one,
/// and `Scene::camera` always.
Model readSceneFile(const std::filesystem::path& path, const Formats& formats, const WarningSink& warn);

/// The same of one that is parsed already, and whose paths start at `folder`.
Model readSceneFile(JsonDocument& document, const std::filesystem::path& folder, const Formats& formats,
                    const WarningSink& warn);

}  // namespace sconce
