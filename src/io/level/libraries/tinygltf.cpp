#include <fstream>  // tinygltf's writer needs it even without a file system.

#define TINYGLTF_IMPLEMENTATION
#include "io/level/libraries/tinygltf.hpp"
