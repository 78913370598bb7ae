#pragma once

#include "render/common/context.hpp"
#include "render/lightmaps/layer_pool.hpp"

namespace sconce::render {

/// The lightmaps and the light plane on the GPU, each with the sum of its layers if it has any.
/// They are named as `LayerTile::page` names them.
class LightmapPages {
public:
    explicit LightmapPages(const Context& context);

    /// Uploads what the lights and doors have changed.
    void update();

    void addFeatures(Features& features, int page) const;
    /// Needs the program in use.
    void bind(const gpu::Program& program, int page) const;

private:
    struct Page {
        gpu::Texture light;
        gpu::Texture chroma;
        gpu::Texture curves;
        gpu::Texture direction;
        gpu::Texture sunEdges;
        gpu::Texture sunTint;
        glm::vec3 sunLight{0};  ///< As it was baked, whatever has been done to the light since.
        glm::vec3 towardsSun{0};
        LayerPool layers;
    };

    void upload(const Lightmap& lightmap, Page& page) const;

    const Context& context_;
    Stamp seen_ = context_.world.changes.lightmaps.latest();
    world::LayerWeights weights_;
    std::vector<Page> pages_;  ///< The light plane is the first.
};

}  // namespace sconce::render
