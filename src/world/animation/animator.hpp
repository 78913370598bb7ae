#pragma once

#include <functional>
#include <vector>

#include "sconce/animation.hpp"
#include "world/animation/root_motion.hpp"

namespace sconce::world {

/// What one layer of an actor is playing, and fading from. Its pose follows from the time alone, never from the steps
/// to it.
class Animator {
public:
    static constexpr int kRest = -1;

    /// Lists that are only kept to save allocating.
    template <class Value>
    struct Scratch {
        std::vector<Value> below, fading, sampled;
    };

    /// `clip` is an index into the prefab's clips, or `kRest`. Throws `Error` for a mask that is no node.
    void play(const Prefab& prefab, int clip, const PlayOptions& options, double now);

    /// Adds its tracks to the list.
    void save(const Prefab& prefab, double now, std::vector<PlayingClip>& clips) const;
    /// Takes those in the same order. The first replaces all that was playing.
    void restore(const Prefab& prefab, int clip, const PlayingClip& saved, bool isFirst, double now);

    int clip() const { return tracks_.back().clip; }
    float timeAt(double now) const { return tracks_.back().timeAt(now); }
    bool hasEnded(double now) const;
    /// Whether the pose stays as it is from `now` on.
    bool isStill(double now) const { return tracks_.size() == 1 && (hasEnded(now) || tracks_[0].options.speed == 0); }

    /// Calls `fire` with each event of the clip that is passed between two of the world's times, and when.
    void forEachEvent(const Prefab& prefab, double from, double to,
                      const std::function<void(const Clip::Event&, double time)>& fire) const;
    /// In the prefab's space.
    glm::vec3 rootMotion(const Prefab& prefab, double from, double to) const;

    void forgetFaded(double now);
    /// Each takes what the lower layers have made of every node, and plays over that.
    void pose(const Prefab& prefab, double now, std::vector<NodePose>& poses, Scratch<NodePose>& scratch) const;
    void weigh(const Prefab& prefab, double now, NodeWeights& weights, Scratch<std::vector<float>>& scratch) const;

private:
    struct Track {
        int clip = kRest;
        PlayOptions options{.fade = 0};
        float duration = 0;
        std::vector<bool> masked;  // For each node, whether it may move. Empty for all.
        std::optional<RootMotion> root;
        double offset = 0;  // The clip's time when the world's is 0.
        double began = 0;

        double elapsed(double now) const { return offset + options.speed * now; }
        double lapsAt(double now) const;
        float timeAt(double now) const;
        float weightAt(double now) const;
    };

    static Track trackOf(const Prefab& prefab, int clip, const PlayOptions& options);

    template <class Value, class Sample>
    void blendTracks(double now, std::vector<Value>& values, Scratch<Value>& scratch, const Sample& sample) const;

    std::vector<Track> tracks_{Track()};  // Each fades in over all those before it.
};

}  // namespace sconce::world
