#pragma once

#include "bake/lightmap/transport.hpp"
#include "bake/trace/source_finder.hpp"

namespace sconce::baking {

/// What a ray meets.
struct Sight {
    Index patch = kNone;
    glm::vec3 emitted{0};
};

/// A ray that meets a shut door, and what it meets instead once that is open.
struct Glimpse {
    glm::vec3 direction{0};
    float weight = 0;  ///< Its solid angle over pi, times the cosine if it left a surface.
    Sight leaf;
    Sight beyond;
    int nextDoor = -1;  ///< If `beyond` is another door; then `further` is what that one hides.
    Sight further;

    /// The radiance that opening the door adds, where each patch reflects this much.
    glm::vec3 gain(std::span<const glm::vec3> reflected) const {
        return valueAt(reflected, beyond.patch) - valueAt(reflected, leaf.patch);
    }
};

/// The opening that one door fills. It is sampled like a lamp, so a room that it alone lights has little noise.
class Doorway {
public:
    Doorway(const Transport& transport, int door, const Bounds& leaf);

    int door() const { return door_; }

    /// The directions that hold the leaf. A point with no normal looks all ways.
    Cone coneFrom(const SurfacePoint& point) const;

    /// How far along a ray the middle of the door lies, if the ray passes within `slack` of the leaf.
    std::optional<float> crossing(const Ray& ray, float slack) const;

    /// Casts `count` rays over `coneFrom`, and appends those that meet the leaf. `sources` may share their light.
    void look(const SurfacePoint& point, int count, const glm::vec2& shift, const SourceFinder* sources,
              std::vector<Glimpse>& glimpses) const;

    /// A few for each patch that sees the door, for bouncing light through it.
    std::span<const Glimpse> glimpsesOf(Index patch) const {
        return std::span(glimpses_).subspan(firstGlimpses_[patch], firstGlimpses_[patch + 1] - firstGlimpses_[patch]);
    }
    /// The patches that have any.
    std::span<const Index> viewers() const { return viewers_; }

private:
    void linkPatches();

    const Transport& transport_;
    int door_;
    Bounds leaf_;
    Tracer open_;
    std::vector<Glimpse> glimpses_;
    std::vector<Index> firstGlimpses_;
    std::vector<Index> viewers_;
};

std::vector<Doorway> findDoorways(const Transport& transport, Job& job);

}  // namespace sconce::baking
