#pragma once

#include "sconce/scene.hpp"

namespace sconce::world {

/// Validates a scene, drops the instances that another `World` gave its actors, and makes the tangents that it lacks.
void prepare(Scene& scene);

/// Moves a prepared model's meshes, textures and materials to the end of the scene's, and returns a prefab of all its
/// instances and actors.
Prefab absorb(Scene& scene, Scene model);

}  // namespace sconce::world
