#pragma once

#include "render/common/context.hpp"

namespace sconce::render {

/// Copies a finished frame to the host. A shader works for any framebuffer, where a blit would depend on its format.
/// `frame` shows `view`, and was drawn from `viewpoint`.
void present(gpu::Target& frame, const View& view, const Viewpoint& viewpoint, const Destination& destination,
             gpu::Device& device, ShaderLibrary& shaders);

}  // namespace sconce::render
