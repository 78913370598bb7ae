#pragma once

#include "render/frame.hpp"

namespace sconce::render {

/// Copies finished frames to the host. A shader works for any framebuffer, where a blit would depend on its format.
class Presenter {
public:
    explicit Presenter(const Context& context) : context_(context) {}

    /// `frame` shows `view`, and was drawn from `viewpoint`.
    void present(gpu::Target& frame, const View& view, const Viewpoint& viewpoint, const Destination& destination);

private:
    const Context& context_;
    std::array<const gpu::Program*, 4> programs_{};
};

}  // namespace sconce::render
