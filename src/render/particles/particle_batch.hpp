#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "render/common/viewpoint.hpp"
#include "world/particles/particle_system.hpp"

namespace sconce::render {

/// As in particle.vert.
struct ParticleQuad {
    glm::vec3 position;  ///< Relative to the eye.
    float scale;
    float style;                         ///< Where its emitter's keys start, in the table of styles.
    std::array<std::uint16_t, 2> phase;  ///< Its share of its life, and of a turn.
    std::array<std::uint16_t, 3> light;  ///< Half floats.
    std::uint16_t sprite;                ///< Quads with the same one can be drawn together.
};

/// The light at a place in the world, as a mean over all normals.
using LightAround = std::function<glm::vec3(const glm::vec3& position)>;

/// The living particles in front of a viewpoint, in the order in which to draw them. It keeps its memory.
class ParticleBatch {
public:
    struct Source {
        const world::ParticleSystem* system = nullptr;
        int style = 0;
        int sprite = 0;
    };

    /// Lists the sources one after another, unless it is to sort them all from back to front.
    void build(std::span<const Source> sources, const Viewpoint& viewpoint, bool sort, const LightAround& lightAround);

    std::span<ParticleQuad> quads() { return {quads_.data(), count_}; }

private:
    void addSystem(const Source& source, const Viewpoint& viewpoint);
    void sortByDepth();

    std::size_t count_ = 0;
    std::vector<ParticleQuad> quads_;
    std::vector<ParticleQuad> unsorted_;
    std::vector<std::uint32_t> keys_;
    std::vector<std::uint32_t> order_;
};

/// Where sorting has mingled several sprites so finely that drawing would take too many calls, this gathers each sprite
/// within thin slices of depth.
void limitRuns(std::span<ParticleQuad> sorted, std::size_t spriteCount);

}  // namespace sconce::render
