#pragma once

#include "render/frame.hpp"

namespace sconce::render {

/// Fills what the opaque passes before it left empty.
class SkyPass : public Pass {
public:
    explicit SkyPass(const Context& context) : context_(context) {}

    void drawOpaque(const Frame& frame) override;

private:
    const gpu::Program& programFor(Mode mode);
    void setSunDiscs(const gpu::Program& program) const;

    const Context& context_;
    gpu::Texture image_;
    std::array<const gpu::Program*, kModeCount> programs_{};
};

}  // namespace sconce::render
