#pragma once

#include <map>
#include <tuple>

#include "gpu/device.hpp"
#include "sconce/scene.hpp"

namespace sconce::render {

/// A scene's textures on the GPU. An image is there once for each way in which its mips must be made.
class MaterialTextures {
public:
    MaterialTextures(const Scene& scene, const gpu::Capabilities& capabilities)
        : scene_(scene), capabilities_(capabilities) {}

    /// Uploads the texture the first time that it is asked for, which must not be between draws' bindings.
    const gpu::Texture& get(const Material& material, MapSlot slot);

private:
    using Key = std::tuple<int, bool, bool, bool, int, float>;

    const Scene& scene_;
    const gpu::Capabilities& capabilities_;
    std::map<Key, gpu::Texture> textures_;
};

}  // namespace sconce::render
