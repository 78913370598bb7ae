#pragma once

#include <map>

#include "render/frame.hpp"
#include "world/light/probe_field.hpp"

namespace sconce::render {

/// The probes' light over each actor, and over each other instance that they light, as a small 3D texture.
class ProbeVolumes {
public:
    explicit ProbeVolumes(const Context& context) : context_(context) {}

    /// Resamples the volume that an instance lies in, if its object has moved or the light has changed.
    /// This must not come between the bindings of a draw.
    void refresh(int instance, const world::ProbeField& probes);
    /// Needs `refresh` first, and the program in use.
    void bind(const gpu::Program& program, int instance, const glm::dvec3& eye) const;

private:
    struct Volume {
        std::vector<int> instances;
        std::optional<std::uint64_t> transformRevision;
        std::optional<std::uint64_t> lightRevision;
        glm::mat4 worldFromFrame{1};  ///< With no scale.
        Bounds bounds;                ///< Of the object, in that frame.
        glm::dmat4 cellFromWorld{1};
        glm::ivec3 counts{0};
        float normalOffset = 0;
        gpu::Texture texture = gpu::Texture::forVolume();
    };

    /// An actor's index, or for an instance of none, a negative number.
    int keyOf(int instance) const;
    void groupInstances();
    bool follow(Volume& volume) const;
    void upload(Volume& volume);

    const Context& context_;
    std::map<int, Volume> volumes_;
    std::optional<std::uint64_t> contentRevision_;

    // Only so that their memory is reused.
    world::LightVolume sampled_;
    std::vector<glm::vec4> texels_;
};

}  // namespace sconce::render
