// The sky, the fog, and what else holds for a whole picture.

#include "core/checks.hpp"
#include "scene/validation/validation.hpp"
#include "world/names.hpp"
#include "world/state.hpp"

namespace sconce {

void World::setSky(Sky sky) {
    validateImage(sky.image, "setSky");
    require(isRadiance(sky.color) && isRadiance(sky.zenith) && isRadiance(sky.horizon) && isRadiance(sky.ground) &&
                isWithin(sky.intensity, 0) && isFinite(sky.rotation) && allFinite(sky.image.pixels),
            "setSky", "its numbers must be finite, and its light must not be negative");
    state_->scene.sky = std::move(sky);
    state_->changes.sky = state_->changes.surroundings = nextStamp();
}

void World::setFog(const Fog& fog) {
    require(isRadiance(fog.color) && isWithin(fog.density, 0), "setFog",
            "its numbers must be finite, and not negative");
    state_->scene.fog = fog;
    state_->hasHadFog |= fog.density > 0;
    state_->changes.surroundings = nextStamp();
}

void World::setAmbient(const glm::vec3& ambient) {
    require(isRadiance(ambient), "setAmbient", "the light must be finite, and not negative");
    state_->scene.ambient = ambient;
    state_->changes.surroundings = nextStamp();
}

void World::setExposure(std::optional<float> exposure) {
    require(isWithin(exposure.value_or(1), 0), "setExposure", "the exposure must be finite, and not negative");
    state_->scene.exposure = exposure;
    state_->changes.surroundings = nextStamp();
}

void World::setPost(const Post& post) {
    validate(post);
    if (std::exchange(state_->scene.post, post) != post) state_->changes.surroundings = nextStamp();
}

void World::setVisible(std::string_view object, bool visible) {
    const std::vector<Instance>& instances = scene().instances;
    const auto isOfLevel = [&](int i) {
        return instances[i].actor < 0 && !instances[i].decalsOn && instances[i].visible;
    };
    for (int i = world::indexNamed(instances, "object", object, isOfLevel); i < std::ssize(instances); ++i) {
        if (instances[i].name != object || !isOfLevel(i)) continue;
        if (visible ? state_->cutAway.erase(i) > 0 : state_->cutAway.insert(i).second)
            state_->changes.surroundings = nextStamp();
    }
}

}  // namespace sconce
