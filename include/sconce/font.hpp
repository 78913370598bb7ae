#pragma once

#include <filesystem>
#include <memory>

#include "sconce/image.hpp"

namespace sconce {

/// A typeface for `TextStyle`.
class Font;

/// Takes the bytes of a TrueType or OpenType file, which must be one that you trust: only its table of contents is
/// checked. The `fallback` gives the characters that it lacks. Throws `Error` for a file that is no font, or is cut
/// off.
std::shared_ptr<const Font> makeFont(Bytes file, std::shared_ptr<const Font> fallback = {});
std::shared_ptr<const Font> loadFont(const std::filesystem::path& path, std::shared_ptr<const Font> fallback = {});

}  // namespace sconce
