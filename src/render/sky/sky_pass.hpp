#pragma once

#include "render/frame.hpp"

namespace sconce::render {

/// Fills what the opaque passes before it left empty.
class SkyPass : public Pass {
public:
    explicit SkyPass(const Context& context) : context_(context) {}

    void drawOpaque(const Frame& frame) override;

private:
    const gpu::Program& programFor(Mode mode, std::size_t discCount);
    void listSunDiscs();

    const Context& context_;
    gpu::Texture image_;
    std::map<std::pair<Mode, std::size_t>, const gpu::Program*> programs_;
    std::vector<glm::vec4> discs_;  // As in sky.frag.
};

}  // namespace sconce::render
