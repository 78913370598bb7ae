#pragma once

#include "render/common/context.hpp"

namespace sconce::render {

/// The picture in a horizontal floor, for `Instance::planarReflection`.
class PlanarMirror {
public:
    explicit PlanarMirror(const Context& context) : context_(context) {}

    /// Leaves no picture.
    void clear() { height_.reset(); }

    /// Starts the picture in a floor at this height, below the eye. Returns the mirrored view.
    Viewpoint begin(const Viewpoint& viewpoint, double height);
    /// Draw the depth of the direct view into the first of these, and the mirrored view into the second.
    void bindDirectView() const { distances_->bind(); }
    void bindMirroredView() const { view_->bind(); }
    void finish(const Viewpoint& direct, const Viewpoint& mirrored, double height);

    /// Whether the picture is for a floor whose top is at this height.
    bool isFor(double height) const;
    /// Needs the program in use.
    void bind(const gpu::Program& program) const;

private:
    const Context& context_;
    std::optional<double> height_;
    std::optional<gpu::Target> view_;
    // These two are multiplied by their alpha, which is 0 where the floor is hidden. See `mirror_mask.frag`.
    std::optional<gpu::Target> picture_;
    std::optional<gpu::Target> distances_;
    glm::mat4 clipFromRelative_{1};
    glm::vec2 scales_{0};
};

}  // namespace sconce::render
