#pragma once

#include <filesystem>

#include "sconce/actor.hpp"
#include "sconce/mesh.hpp"

namespace corridor {

/// Its meshes have vertex colours, and their joints are indices into `nodes`, which are not turned or scaled at rest.
struct Character {
    sconce::Mesh body;
    sconce::Mesh eyes;  ///< These glow.
    std::vector<sconce::Node> nodes;
    std::vector<sconce::Clip> clips;
};

/// A night porter, 1.8 m tall and facing +Z, with the clips Idle, Walk and Bite.
Character buildZombie();

/// Writes a .gltf file, and a .bin beside it.
void writeGltf(const Character& character, const std::filesystem::path& path);

}  // namespace corridor
