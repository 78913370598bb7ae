#pragma once

#include <filesystem>

#include "sconce/image.hpp"

// All of these throw `Error` when they fail.

namespace sconce {

/// Reads a PNG, JPEG, TGA, BMP, GIF or PSD file. Grey is copied to R, G and B.
ByteImage loadImage(const std::filesystem::path& path);

/// Reads a Radiance .hdr file, or any that `loadImage` takes, as linear light.
HdrImage loadHdrImage(const std::filesystem::path& path);

/// Reads a colour-grading table: a .cube file, or an image of N squares of N pixels in a row. It gives such an image,
/// in which red rises to the right within a square, green downwards, and blue from square to square.
ByteImage loadColorTable(const std::filesystem::path& path);

Bytes encodePng(const ByteImage& image);
void savePng(const ByteImage& image, const std::filesystem::path& path);

}  // namespace sconce
