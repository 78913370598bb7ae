#include <sconce/bake.hpp>
#include <sconce/import.hpp>

using namespace sconce;

void bakingSnippet() {
#include "baking.inc"
}
