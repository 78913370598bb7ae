#pragma once

#include "sconce/renderer.hpp"
#include "world/state.hpp"

namespace sconce::render {

/// All that a frame was drawn from, to tell whether another would differ.
class ShownFrame {
public:
    ShownFrame(const View& view, const world::State& world);

    /// `withTime` is what the renderer's own state makes of time passing.
    Change changeTo(const View& view, const world::State& world, Change withTime, bool showsParticles) const;

private:
    View view_;
    std::vector<Hud::Quad> hud_;
    std::vector<DebugLines::Line> lines_;
    Stamp world_;
    Stamp things_;
    Stamp textures_;
    double time_;
    std::size_t particles_;
};

}  // namespace sconce::render
