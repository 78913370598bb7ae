#pragma once

#include <vector>

#include "assets/animation/rig.hpp"
#include "sconce/world.hpp"

namespace sconce::world {

/// What one actor is playing, and fading from. Its pose follows from the time alone, never from the steps to it.
class Animator {
public:
    static constexpr int kRest = -1;

    /// `clip` is an index into the prefab's clips, or `kRest`.
    void play(const Prefab& prefab, int clip, const PlayOptions& options, double now);

    int clip() const { return tracks_.back().clip; }
    bool hasEnded(double now) const;
    /// Whether the pose stays as it is from `now` on.
    bool isStill(double now) const { return tracks_.size() == 1 && (hasEnded(now) || tracks_[0].speed == 0); }

    /// Gives each node its pose, and forgets the clips that have faded out. `scratch` saves allocating.
    void pose(const Prefab& prefab, double now, std::vector<NodePose>& poses, std::vector<NodePose>& scratch);
    /// The same for the weights of its morph targets.
    void weigh(const Prefab& prefab, double now, NodeWeights& weights, NodeWeights& scratch) const;

private:
    struct Track {
        int clip = kRest;
        float duration = 0;
        bool loop = false;
        float speed = 0;
        double offset = 0;  // The clip's time when the world's is 0.
        double began = 0;
        float fade = 0;

        double elapsed(double now) const { return offset + speed * now; }
        float timeAt(double now) const;
        float weightAt(double now) const;
    };

    std::vector<Track> tracks_{Track()};  // Each fades in over all those before it.
};

}  // namespace sconce::world
