#pragma once

#include <string_view>

namespace sconce::render {

/// The text of a file in `shaders/`, embedded at build time. Empty if there is none.
std::string_view shaderFile(std::string_view name);

}  // namespace sconce::render
