#pragma once

#include "bake/compress/astc.hpp"

namespace sconce {

struct AstcTexels {
    AstcCodec::Texels values{};
    std::array<float, 36> weights{};  ///< How much each texel's squared error counts. With 0, it may become anything.
    /// Above 0, every red up to this means black, and a texel whose red is 0 must stay so.
    float lastBlack = 0;
};

/// The block with the least weighted error that a few tries find.
AstcCodec::Block fitAstcBlock(const AstcTexels& texels, AstcCodec& codec);

}  // namespace sconce
