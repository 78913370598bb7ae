#pragma once

#include <string>
#include <vector>

#include "sconce/handle.hpp"

namespace sconce {

inline constexpr int kAnimationLayers = 8;

struct PlayOptions {
    float fade = 0.2f;     ///< The seconds over which it takes over from what its layer was playing.
    float speed = 1;       ///< Negative plays it backwards, from its end.
    bool loop = true;      ///< Otherwise it holds its last pose.
    float skip = 0;        ///< Starts this many of the clip's seconds in, so that a crowd need not walk in step.
    bool restart = false;  ///< Otherwise a clip that is still playing goes on, with these options.
    int layer = 0;         ///< Each layer plays one clip, over those of the lower layers.
    std::string mask;      ///< A node. The clip moves only that and all that hangs from it.
    float weight = 1;      ///< From 0 to 1: how far it replaces the lower layers.
    /// On layer 0, keeps the model over its origin, and gives its travel along the ground to `World::rootMotion`.
    bool rootMotion = false;
};

/// A clip that an actor plays, or is fading from.
struct PlayingClip {
    std::string name;     ///< Empty where the layer rests.
    PlayOptions options;  ///< `skip` and `restart` are not used.
    double time = 0;      ///< In the clip's seconds, with all laps counted.
    double age = 0;       ///< The seconds since it was started.
};

/// One of a clip's events, which an actor has just played past.
struct AnimationEvent {
    ActorId actor;
    std::string name;
    std::string clip;
    double time = 0;  ///< The world's.
};

}  // namespace sconce
