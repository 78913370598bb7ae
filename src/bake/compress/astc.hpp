#pragma once

#include <array>
#include <memory>
#include <span>

#include <astcenc.h>
#include <tbb/enumerable_thread_specific.h>

#include "sconce/image.hpp"

namespace sconce {

/// Decides how a block is decoded, and how long the encoder searches for it.
enum class AstcContent { SrgbColor, Data, Light };

/// astcenc, for 6x6 blocks in the LDR profile. Any number of threads may use it at once.
class AstcCodec {
public:
    using Texels = std::array<glm::vec4, 36>;  ///< From 0 to 1.
    using Block = std::array<std::uint8_t, 16>;

    /// A hasty one takes about the first fit that it finds.
    explicit AstcCodec(AstcContent content, bool hasty = false);

    Block encode(Texels texels);
    Texels decode(const std::uint8_t* block);

    Bytes encode(const ByteImage& image);
    HdrImage decode(const Bytes& blocks, int width, int height);

private:
    void decode(std::span<const std::uint8_t> blocks, int width, int height, void* texels);
    astcenc_context* threadContext();

    astcenc_config config_{};
    tbb::enumerable_thread_specific<std::shared_ptr<astcenc_context>> contexts_;
};

}  // namespace sconce
