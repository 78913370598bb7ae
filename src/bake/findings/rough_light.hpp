#pragma once

#include "bake/trace/tracer.hpp"

namespace sconce::baking {

/// Tells a bright place from a dark one by a few short paths. Every switch is on, and every lamp and emitter is taken
/// for a point that shines all round.
class RoughLight {
public:
    struct Brightness {
        float daylight = 0;  ///< From the suns and the sky.
        float lamplight = 0;

        bool any() const { return daylight > 0 || lamplight > 0; }
    };

    RoughLight(const Tracer& tracer, const Atlas& atlas, std::span<const Light> lights);

    /// The mean over all directions. `tracer` says how the doors stand.
    Brightness at(const Tracer& tracer, const glm::vec3& point, int paths) const;

private:
    struct Source {
        glm::vec3 place;  ///< For a sun, the way to it.
        float power;
        float bulbRadius = 0;  ///< Nothing this near casts a shadow.
    };

    std::vector<Source> suns_, lamps_;
};

}  // namespace sconce::baking
