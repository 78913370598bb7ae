#pragma once

#include <functional>

#include <glm/glm.hpp>

#include "sconce/image.hpp"

// The colours of textures are sRGB, as a painter would pick them.

namespace workshop {

glm::vec3 hex(int code);

sconce::ByteImage paint(int width, int height, const std::function<glm::vec3(glm::vec2 uv)>& colorAt);

/// A normal map of `heightAt(uv)`, which is in the same units as `uv`.
sconce::ByteImage emboss(int size, const std::function<float(glm::vec2 uv)>& heightAt);

/// Noise from about -1 to 1 that repeats with the texture.
float noise(glm::vec2 uv, glm::vec2 frequency);

/// From 0 to 1 in streaks along U.
float grain(glm::vec2 uv);

/// A number from 0 to 1 that depends only on the arguments.
float chance(int first, int second = 0, int third = 0);

}  // namespace workshop
