#pragma once

// Sconce finds, reads and decodes a model's files itself.
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define tinygltf sconce_tinygltf  // A game may compile its own.
#include <tiny_gltf.h>
