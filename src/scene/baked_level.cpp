#include "sconce/baked_level.hpp"

namespace sconce {

const BakedLight& bakedLightOf(const Scene& scene) {
    static const BakedLight kNone;
    return scene.baked ? *scene.baked : kNone;
}

Scene sceneFor(BakedLevel level, std::size_t targetIndex) {
    TargetTextures& target = level.targets.at(targetIndex);
    Scene scene = std::move(level.scene);
    level.common.lightmaps = std::move(target.lightmaps);
    scene.baked = std::make_shared<BakedLight>(std::move(level.common));
    for (std::size_t i = 0; i < target.materials.size(); ++i) {
        scene.textures[i] = {.name = std::move(scene.textures[i].name), .packed = std::move(target.materials[i])};
    }
    return scene;
}

}  // namespace sconce
