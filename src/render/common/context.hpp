#pragma once

#include "render/common/shader_library.hpp"
#include "sconce/renderer.hpp"
#include "world/state.hpp"

namespace sconce::render {

/// What all passes share while they draw one world.
struct Context {
    gpu::Device& device;
    ShaderLibrary& shaders;
    const world::State& world;
    Detail detail;
    int samples;
    int anisotropy;
};

}  // namespace sconce::render
