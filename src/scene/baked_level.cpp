#include "sconce/baked_level.hpp"

namespace sconce {

Scene sceneFor(BakedLevel level, std::size_t targetIndex) {
    TargetTextures& target = level.targets.at(targetIndex);
    Scene scene = std::move(level.scene);
    scene.lightmaps = std::move(target.lightmaps);
    for (std::size_t i = 0; i < target.materials.size(); ++i) {
        scene.textures[i] = {.name = std::move(scene.textures[i].name), .packed = std::move(target.materials[i])};
    }
    return scene;
}

}  // namespace sconce
