#pragma once

#include <cstdint>

namespace sconce {

struct Actor;
struct Decal;
struct Light;

/// Names one thing in a `World`. It never names another: once the thing has been removed the handle is refused, and
/// so it is by every other world.
template <class Thing>
struct Handle {
    int index = -1;  ///< Into the scene's list of such things.
    std::uint64_t generation = 0;

    explicit operator bool() const { return index >= 0; }
    bool operator==(const Handle&) const = default;
};

using ActorId = Handle<Actor>;
using DecalId = Handle<Decal>;
using LightId = Handle<Light>;

}  // namespace sconce
