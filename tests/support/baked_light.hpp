#pragma once

#include "sconce/baked_light.hpp"

namespace sconce {

/// The scene's baked light, for a test to write by hand. Copies of the scene keep what they had.
inline BakedLight& editLight(Scene& scene) {
    if (scene.baked.use_count() != 1) scene.baked = std::make_shared<BakedLight>(bakedLightOf(scene));
    return const_cast<BakedLight&>(*scene.baked);
}

}  // namespace sconce
