#pragma once

#include "render/particles/particle_batch.hpp"

namespace sconce::render {

/// Gives each quad the light where it is. If there are more than `readings` of them, those in one cell of a coarse
/// grid share the light at their mean place, which unlike the cell's middle is seldom inside a wall.
void lightQuads(std::span<ParticleQuad> quads, const glm::dvec3& eye, std::size_t readings,
                const LightAround& lightAround);

}  // namespace sconce::render
