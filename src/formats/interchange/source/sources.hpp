#pragma once

#include "formats/gltf/gltf.hpp"

// What an import keeps of a model for an export: see source_model.hpp.

namespace sconce {

/// Null, with a warning, if what Sconce does not draw of the file is damaged.
std::shared_ptr<const SourceModel> sourceOfGltf(const GltfFile& file, const GltfOutline& outline, const Model& model,
                                                const WarningSink& warn);

/// For a file whose materials only stand in for those that the model has been given since.
std::shared_ptr<const SourceModel> withMaterialsRenamed(const SourceModel& model,
                                                        const std::function<std::string(const std::string&)>& nameOf);

/// From its rig, with the names of its instances.
std::shared_ptr<const SourceModel> sourceOfModel(const Model& model);

}  // namespace sconce
