#include <sconce/landscape.hpp>  // The snippet includes it too, which inside a function must do nothing.
#include <sconce/world.hpp>

using namespace sconce;

void terrainSnippet(const World& world, const Image<float>& heights, float x, float z, glm::vec3 eye,
                    glm::vec3 direction) {
#include "terrain.inc"
}
