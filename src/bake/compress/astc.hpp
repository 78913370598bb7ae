#pragma once

#include <array>
#include <memory>

#include <astcenc.h>
#include <tbb/enumerable_thread_specific.h>

#include "sconce/image.hpp"

namespace sconce {

struct AstcOptions {
    bool srgb = false;
    float effort = ASTCENC_PRE_FAST;
    float goodEnoughDecibels = 0;  ///< A block's search ends at this peak signal to noise ratio, if above the preset's.
};

/// astcenc, for 6x6 blocks in the LDR profile. Any number of threads may use it at once.
class AstcCodec {
public:
    using Texels = std::array<glm::vec4, 36>;  ///< From 0 to 1.
    using Block = std::array<std::uint8_t, 16>;

    explicit AstcCodec(const AstcOptions& options = {});

    Block encode(Texels texels);
    Texels decode(const std::uint8_t* block);

    Bytes encode(const ByteImage& image);
    HdrImage decode(const Bytes& blocks, int width, int height);

private:
    struct ContextDeleter {
        void operator()(astcenc_context* context) const { astcenc_context_free(context); }
    };

    astcenc_context* threadContext();

    astcenc_config config_{};
    tbb::enumerable_thread_specific<std::unique_ptr<astcenc_context, ContextDeleter>> contexts_;
};

}  // namespace sconce
