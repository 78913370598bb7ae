#include "render/shadows/lamp_shadows.hpp"

#include <algorithm>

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

// In the order +X, -X, +Y, -Y, +Z, -Z, as shadows.glsl picks them.
Viewpoint viewpointOfFace(const Light& point, int face) {
    constexpr float kTangentWithBorder = 1.05f;
    glm::vec3 back(0);
    back[face / 2] = face % 2 == 0 ? -1 : 1;
    return Viewpoint::perspective(point.position, frameAround(back), glm::vec2(kTangentWithBorder));
}

// What lies within a lamp's radius is part of it, and casts no shadow from it.
float clearanceOf(const Light& spot) {
    // An area light often lies in a wall, and a near plane that was fitted to that would leave the depths too coarse.
    constexpr float kAreaClearance = 0.02f;
    return spot.type == LightType::Area ? kAreaClearance : spot.radius;
}

void fitDepthOfSpot(const Light& spot, const FitDepth& fitDepth, Viewpoint& viewpoint) {
    const float clear = clearanceOf(spot);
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

// A sun gets more where there is room.
int leastMapsFor(const LampShadows::Request& request) {
    return request.light->type == LightType::Point ? kMapsOfPoint : 1;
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

// Those that stay go back to the order of the scene's lights, so that each keeps its layers as the eye moves. Returns
// how many maps are left.
int LampShadows::keepWithinBudget(std::vector<Request>& requests) const {
    int left = budget_;
    std::vector<Request> kept;
    for (const Request& request : requests) {
        if (leastMapsFor(request) > left) continue;
        left -= leastMapsFor(request);
        kept.push_back(request);
    }
    std::sort(kept.begin(), kept.end(), [](const Request& a, const Request& b) { return a.light < b.light; });
    requests = std::move(kept);
    return left;
}

void LampShadows::update(std::vector<Request> requests, const Viewpoint& viewpoint, const StaleShadows& stale,
                         const FitDepth& fitDepth, std::vector<ShadowMap>& toDraw) {
    const int spare = keepWithinBudget(requests);
    if (stale.materials) bulbs_.clear();
    layers_.clear();
    if (stale.level || requests.empty()) drawn_.clear();
    if (requests.empty()) return;

    const auto suns = static_cast<int>(std::count_if(requests.begin(), requests.end(), isForSun));
    const int mapsPerSun = std::min(1 + spare / std::max(suns, 1), kMaxCascades);
    if (const int count = budget_ - spare + suns * (mapsPerSun - 1); !target_ || target_->layers() < count) {
        side_ = count <= 4 ? 1024 : 512;  // At most 16 MB either way.
        target_.emplace(side_, count);
        bases_.reset();
        drawn_.clear();
    }
    if (suns > 0 && refit(covered_, sunlitBounds(), scene_.hasHadMovers(), stale.level)) drawn_.clear();

    cascades_.resize(requests.size());
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const Light& light = *requests[i].light;
        if (isForSun(requests[i]) && covered_) {
            addCascades(requests[i], mapsPerSun, viewpoint, *covered_, cascades_[i]);
        } else if (light.type == LightType::Point) {
            for (int face = 0; face < kMapsOfPoint; ++face)
                layers_.push_back({requests[i], viewpointOfFace(light, face)});
        } else {
            layers_.push_back({requests[i], viewpointOfSpot(light)});
        }
    }
    for (int index = 0; index < std::ssize(layers_); ++index) drawLayer(index, stale, fitDepth, toDraw);
    drawn_ = layers_;
}

// Draws nothing, what moves, or everything: whichever is enough.
void LampShadows::drawLayer(int index, const StaleShadows& stale, const FitDepth& fitDepth,
                            std::vector<ShadowMap>& toDraw) {
    Layer& layer = layers_[index];
    const Light& light = *layer.request.light;
    const auto isLit = [&](const Box& box) { return layer.viewpoint.sees(box) && reaches(light, box); };
    layer.showsMovers =
        layer.request.casters == Casters::All && std::any_of(scene_.movers().begin(), scene_.movers().end(), isLit);
    const Layer* before = index < std::ssize(drawn_) ? &drawn_[index] : nullptr;
    const bool stands =
        before != nullptr && showTheSame(before->viewpoint, layer.viewpoint) && before->radius == layer.radius;
    if (stands && before->showsMovers == layer.showsMovers && !(stale.movers && layer.showsMovers)) {
        layer.viewpoint = before->viewpoint;
        layer.hasBase = before->hasBase;
        return;
    }

    Bulb* bulb = layer.viewpoint.isOrthographic() ? nullptr : &bulbs_[&light];
    if (bulb != nullptr) {
        fitDepthOfSpot(light, fitDepth, layer.viewpoint);
        followBulb(light, scene_, *bulb);
    }
    if (!stands) return toDraw.push_back({&*target_, index, layer.viewpoint, layer.request.casters, bulb});

    const DepthRange needed = layer.viewpoint.depthRange(), &kept = before->viewpoint.depthRange();
    if (!bases_) bases_.emplace(side_, target_->layers());
    if (before->hasBase && kept.nearest <= needed.nearest && kept.farthest >= needed.farthest) {
        layer.viewpoint = before->viewpoint;
    } else {
        constexpr float kRoomToMove = 2;
        if (bulb != nullptr)
            layer.viewpoint.fitDepth(
                {std::max(needed.nearest / kRoomToMove, clearanceOf(light)), needed.farthest * kRoomToMove});
        toDraw.push_back({&*bases_, index, layer.viewpoint, Casters::Level, bulb});
    }
    layer.hasBase = true;
    toDraw.push_back({&*target_, index, layer.viewpoint, Casters::Moving, bulb, &*bases_});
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
