#pragma once

#include <span>
#include <vector>

#include "sconce/material.hpp"

namespace sconce {

/// How materials read a texture, which decides how it is filtered and compressed.
struct TextureUse {
    glm::bvec4 channels{false};   ///< Those that are read.
    bool srgb = false;            ///< R, G and B are a colour.
    bool normal = false;          ///< R and G are a normal's X and Y.
    bool nearest = false;         ///< It is magnified without filtering.
    bool alphaIsOpacity = false;  ///< Its colour never shows where alpha is 0.
    int maskChannel = -1;         ///< The channel that an alpha test reads, if any.
    float maskCutoff = 0.5f;      ///< The least value of that channel that passes the test.

    bool used() const { return channels != glm::bvec4(false); }
};

/// How `material` reads the texture in `slot`.
TextureUse useOf(const Material& material, MapSlot slot);
TextureUse useOf(const Shader::Sampler& sampler);

/// For each texture, the uses of all its materials together. The first mask decides the cutoff.
std::vector<TextureUse> textureUses(std::span<const Material> materials, std::size_t textureCount);

}  // namespace sconce
