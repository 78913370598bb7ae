#pragma once

#include "render/common/context.hpp"

namespace sconce::render {

/// Draws a view's debug lines, last of all. Each is a quad, since OpenGL promises its own lines only one width.
class LinePass {
public:
    explicit LinePass(const Context& context) : context_(context) {}

    static void widenDepthRange(const DebugLines& lines, const Viewpoint& viewpoint, DepthRange& range);
    /// Widths are in the pixels of a picture with `shownRows`, whatever the render scale.
    void draw(const DebugLines& lines, const Viewpoint& viewpoint, int shownRows);

private:
    // As in line.vert.
    struct Segment {
        glm::vec4 fromAndWidth, to, color;
    };

    const Context& context_;
    std::vector<Segment> segments_;
    gpu::Buffer buffer_{gpu::BufferUse::Stream};
    gpu::VertexArray vertices_;
};

}  // namespace sconce::render
