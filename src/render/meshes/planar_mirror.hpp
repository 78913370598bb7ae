#pragma once

#include "gpu/target.hpp"
#include "render/frame.hpp"

namespace sconce::render {

/// The picture in a level floor, for `Instance::planarReflection`.
class PlanarMirror {
public:
    explicit PlanarMirror(const Context& context) : context_(context) {}

    /// Draws what a frame sees in a floor at this height, below its eye. It leaves its own target bound.
    void draw(const Frame& frame, double height);
    void forget() { height_.reset(); }

    /// Whether the picture is for a floor whose top is at this height.
    bool isFor(double height) const;
    /// Needs the program in use.
    void bind(const gpu::Program& program) const;

private:
    void resize(const Viewpoint& viewpoint);

    const Context& context_;
    std::optional<double> height_;
    std::array<const gpu::Program*, 2> programs_{};
    std::optional<gpu::Target> view_;
    // These two are multiplied by their alpha, which is 0 where the floor is hidden. See `mirror_mask.frag`.
    std::optional<gpu::Target> picture_;
    std::optional<gpu::Target> distances_;
    glm::mat4 clipFromRelative_{1};
    glm::vec2 scales_{0};
};

}  // namespace sconce::render
