#include "render/shadows/sun_shadows.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "render/materials/glass.hpp"
#include "scene/contents.hpp"

namespace sconce::render {
namespace {

std::optional<Box> boxAroundGlass(const world::State& world) {
    const Scene& scene = world.scene;
    std::optional<Box> all;
    for (int i = 0; i < static_cast<int>(scene.instances.size()); ++i) {
        const Instance& instance = scene.instances[i];
        const bool moves = instance.kind == ObjectKind::Dynamic && !isDoor(scene, instance);
        if (moves || !instance.visible || !blends(scene.materials[instance.material])) continue;
        const Bounds bounds = world.localBounds(i);
        if (bounds.empty()) continue;
        const Box box = boxAround(bounds, instance.worldFromObject);
        all = boxAround(all.value_or(box), box);
    }
    constexpr float kMargin = 1.05f;  // So that the maps have depths left for what lies beyond the last pane.
    if (all) all->halfSize *= kMargin;
    return all;
}

}  // namespace

void SunShadows::update(const glm::vec3& direction, const Viewpoint& viewpoint, const Movers& movers,
                        const Movers::Changes& changes, Passes& passes, const Lighting& lighting) {
    worldFromSun_ = frameAround(-glm::normalize(direction));

    // The level's maps cover what moves too, as the terrain may shade it.
    const Box casters = passes.casterBounds().value_or(Box{.halfSize = glm::vec3(1)});
    const bool stale = refit(covered_, casters, movers, changes);
    level_.update(worldFromSun_, viewpoint, *covered_, stale, passes, lighting);
    if (stale) glassBounds_ = boxAroundGlass(world_);
    if (glassBounds_) glass_.update(worldFromSun_, viewpoint, *glassBounds_, stale, passes, lighting);

    moversInSunFrame_.clear();
    if (movers.boxes().empty()) return moving_.clear();
    Box all = movers.boxes().front();
    for (const Box& box : movers.boxes()) {
        all = boxAround(all, box);
        moversInSunFrame_.push_back(inSunFrame(box));
    }
    moving_.update(worldFromSun_, viewpoint, all, changes.movers, passes, lighting);
}

void SunShadows::clear() {
    covered_.reset();
    level_.clear();
    glass_.clear();
    moving_.clear();
    moversInSunFrame_.clear();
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

void SunShadows::addFeatures(Features& features) const {
    features.constant("SUN_MAP_TEXELS",
                      {1.0f / static_cast<float>(level_.side()), 1.0f / static_cast<float>(moving_.side()), 0, 0});
}

void SunShadows::bind(const gpu::Program& program) const {
    level_.bind(program, "uLevelShadows");
    moving_.bind(program, "uMovingShadows");
    glass_.bind(program, "uGlassShadows");
}

}  // namespace sconce::render
