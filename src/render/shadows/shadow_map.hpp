#pragma once

#include "render/shadows/bulb_finder.hpp"

namespace sconce::render {

inline constexpr gpu::Sampling kShadowSampling{.mips = false, .compare = true};

/// A shadow map that is out of date. Maps are kept between frames, and drawn again only when their light, their view
/// or their casters change. If its target has a tint, that takes what the level's glass passes.
struct ShadowMap {
    const gpu::ShadowTarget* target = nullptr;
    int layer = 0;
    Viewpoint viewpoint;
    Casters casters = Casters::All;
    const Bulb* bulb = nullptr;  ///< What it leaves out.
};

}  // namespace sconce::render
