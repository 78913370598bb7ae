#include "render/post/post_stage.hpp"

namespace sconce::render {
namespace {

gpu::Texture volumeOf(const ByteImage& table) {
    const int side = table.height;
    std::vector<glm::vec4> texels(table.pixels.size());
    for (int i = 0; i < side * side * side; ++i)
        texels[i] = glm::vec4(table.at(i % side + i / (side * side) * side, i / side % side)) / 255.0f;
    gpu::Texture volume = gpu::Texture::forVolume();
    volume.writeVolume(glm::ivec3(side), texels);
    return volume;
}

}  // namespace

bool changesPicture(const Post& post) {
    return post.bloom > 0 || post.grading || post.vignette > 0 || post.fade > 0;
}

void PostStage::prepareGrading(const Post& post) {
    if (std::exchange(table_, post.grading) != post.grading) grading_ = table_ ? volumeOf(*table_) : gpu::Texture();
}

// The chain ends at a share of the picture's height, so the glow looks the same at any resolution.
void PostStage::drawBloom(const Post& post, const gpu::Target& frame, const Display& display) {
    if (post.bloom == 0) return;
    // A GPU without float targets has only the tone-mapped picture, in which nothing is brighter than white.
    const float threshold = display.enabled
                                ? std::min(post.bloomThreshold, HighlightCurve::kShoulder)
                                : post.bloomThreshold / std::max(display.exposure, std::numeric_limits<float>::min());
    constexpr int kFewestRows = 8;
    constexpr float kShareOfWider = 0.6f;
    const auto step = [&](const gpu::Target& from, const char* feature, gpu::Blend blend) {
        const gpu::Program& program = shaders_.use("fullscreen.vert", "bloom.frag", Features().add(feature));
        program.set("uSource", from.color(), {.mips = false});
        program.set("uTexel", 1.0f / glm::vec2(from.layout().size));
        program.set("uThreshold", threshold);
        program.set("uShare", kShareOfWider);
        device_.drawFullscreen({.depthTest = false, .depthWrite = false, .blend = blend});
    };
    std::vector<const gpu::Target*> chain{&frame};
    do {
        if (halves_.size() < chain.size()) halves_.emplace_back();
        const gpu::Target& half = gpu::fitTarget(
            halves_[chain.size() - 1],
            {.size = (chain.back()->layout().size + 1) / 2, .format = frame.layout().format, .hasDepth = false});
        half.bindToReplace();
        step(*chain.back(), chain.size() == 1 ? "FIRST" : "DOWN", gpu::Blend::None);
        chain.push_back(&half);
    } while (chain.back()->layout().size.y >= 2 * kFewestRows);
    for (std::size_t i = chain.size() - 1; i > 1; --i) {
        chain[i - 1]->bind();
        step(*chain[i], "UP", gpu::Blend::Over);
    }
}

void PostStage::addFeatures(const Post& post, const Display& display, Features& features) {
    features.add("POST", changesPicture(post)).add("BLOOM", post.bloom > 0).add("GRADING", post.grading != nullptr);
    features.add("TONE_MAP", post.bloom > 0 && !display.enabled);
}

void PostStage::bind(const Post& post, const Display& display, const gpu::Program& program) const {
    setToneCurve(program, display);
    if (const auto half = halves_.begin(); post.bloom > 0 && *half)
        program.set("uBloom", (*half)->color(), {.mips = false});
    program.set("uBloomShare", post.bloom);
    program.set("uGrading", grading_, {.mips = false});
    program.set("uVignette", post.vignette);
    program.set("uFade", glm::vec4(post.fadeColor, post.fade));
}

}  // namespace sconce::render
