#pragma once

#include <string_view>

#include "sconce/renderer.hpp"

namespace sconce::render {

/// By the name that its driver gives it.
DeviceClass classOfGpu(std::string_view name);

/// The default. Each doubling can double the texels that a slanted surface reads.
int anisotropyFor(DeviceClass device);

}  // namespace sconce::render
