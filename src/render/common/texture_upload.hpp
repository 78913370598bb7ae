#pragma once

#include <string>

#include "gpu/device.hpp"

// An image that is larger than the GPU takes is uploaded from the first mip that fits.

namespace sconce::render {

/// Throws `Error`, under `name`, if the GPU lacks the texture's format.
gpu::Texture uploadFitted(const PackedTexture& packed, const std::string& name, const gpu::Capabilities& capabilities);
gpu::Texture uploadFitted(const HdrImage& image, const gpu::Capabilities& capabilities);

}  // namespace sconce::render
