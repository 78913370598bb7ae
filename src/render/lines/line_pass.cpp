#include "render/lines/line_pass.hpp"

namespace sconce::render {

void LinePass::widenDepthRange(const DebugLines& lines, const Viewpoint& viewpoint, DepthRange& range) {
    constexpr float kNearest = 0.05f;  // Nearer ones are clipped, for the sake of the depth buffer's precision.
    for (const DebugLines::Line& line : lines.lines()) {
        const Box box = boxAround({glm::min(line.from, line.to), glm::max(line.from, line.to)});
        if (!viewpoint.sees(box)) continue;
        const DepthRange depths = viewpoint.depthsOf(box);
        range.nearest = std::min(range.nearest, std::max(depths.nearest, kNearest));
        range.farthest = std::max(range.farthest, depths.farthest);
    }
}

void LinePass::draw(const DebugLines& lines, const Viewpoint& viewpoint, int shownRows) {
    const glm::dvec3& eye = viewpoint.eye();
    const Viewpoint& lens = viewpoint.eyes().front();
    const auto rows = static_cast<float>(lens.rows());
    // A line that the scale made thinner than a pixel would break up.
    const auto scaled = [&](float width) {
        return std::max(width * rows / static_cast<float>(shownRows), std::min(width, 1.0f));
    };
    for (const bool onTop : {false, true}) {
        segments_.clear();
        for (const auto& [from, to, style] : lines.lines()) {
            if (style.onTop == onTop)
                segments_.push_back(
                    {{glm::dvec3(from) - eye, scaled(style.width)}, {glm::dvec3(to) - eye, 0}, style.color});
        }
        if (segments_.empty()) continue;
        const gpu::Program& program = context_.shaders.use("line.vert", "line.frag", {});
        program.set("uHalfPixels", glm::vec2(lens.halfExtent().x / lens.halfExtent().y, 1) * (rows / 2));
        buffer_.write(segments_);
        vertices_.setInstanceVectors(buffer_, 0, sizeof(Segment));
        context_.device.setState(
            {.cull = gpu::Cull::None, .depthTest = !onTop, .depthWrite = false, .blend = gpu::Blend::Over});
        context_.device.drawUnindexed(vertices_, 4, segments_.size(), gpu::Primitive::TriangleStrip);
    }
}

}  // namespace sconce::render
