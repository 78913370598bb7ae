#include <sconce/world.hpp>

using namespace sconce;

void librarySnippet(World& world, glm::vec3 eye, glm::vec3 aim, float seconds) {
#include "library.inc"
}
