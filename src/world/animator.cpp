#include "world/animator.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace sconce::world {

float Animator::Track::timeAt(double now) const {
    const double time = elapsed(now);
    return static_cast<float>(loop && duration > 0 ? time - std::floor(time / duration) * duration : time);
}

float Animator::Track::weightAt(double now) const {
    return now - began >= fade ? 1 : static_cast<float>((now - began) / fade);
}

void Animator::play(const Prefab& prefab, int clip, const PlayOptions& options, double now) {
    assert(clip >= kRest && clip < std::ssize(prefab.clips));
    if (Track& last = tracks_.back(); last.clip == clip && !options.restart) {
        last.offset = std::clamp(last.timeAt(now), 0.0f, last.duration) - options.speed * now;
        last.speed = options.speed;
        last.loop = options.loop;
        return;
    }
    if (tracks_.back().weightAt(now) == 0) tracks_.pop_back();
    if (options.fade == 0) tracks_.clear();
    const float duration = clip == kRest ? 0 : prefab.clips[clip].duration;
    const float start = options.speed < 0 ? duration - options.skip : options.skip;
    tracks_.push_back({clip, duration, options.loop, options.speed, start - options.speed * now, now, options.fade});
}

bool Animator::hasEnded(double now) const {
    const Track& track = tracks_.back();
    if (track.clip == kRest) return true;
    return !track.loop && (track.speed < 0 ? track.elapsed(now) <= 0 : track.elapsed(now) >= track.duration);
}

void Animator::pose(const Prefab& prefab, double now, std::vector<NodePose>& poses, std::vector<NodePose>& scratch) {
    auto whole = tracks_.end() - 1;
    while (whole != tracks_.begin() && whole->weightAt(now) < 1) --whole;
    tracks_.erase(tracks_.begin(), whole);

    const auto sample = [&](const Track& track, std::vector<NodePose>& result) {
        result.resize(prefab.nodes.size());
        for (std::size_t i = 0; i < result.size(); ++i) result[i] = prefab.nodes[i].rest;
        if (track.clip != kRest) sampleClip(prefab.clips[track.clip], track.timeAt(now), result);
    };
    sample(tracks_.front(), poses);
    for (auto track = tracks_.begin() + 1; track != tracks_.end(); ++track) {
        sample(*track, scratch);
        const float weight = track->weightAt(now);
        for (std::size_t i = 0; i < poses.size(); ++i) blendTowards(poses[i], scratch[i], weight);
    }
}

void Animator::weigh(const Prefab& prefab, double now, NodeWeights& weights, NodeWeights& scratch) const {
    const auto sample = [&](const Track& track, NodeWeights& result) {
        result.resize(prefab.nodes.size());
        for (std::size_t i = 0; i < result.size(); ++i) result[i] = prefab.nodes[i].weights;
        if (track.clip != kRest) sampleWeights(prefab.clips[track.clip], track.timeAt(now), result);
    };
    sample(tracks_.front(), weights);
    for (auto track = tracks_.begin() + 1; track != tracks_.end(); ++track) {
        sample(*track, scratch);
        const float share = track->weightAt(now);
        for (std::size_t node = 0; node < weights.size(); ++node) {
            for (std::size_t i = 0; i < weights[node].size(); ++i)
                weights[node][i] = glm::mix(weights[node][i], scratch[node][i], share);
        }
    }
}

}  // namespace sconce::world
