#pragma once

#include <glm/vec3.hpp>

#include "sconce/lightmap.hpp"

namespace sconce {

/// The values that a mip stores, with no sRGB curve undone. Channels that its format lacks are 0, and alpha is 1.
HdrImage unpackTexture(const PackedTexture& texture, int mip);

/// Reads one mip of a page's light as the shader does. The page must outlive it.
class LightSampler {
public:
    LightSampler(const Lightmap& page, int mip);

    glm::vec3 at(const glm::vec2& uv) const;
    /// At the centre of each texel.
    HdrImage image() const;

private:
    glm::vec3 decode(const glm::vec3& texel, const glm::vec2& uv) const;

    const Lightmap& page_;
    HdrImage light_;
    HdrImage chroma_;
};

/// What the shader computes at the centres of a mip's texels.
HdrImage unpackLight(const Lightmap& lightmap, int mip);

}  // namespace sconce
