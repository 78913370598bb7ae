#pragma once

#include <cstdint>

#include "sconce/scene.hpp"

namespace sconce {

/// A scene that changes with time. Whatever would make it malformed throws `Error`, and changes nothing.
class World {
public:
    /// Counts the changes of each kind, so that a renderer redoes only the work that they spoil.
    struct Revisions {
        std::uint64_t transforms = 0;
        std::uint64_t materials = 0;
        std::uint64_t lights = 0;

        bool operator==(const Revisions&) const = default;
    };

    explicit World(Scene scene);

    const Scene& scene() const { return scene_; }
    const Revisions& revisions() const { return revisions_; }

    /// Seconds since the level began.
    double time() const { return time_; }
    void advance(double seconds) { time_ += seconds; }

    // Each takes an index into the scene's list of such things.
    void setTransform(int instance, const glm::mat4& worldFromObject);
    void setMaterial(int index, const Material& material);
    void setLight(int index, const Light& light);

private:
    Scene scene_;
    Revisions revisions_;
    double time_ = 0;
};

}  // namespace sconce
