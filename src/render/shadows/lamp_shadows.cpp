#include "render/shadows/lamp_shadows.hpp"

#include <algorithm>
#include <cassert>

#include <glm/ext/matrix_transform.hpp>

#include "core/math.hpp"

namespace sconce::render {
namespace {

Viewpoint viewpointOfSpot(const Light& spot) {
    constexpr float kWidestCone = 80;  // No flat map reaches 90 degrees. Beyond this, the light has no shadows.
    constexpr float kBorder = 1;       // Keeps the filter inside the map.
    const float cone = spot.type == LightType::Area ? kWidestCone : std::clamp(spot.outerCone, 0.0f, kWidestCone);
    const float tangent = std::tan(glm::radians(cone + kBorder));
    return Viewpoint::perspective(spot.position, frameAround(-glm::normalize(spot.direction)), glm::vec2(tangent));
}

// What lies within a lamp's radius is part of it, and casts no shadow from it.
void fitDepthOfSpot(const Light& spot, const FitDepth& fitDepth, Viewpoint& viewpoint) {
    // An area light often lies in a wall, and a near plane that was fitted to that would leave the depths too coarse.
    constexpr float kAreaClearance = 0.02f;
    const float clear = spot.type == LightType::Area ? kAreaClearance : spot.radius;
    fitDepth(viewpoint);
    const DepthRange& fitted = viewpoint.depthRange();
    if (fitted.nearest < clear) viewpoint.fitDepth({clear, std::max(fitted.farthest, 2 * clear)});
}

bool showTheSame(const Viewpoint& a, const Viewpoint& b) {
    return a.eye() == b.eye() && a.forward() == b.forward() && a.halfExtent() == b.halfExtent();
}

bool isForSun(const LampShadows::Request& request) {
    return request.light->type == LightType::Directional;
}

}  // namespace

// A terrain has its own shadows for the brightest sun alone, so these maps take it in.
Box LampShadows::sunlitBounds() {
    if (terrain_ && !terrainBox_) terrainBox_ = boxAround(boundsOf(*terrain_));
    std::optional<Box> all = scene_.bounds();
    if (terrainBox_) addBox(all, *terrainBox_);
    return all.value_or(Box{.halfSize = glm::vec3(1)});
}

// Where maps are short, the finest are given up: the last covers everything.
void LampShadows::addCascades(const Request& sun, int most, const Viewpoint& viewpoint, const Box& bounds,
                              Cascades& cascades) {
    const glm::mat3 worldFromSun = frameAround(-glm::normalize(sun.light->direction));
    cascades = fitCascades(viewpoint, bounds, worldFromSun, side_, cascades);
    for (int i = std::max(cascades.count - most, 0); i < cascades.count; ++i)
        layers_.push_back({sun, viewpointOfCascade(cascades.squares[i], worldFromSun, bounds)});
}

void LampShadows::update(std::span<const Request> requests, const Viewpoint& viewpoint, const StaleShadows& stale,
                         const FitDepth& fitDepth, std::vector<ShadowMap>& toDraw) {
    assert(requests.size() <= kMaxLampMaps);
    if (stale.materials) bulbs_.clear();
    layers_.clear();
    if (stale.level || requests.empty()) drawn_.clear();
    if (requests.empty()) return;

    const auto suns = static_cast<int>(std::count_if(requests.begin(), requests.end(), isForSun));
    const int spots = static_cast<int>(requests.size()) - suns;
    const int mapsPerSun = std::min((kMaxLampMaps - spots) / std::max(suns, 1), kMaxCascades);
    if (const int count = spots + suns * mapsPerSun; !target_ || target_->layers() < count) {
        side_ = count <= 4 ? 1024 : 512;  // At most 16 MB either way.
        target_.emplace(side_, count);
        drawn_.clear();
    }
    if (suns > 0 && refit(covered_, sunlitBounds(), scene_.hasHadMovers(), stale.level)) drawn_.clear();

    cascades_.resize(requests.size());
    for (std::size_t i = 0; i < requests.size(); ++i) {
        if (isForSun(requests[i]) && covered_) {
            addCascades(requests[i], mapsPerSun, viewpoint, *covered_, cascades_[i]);
        } else {
            layers_.push_back({requests[i], viewpointOfSpot(*requests[i].light)});
        }
    }

    for (std::size_t i = 0; i < layers_.size(); ++i) {
        Layer& layer = layers_[i];
        layer.showsMovers = layer.request.casters == Casters::All &&
                            std::any_of(scene_.movers().begin(), scene_.movers().end(),
                                        [&](const Box& box) { return layer.viewpoint.sees(box); });
        if (i < drawn_.size() && showTheSame(drawn_[i].viewpoint, layer.viewpoint) &&
            drawn_[i].radius == layer.radius && !(stale.movers && (layer.showsMovers || drawn_[i].showsMovers))) {
            layer.viewpoint = drawn_[i].viewpoint;
            continue;
        }
        const Light& light = *layer.request.light;
        Bulb* bulb = layer.viewpoint.isOrthographic() ? nullptr : &bulbs_[&light];
        if (bulb != nullptr) {
            fitDepthOfSpot(light, fitDepth, layer.viewpoint);
            followBulb(light, scene_, *bulb);
        }
        toDraw.push_back({&*target_, static_cast<int>(i), layer.viewpoint, layer.request.casters, bulb});
    }
    drawn_ = layers_;
}

LampShadows::Maps LampShadows::mapsOf(const Light& light) const {
    const auto isOwn = [&](const Layer& layer) { return layer.request.light == &light; };
    return {static_cast<int>(std::find_if(layers_.begin(), layers_.end(), isOwn) - layers_.begin()),
            static_cast<int>(std::count_if(layers_.begin(), layers_.end(), isOwn))};
}

std::array<LampMapBlock, kMaxLampMaps> LampShadows::block(const glm::dvec3& eye) const {
    const glm::mat4 mapFromClip = glm::scale(glm::translate(glm::mat4(1), glm::vec3(0.5f)), glm::vec3(0.5f));
    std::array<LampMapBlock, kMaxLampMaps> maps;
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        const Viewpoint& lamp = layers_[i].viewpoint;
        maps[i] = {glm::translate(mapFromClip * lamp.clipFromRelative(), glm::vec3(eye - lamp.eye())),
                   glm::vec4(2 * lamp.halfExtent().x / static_cast<float>(side_))};
    }
    return maps;
}

void LampShadows::bind(const gpu::Program& program) const {
    if (target_) program.set("uLampShadows", target_->depth(), kShadowSampling);
}

}  // namespace sconce::render
