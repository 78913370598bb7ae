#pragma once

#include <deque>

#include "render/common/context.hpp"

namespace sconce::render {

/// Whether there is a stage at all.
bool changesPicture(const Post& post);

/// What `present.frag` does to a picture as it copies it. Only bloom takes passes of its own, and the picture in
/// linear light. The rest work on the tone-mapped one, so that a fade which begins changes nothing else.
class PostStage {
public:
    PostStage(gpu::Device& device, ShaderLibrary& shaders) : device_(device), shaders_(shaders) {}

    // These make the textures that `bind` needs. The frame must be resolved.
    void prepareGrading(const Post& post);
    void drawBloom(const Post& post, const gpu::Target& frame, const Display& display);

    static void addFeatures(const Post& post, const Display& display, Features& features);
    /// Needs the program in use.
    void bind(const Post& post, const Display& display, const gpu::Program& program) const;

private:
    gpu::Device& device_;
    ShaderLibrary& shaders_;
    std::deque<std::optional<gpu::Target>> halves_;  // Each is half as large as the one before.
    std::shared_ptr<const ByteImage> table_;
    gpu::Texture grading_;
};

}  // namespace sconce::render
