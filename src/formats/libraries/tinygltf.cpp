#include <fstream>  // tinygltf's writer needs it even without a file system.

#define TINYGLTF_IMPLEMENTATION
#include "formats/libraries/tinygltf.hpp"
