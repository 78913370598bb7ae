#pragma once

#include "render/common/context.hpp"

namespace sconce::render {

/// Fills what the opaque passes before it left empty.
class SkyPass {
public:
    explicit SkyPass(const Context& context) : context_(context) {}

    void draw(const Drawing& drawing);

private:
    const Context& context_;
    gpu::Texture image_;
    Stamp skySeen_ = 0;
};

}  // namespace sconce::render
