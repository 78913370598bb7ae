#pragma once

#include <map>

#include "render/common/context.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::render {

/// A probe's light as `probes.glsl` reads it.
using ProbeTexels = std::array<glm::vec4, 6>;

/// The first two bands of harmonics in colour, the third as brightness alone, and the beam.
ProbeTexels harmonicTexels(const ProbeLight& light);

/// The probes' light over each actor, and over each other instance that they light, as a small 3D texture.
class ProbeVolumes {
public:
    explicit ProbeVolumes(const Context& context) : context_(context) {}

    /// Frees the volumes of what has been hidden or removed.
    void update();
    /// Resamples the volume that an instance lies in, if its object has moved or the light has changed.
    /// This must not come between the bindings of a draw.
    void refresh(int instance, const world::ProbeField& probes);
    /// Needs `refresh` first, and the program in use.
    void bind(const gpu::Program& program, int instance, const glm::dvec3& eye) const;

private:
    struct Volume {
        Stamp placed = 0;
        std::optional<std::uint64_t> lightRevision;
        glm::mat4 worldFromFrame{1};  ///< With no scale.
        Bounds bounds;                ///< Of the object, in that frame.
        glm::dmat4 cellFromWorld{1};
        glm::ivec3 counts{0};
        float normalOffset = 0;
        gpu::Texture texture = gpu::Texture::forVolume();
    };

    /// The first instance of an actor stands for all of them.
    int keyOf(int instance) const;
    bool follow(int key, Volume& volume) const;
    void upload(Volume& volume);

    const Context& context_;
    std::map<int, Volume> volumes_;
    Stamp instancesSeen_ = 0;

    // Only so that their memory is reused.
    world::LightVolume sampled_;
    std::vector<glm::vec4> texels_;
};

}  // namespace sconce::render
