#include "world/animation/animator.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/wording.hpp"

namespace sconce::world {

double Animator::Track::lapsAt(double now) const {
    return options.loop && duration > 0 ? std::floor(elapsed(now) / duration) : 0;
}

float Animator::Track::timeAt(double now) const {
    return std::clamp(static_cast<float>(elapsed(now) - lapsAt(now) * duration), 0.0f, duration);
}

float Animator::Track::weightAt(double now) const {
    return now - began >= options.fade ? 1 : static_cast<float>((now - began) / options.fade);
}

Animator::Track Animator::trackOf(const Prefab& prefab, int clip, const PlayOptions& options) {
    assert(clip >= kRest && clip < std::ssize(prefab.clips));
    Track track{clip, options};
    if (clip == kRest) return track;
    track.duration = prefab.clips[clip].duration;
    if (options.rootMotion) track.root = RootMotion::of(prefab, prefab.clips[clip]);
    if (options.mask.empty()) return track;
    track.masked.resize(prefab.nodes.size());
    track.masked[indexOfName(namesOf(prefab.nodes), options.mask, "the mask", "node")] = true;
    for (std::size_t node = 0; node < prefab.nodes.size(); ++node) {
        if (const int parent = prefab.nodes[node].parent; parent >= 0 && track.masked[parent])
            track.masked[node] = true;
    }
    return track;
}

void Animator::play(const Prefab& prefab, int clip, const PlayOptions& options, double now) {
    if (Track& last = tracks_.back(); last.clip == clip && !options.restart && (clip == kRest || !hasEnded(now))) {
        // Any rounding here could step over an event, or back before one.
        const bool keepsPace = options.speed == last.options.speed && options.loop == last.options.loop;
        const double inLap = last.elapsed(now) - last.lapsAt(now) * last.duration;
        const double offset =
            keepsPace ? last.offset : std::clamp<double>(inLap, 0, last.duration) - options.speed * now;
        const double began = last.began;
        const float fade = last.options.fade;
        if (options.mask != last.options.mask || options.rootMotion != last.options.rootMotion)
            last = trackOf(prefab, clip, options);
        last.options = options;
        last.options.fade = fade;
        last.offset = offset;
        last.began = began;
        return;
    }
    Track track = trackOf(prefab, clip, options);
    track.offset = (options.speed < 0 ? track.duration - options.skip : options.skip) - options.speed * now;
    track.began = now;
    if (tracks_.back().weightAt(now) == 0) tracks_.pop_back();
    if (options.fade == 0) tracks_.clear();
    tracks_.push_back(std::move(track));
}

void Animator::save(const Prefab& prefab, double now, std::vector<PlayingClip>& clips) const {
    if (tracks_.size() == 1 && clip() == kRest) return;
    for (const Track& track : tracks_) {
        clips.push_back({track.clip == kRest ? "" : prefab.clips[track.clip].name, track.options, track.elapsed(now),
                         now - track.began});
    }
}

void Animator::restore(const Prefab& prefab, int clip, const PlayingClip& saved, bool isFirst, double now) {
    Track track = trackOf(prefab, clip, saved.options);
    track.offset = saved.time - saved.options.speed * now;
    track.began = now - saved.age;
    if (isFirst && track.weightAt(now) == 1) tracks_.clear();
    tracks_.push_back(std::move(track));
}

bool Animator::hasEnded(double now) const {
    const Track& track = tracks_.back();
    if (track.clip == kRest) return true;
    return !track.options.loop &&
           (track.options.speed < 0 ? track.elapsed(now) <= 0 : track.elapsed(now) >= track.duration);
}

void Animator::forEachEvent(const Prefab& prefab, double from, double to,
                            const std::function<void(const Clip::Event&, double time)>& fire) const {
    constexpr double kMostLaps = 100;  // So that a leap in time stays cheap.
    const Track& track = tracks_.back();
    if (track.clip == kRest || track.options.speed == 0 || to <= from) return;
    const double start = track.elapsed(from), end = track.elapsed(to);
    // An event at the very end of a clip is also at the start of the next lap.
    const double spare = track.options.loop && track.duration > 0 ? 1 : 0;
    const double firstLap = std::min(track.lapsAt(from), track.lapsAt(to)) - spare;
    const int laps = static_cast<int>(std::min(std::abs(track.lapsAt(to) - track.lapsAt(from)) + spare, kMostLaps));
    for (const Clip::Event& event : prefab.clips[track.clip].events) {
        for (int lap = 0; lap <= laps; ++lap) {
            const double time = (firstLap + lap) * track.duration + event.time;
            const bool passed = start < end ? start < time && time <= end : end <= time && time < start;
            constexpr double kRounding = 1e-9;
            const bool opens = track.began == from && std::abs(event.time - track.timeAt(from)) < kRounding &&
                               std::abs(time - start) < kRounding;
            if (passed || opens) fire(event, from + (time - start) / track.options.speed);
        }
    }
}

glm::vec3 Animator::rootMotion(const Prefab& prefab, double from, double to) const {
    glm::vec3 motion(0);
    for (const Track& track : tracks_) {
        glm::vec3 own(0);
        if (track.root) {
            const Clip& clip = prefab.clips[track.clip];
            const auto laps = static_cast<float>(track.lapsAt(to) - track.lapsAt(from));
            own = track.root->travelBy(clip, track.timeAt(to)) - track.root->travelBy(clip, track.timeAt(from)) +
                  laps * track.root->travelBy(clip, track.duration);
        }
        motion = glm::mix(motion, own * track.options.weight, track.weightAt((from + to) / 2));
    }
    return motion;
}

void Animator::forgetFaded(double now) {
    auto whole = tracks_.end() - 1;
    while (whole != tracks_.begin() && whole->weightAt(now) < 1) --whole;
    tracks_.erase(tracks_.begin(), whole);
}

template <class Value, class Sample>
void Animator::blendTracks(double now, std::vector<Value>& values, Scratch<Value>& scratch,
                           const Sample& sample) const {
    const auto playOver = [&](const Track& track, std::vector<Value>& below) {
        if (track.clip == kRest) return;
        if (track.masked.empty() && track.options.weight == 1) return sample(track, below);
        sample(track, scratch.sampled = below);
        for (std::size_t node = 0; node < below.size(); ++node) {
            if (track.masked.empty() || track.masked[node])
                blendTowards(below[node], scratch.sampled[node], track.options.weight);
        }
    };
    if (tracks_.size() > 1) scratch.below = values;
    playOver(tracks_.front(), values);
    for (auto track = tracks_.begin() + 1; track != tracks_.end(); ++track) {
        playOver(*track, scratch.fading = scratch.below);
        const float weight = track->weightAt(now);
        for (std::size_t node = 0; node < values.size(); ++node)
            blendTowards(values[node], scratch.fading[node], weight);
    }
}

void Animator::pose(const Prefab& prefab, double now, std::vector<NodePose>& poses, Scratch<NodePose>& scratch) const {
    blendTracks(now, poses, scratch, [&](const Track& track, std::vector<NodePose>& result) {
        sampleClip(prefab.clips[track.clip], track.timeAt(now), result);
        if (track.root) track.root->hold(prefab.clips[track.clip], track.timeAt(now), result);
    });
}

void Animator::weigh(const Prefab& prefab, double now, NodeWeights& weights,
                     Scratch<std::vector<float>>& scratch) const {
    blendTracks(now, weights, scratch, [&](const Track& track, NodeWeights& result) {
        sampleWeights(prefab.clips[track.clip], track.timeAt(now), result);
    });
}

}  // namespace sconce::world
