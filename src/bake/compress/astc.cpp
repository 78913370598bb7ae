#include "bake/compress/astc.hpp"

#include "bake/compress/blocks.hpp"
#include "sconce/error.hpp"

namespace sconce {
namespace {

constexpr astcenc_swizzle kRgba{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

void checkAstc(astcenc_error status) {
    if (status != ASTCENC_SUCCESS) throw Error("ASTC", astcenc_get_error_string(status));
}

// Later versions of astcenc spell this setting with one underscore fewer.
float& secondPlaneCorrelation(auto& config) {
    if constexpr (requires { config.tune_2plane_early_out_limit_correlation; }) {
        return config.tune_2plane_early_out_limit_correlation;
    } else {
        return config.tune_2_plane_early_out_limit_correlation;
    }
}

}  // namespace

AstcCodec::AstcCodec(AstcContent content, bool hasty) {
    const astcenc_profile profile = content == AstcContent::SrgbColor ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR;
    const float preset = content == AstcContent::Light ? ASTCENC_PRE_MEDIUM
                         : hasty                       ? ASTCENC_PRE_FASTEST
                                                       : ASTCENC_PRE_FAST;
    checkAstc(astcenc_config_init(profile, 6, 6, 1, preset, 0, &config_));
    if (content == AstcContent::Light) {
        // Search on until the error is under half a code. The presets stop at several, which would show as bands.
        config_.tune_db_limit = 56;
        return;
    }
    // On textures, these limits cost about 0.1 dB, and more than halve the time that a normal map takes.
    config_.tune_candidate_limit = hasty ? 1 : 2;
    config_.tune_refinement_limit = hasty ? 1 : 2;
    config_.tune_partition_count_limit = hasty || content == AstcContent::Data ? 1 : 2;
    if (hasty) {
        config_.tune_block_mode_limit = 25;  // The commonest modes, as a percentile.
        config_.tune_db_limit = 25;
        secondPlaneCorrelation(config_) = 0;  // Never tries a second plane of weights.
    }
}

astcenc_context* AstcCodec::threadContext() {
    auto& owner = contexts_.local();
    if (!owner) {
        astcenc_context* context = nullptr;
        checkAstc(astcenc_context_alloc(&config_, 1, &context));
        owner.reset(context, astcenc_context_free);
    }
    return owner.get();
}

AstcCodec::Block AstcCodec::encode(Texels texels) {
    void* slice = texels.data();
    astcenc_image image{6, 6, 1, ASTCENC_TYPE_F32, &slice};
    Block block{};
    checkAstc(astcenc_compress_image(threadContext(), &image, &kRgba, block.data(), block.size(), 0));
    return block;
}

void AstcCodec::decode(std::span<const std::uint8_t> blocks, int width, int height, void* texels) {
    astcenc_image image{static_cast<unsigned>(width), static_cast<unsigned>(height), 1, ASTCENC_TYPE_F32, &texels};
    checkAstc(astcenc_decompress_image(threadContext(), blocks.data(), blocks.size(), &image, &kRgba, 0));
}

AstcCodec::Texels AstcCodec::decode(const std::uint8_t* block) {
    Texels texels{};
    decode({block, sizeof(Block)}, 6, 6, texels.data());
    return texels;
}

Bytes AstcCodec::encode(const ByteImage& image) {
    return encodeEachBlock<6>(image, PixelFormat::Astc6x6, [&](const auto& bytes, std::uint8_t* out) {
        Texels texels;
        std::ranges::transform(bytes, texels.begin(), [](BytePixel texel) { return glm::vec4(texel) / 255.0f; });
        std::ranges::copy(encode(texels), out);
    });
}

HdrImage AstcCodec::decode(const Bytes& blocks, int width, int height) {
    HdrImage image(width, height);
    decode(blocks, width, height, image.pixels.data());
    return image;
}

}  // namespace sconce
