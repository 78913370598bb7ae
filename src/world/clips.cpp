// What actors play, and what that tells a game.

#include "core/checks.hpp"
#include "scene/validation/validation.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {
namespace {

void checkLayer(int layer, const char* call) {
    require(layer >= 0 && layer < kAnimationLayers, call, "the layer must be from 0 to 7");
}

void checkOptions(const PlayOptions& options, const char* call) {
    require(options.fade >= 0 && isFinite(glm::vec3(options.fade, options.speed, options.skip)), call,
            "its numbers must be finite, and the fade must not be negative");
    require(isWithin(options.weight, 0, 1), call, "the weight must be from 0 to 1");
    checkLayer(options.layer, call);
    require(!options.rootMotion || options.layer == 0, call, "only layer 0 gives root motion");
}

const world::Animator& layerOf(const world::State& state, ActorId actor, int layer, const char* call) {
    static const world::Animator resting;
    const std::vector<world::Animator>& layers = state.bodies[state.indexOf(actor)].layers;
    checkLayer(layer, call);
    return layer < std::ssize(layers) ? layers[layer] : resting;
}

}  // namespace

void World::play(ActorId actor, std::string_view clip, const PlayOptions& options) {
    const Prefab& prefab = state_->prefabOf(state_->indexOf(actor));
    checkOptions(options, "play");
    state_->play(actor.index, world::indexNamed(prefab.clips, "clip", clip), options);
}

void World::stop(ActorId actor, float fade, int layer) {
    const int index = state_->indexOf(actor);
    require(fade >= 0 && std::isfinite(fade), "stop", "the fade must be finite, and not negative");
    checkLayer(layer, "stop");
    state_->play(index, world::Animator::kRest, {.fade = fade, .layer = layer});
}

// A fade starts from the pose that there is, so only a cut shows before the next step.
void world::State::play(int actor, int clip, const PlayOptions& options) {
    Body& body = bodies[actor];
    if (options.layer >= std::ssize(body.layers)) body.layers.resize(options.layer + 1);
    body.layers[options.layer].play(prefabOf(actor), clip, options, time);
    body.still = false;
    if (options.fade == 0) pose(actor);
}

void world::State::animate(int actor, double from) {
    Body& body = bodies[actor];
    const Prefab& prefab = prefabOf(actor);
    body.rootMotion = body.layers[0].rootMotion(prefab, from, time);
    for (const Animator& layer : body.layers) {
        if (layer.clip() == Animator::kRest || prefab.clips[layer.clip()].events.empty()) continue;
        layer.forEachEvent(prefab, from, time, [&](const Clip::Event& event, double when) {
            events.push_back({idOf(actor), event.name, prefab.clips[layer.clip()].name, when});
        });
    }
    if (!body.still) pose(actor);
}

std::string_view World::playing(ActorId actor, int layer) const {
    const int clip = layerOf(*state_, actor, layer, "playing").clip();
    return clip == world::Animator::kRest ? std::string_view() : state_->prefabOf(actor.index).clips[clip].name;
}

float World::clipTime(ActorId actor, int layer) const {
    return layerOf(*state_, actor, layer, "clipTime").timeAt(time());
}

bool World::hasEnded(ActorId actor, int layer) const {
    return layerOf(*state_, actor, layer, "hasEnded").hasEnded(time());
}

std::vector<PlayingClip> World::clips(ActorId actor) const {
    std::vector<PlayingClip> all;
    const std::vector<world::Animator>& layers = state_->bodies[state_->indexOf(actor)].layers;
    for (int layer = 0; layer < std::ssize(layers); ++layer) {
        const std::size_t first = all.size();
        layers[layer].save(state_->prefabOf(actor.index), time(), all);
        for (PlayingClip& clip : std::span(all).subspan(first)) clip.options.layer = layer;
    }
    return all;
}

void World::setClips(ActorId actor, const std::vector<PlayingClip>& clips) {
    const Prefab& prefab = state_->prefabOf(state_->indexOf(actor));
    std::vector<world::Animator> layers(1);
    std::set<int> begun;
    for (const PlayingClip& saved : clips) {
        checkOptions(saved.options, "setClips");
        require(std::isfinite(saved.time) && std::isfinite(saved.age) && saved.age >= 0, "setClips",
                "times must be finite, and an age must not be negative");
        const int layer = saved.options.layer;
        const int clip =
            saved.name.empty() ? world::Animator::kRest : world::indexNamed(prefab.clips, "clip", saved.name);
        if (layer >= std::ssize(layers)) layers.resize(layer + 1);
        layers[layer].restore(prefab, clip, saved, begun.insert(layer).second, time());
    }
    state_->bodies[actor.index].layers = std::move(layers);
    state_->pose(actor.index);
}

void World::addEvent(int prefab, std::string_view clip, Clip::Event event) {
    validateIndex(prefab, scene().prefabs.size(), "addEvent", "prefab");
    std::vector<Clip>& clips = state_->scene.prefabs[prefab].clips;
    Clip& marked = clips[world::indexNamed(clips, "clip", clip)];
    validate(event, marked, "addEvent");
    marked.events.push_back(std::move(event));
}

const std::vector<AnimationEvent>& World::events() const {
    return state_->events;
}

glm::vec3 World::rootMotion(ActorId actor) const {
    const int index = state_->indexOf(actor);
    return glm::mat3(state_->worldFromPrefab(index)) * state_->bodies[index].rootMotion;
}

}  // namespace sconce
