#pragma once

#include "formats/interchange/source/source_model.hpp"

namespace sconce {

/// What a level has made of one part of a model. A bake may have split a part into several.
struct PlacedSurface {
    const Mesh* mesh = nullptr;
    int material = 0;  ///< The scene's.
    int page = -1;     ///< -1 where the probes light it.
    glm::vec4 rect{1, 1, 0, 0};
    int part = 0;
    glm::mat4 copyFromMesh{1};           ///< To its node, or with EXT_mesh_gpu_instancing to its copy of that.
    std::shared_ptr<const Mesh> joined;  ///< Owns `mesh`, if that is none of the scene's.
};

/// One use of a model, with all that the level now has of it.
struct PlacedModel : SourcePlacement {
    std::map<int, std::vector<PlacedSurface>> surfaces;  ///< By the model's node.
    std::map<int, int> actors;                           ///< The model's node that each of these moves, or -1.
    int wholeActor = -1;                                 ///< The one that is all of the model, if any.
};

/// Sorts a baked scene's instances and actors by the models that they came from. For those that came from none,
/// models are made up. The scene must outlive the result, and `sources` may be null.
std::vector<PlacedModel> placedModelsOf(const Scene& scene, const Sources* sources);

}  // namespace sconce
