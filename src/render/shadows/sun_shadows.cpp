#include "render/shadows/sun_shadows.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace sconce::render {
namespace {

constexpr int kSunMapSide = 2048;  // At low detail, half of this.

std::optional<Box> boxAroundGlass(DrawScene& scene) {
    std::optional<Box> all;
    scene.forEach(Casters::Level, [&](const DrawInstance& instance) {
        if (blends(scene.materialOf(instance))) addBox(all, instance.box);
    });
    constexpr float kMargin = 1.05f;  // So that the maps have depths left for what lies beyond the last pane.
    if (all) all->halfSize *= kMargin;
    return all;
}

std::optional<Box> boxAroundUnmapped(DrawScene& scene) {
    std::optional<Box> all;
    scene.forEach(Casters::Level, [&](const DrawInstance& instance) {
        if (instance.variant->key.source < 0) addBox(all, instance.box);
    });
    return all;
}

// The side for a map of a few doors. Another side means other programs, so it grows only once it is far too small.
int sideFor(const Box& receivers, int side, int fullSide) {
    constexpr int kLeastSide = 128;
    constexpr float kTexelsPerMetre = 100;
    const float wanted = 2 * glm::length(receivers.halfSize) * kTexelsPerMetre;
    side = std::max(side, kLeastSide);
    while (side < fullSide && wanted > 2 * static_cast<float>(side)) side *= 2;
    return std::min(side, fullSide);
}

}  // namespace

void SunShadowBlock::set(const gpu::Program& program) const {
    program.set("uSunRight", glm::vec3(axes[0]));
    program.set("uSunUp", glm::vec3(axes[1]));
    program.set("uTowardsSun", glm::vec3(axes[2]));
    for (const auto& [name, maps] : {std::pair("uLevelMaps", level), {"uMovingMaps", moving}, {"uGlassMaps", glass}})
        program.set(name, glm::mat4(maps.scale, maps.x, maps.y, maps.depth));
}

void SunMaps::update(const glm::mat3& worldFromSun, const Viewpoint& viewpoint, const Coverage& coverage, bool stale,
                     std::vector<ShadowMap>& toDraw) {
    const glm::dmat3 sunFromWorld = glm::transpose(worldFromSun);
    const Box& bounds = coverage.casters;
    if (std::exchange(side_, coverage.side) != coverage.side) target_.reset();
    const Cascades previous = cascades_;
    cascades_ = fitCascades(viewpoint, coverage.receivers.value_or(bounds), worldFromSun, side_, previous);
    stale |= std::exchange(worldFromSun_, worldFromSun) != worldFromSun;
    if (!target_ || target_->layers() < cascades_.count) {
        target_.emplace(side_, cascades_.count, tinted_);
        stale = true;
    }

    const glm::dvec3 eye = sunFromWorld * viewpoint.eye();
    const glm::dvec3 middle = sunFromWorld * bounds.center;
    block_ = {};
    for (int i = 0; i < cascades_.count; ++i) {
        const Square& square = cascades_.squares[i];
        const double width = 2 * square.halfSide;
        block_.scale[i] = static_cast<float>(1 / width);
        block_.x[i] = static_cast<float>((eye.x - square.center.x) / width);
        block_.y[i] = static_cast<float>((eye.y - square.center.y) / width);
        const Viewpoint sun = viewpointOfCascade(square, worldFromSun, bounds);
        const float halfDepth = sun.depthRange().farthest;
        block_.depth = {-0.5f / halfDepth, 0.5 + (middle.z - eye.z) / (2 * halfDepth), 0, 0};
        if (stale || i >= previous.count || square != previous.squares[i])
            toDraw.push_back({&*target_, i, sun, casters_});
    }
}

void SunMaps::clear() {
    cascades_ = {};
    block_ = {};
}

void SunMaps::clearForReading() {
    clear();
    if (!target_) target_.emplace(side_ = 1, 1, tinted_);
}

void SunMaps::bind(const gpu::Program& program, const char* sampler) const {
    if (!target_) return;
    if (tinted_) return program.set(sampler, target_->tint(), {.mips = false});
    program.set(sampler, target_->depth(), kShadowSampling);
}

SunShadows::SunShadows(const Context& context, DrawScene& scene)
    : scene_(scene),
      fullSide_(std::min(context.detail == Detail::High ? kSunMapSide : kSunMapSide / 2,
                         context.device.capabilities().maxTextureSide)) {}

void SunShadows::update(const Light* sun, bool shadesAll, const Viewpoint& viewpoint, const StaleShadows& stale,
                        std::vector<ShadowMap>& toDraw) {
    moversInSunFrame_.clear();
    if (sun == nullptr) {
        covered_.reset();
        for (SunMaps* maps : {&level_, &moving_, &glass_}) maps->clear();
        return;
    }
    worldFromSun_ = frameAround(-glm::normalize(sun->direction));

    // The level's maps cover what moves too, as the terrain may shade it.
    const Box casters = scene_.bounds().value_or(Box{.halfSize = glm::vec3(1)});
    const bool levelIsStale = refit(covered_, casters, scene_.hasHadMovers(), stale.level);
    if (levelIsStale) {
        glassBounds_ = boxAroundGlass(scene_);
        unmappedBounds_ = boxAroundUnmapped(scene_);
    }
    const std::optional<Box> receivers = shadesAll ? std::nullopt : std::optional(unmappedBounds_.value_or(Box()));
    side_ = receivers ? sideFor(*receivers, side_, fullSide_) : fullSide_;
    level_.update(worldFromSun_, viewpoint, {*covered_, receivers, side_}, levelIsStale, toDraw);
    if (glassBounds_)
        glass_.update(worldFromSun_, viewpoint, {*glassBounds_, receivers, side_ / 2}, levelIsStale, toDraw);

    std::optional<Box> movers;
    for (const Box& box : scene_.movers()) {
        addBox(movers, box);
        moversInSunFrame_.push_back(inSunFrame(box));
    }
    if (!movers) return scene_.hasHadMovers() ? moving_.clearForReading() : moving_.clear();
    moving_.update(worldFromSun_, viewpoint, {*movers, std::nullopt, side_ / 2}, stale.movers, toDraw);
}

Box SunShadows::inSunFrame(const Box& box) const {
    const glm::mat3 reach(glm::abs(worldFromSun_[0]), glm::abs(worldFromSun_[1]), glm::abs(worldFromSun_[2]));
    return {box.center * glm::dmat3(worldFromSun_), box.halfSize * reach};
}

bool SunShadows::movingShadowsReach(const Box& box) const {
    if (moversInSunFrame_.empty()) return false;
    const Box receiver = inSunFrame(box);
    return std::any_of(moversInSunFrame_.begin(), moversInSunFrame_.end(), [&](const Box& mover) {
        const glm::vec3 offset = receiver.center - mover.center;
        const glm::vec3 reach = receiver.halfSize + mover.halfSize;
        return std::abs(offset.x) <= reach.x && std::abs(offset.y) <= reach.y && offset.z <= reach.z;
    });
}

void SunShadows::bind(const gpu::Program& program) const {
    level_.bind(program, "uLevelShadows");
    moving_.bind(program, "uMovingShadows");
    glass_.bind(program, "uGlassShadows");
}

}  // namespace sconce::render
