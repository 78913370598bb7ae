#pragma once

#include "formats/packed/packed_file.hpp"
#include "sconce/scene.hpp"

// How much a site may round. The scene is a baked one, with its textures packed.

namespace sconce {

/// The bits of fraction that keep a UV within a sixteenth of a texel of every map, or a 32nd of a lightmap's.
int uvBitsOf(const Scene& scene);
int lightmapUvBitsOf(const Scene& scene);

/// Spends bytes on the mips that a visitor is likely to see, and more freely the fewer texels a level has.
class MaterialPrecision {
public:
    explicit MaterialPrecision(const Scene& scene);

    packed::ImagePrecision of(int texture, const TextureUse& use) const;

private:
    float thrift_ = 1;
    std::vector<float> texelSides_;  ///< In metres, on the surfaces that show each texture. 0 where that is not known.
};

/// For the direction of a lightmap's light.
packed::ImagePrecision precisionOfDirections();

}  // namespace sconce
