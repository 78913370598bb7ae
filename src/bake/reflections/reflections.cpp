#include "bake/reflections/reflections.hpp"

#include <algorithm>

#include "bake/cache/scene_fields.hpp"
#include "bake/reflections/rooms.hpp"

namespace sconce::baking {
namespace {

int faceSide(const Scene& scene, Quality quality) {
    const bool sharp = std::ranges::any_of(scene.materials, [](const Material& material) {
        return material.shading == Shading::Pbr ? material.roughness < 0.2f : material.reflectivity > 0;
    });
    const int usual = quality == Quality::Draft ? 32 : quality == Quality::Final ? 128 : 64;
    return scene.reflections.size.value_or(sharp ? 2 * usual : usual);
}

void shift(BakedCubemap& cubemap, const glm::vec3& by) {
    cubemap.position += by;
    cubemap.box = {cubemap.box.min + by, cubemap.box.max + by};
}

}  // namespace

std::vector<BakedCubemap> captureReflections(const Transport& transport, std::span<const LightMips> pages,
                                             std::span<const LightLayer> layers, Quality quality, Workers& workers) {
    const Geometry& geometry = transport.geometry();
    std::vector<BakedCubemap> cubemaps;
    for (const Cubemap& place : geometry.scene->reflections.cubemaps) {
        BakedCubemap& cubemap = cubemaps.emplace_back(BakedCubemap{place.position, place.box});
        shift(cubemap, -geometry.origin);
        if (cubemap.box.empty()) cubemap.box = roomAround(transport.tracer, cubemap.position);
    }
    if (geometry.scene->reflections.automatic) addRoomCubemaps(transport, cubemaps);

    std::vector<const HdrImage*> firstMips;
    for (const LightMips& page : pages) firstMips.push_back(page.light.data());
    const LevelLight light{firstMips, layers};
    const int side = faceSide(*geometry.scene, quality);
    workers.share(
        cubemaps.size(), [&](std::size_t i) { lightCubemap(transport, light, side, cubemaps[i]); },
        [&](std::size_t i, Archive& archive) { archive(cubemaps[i].faces, cubemaps[i].layers); });
    for (BakedCubemap& cubemap : cubemaps) shift(cubemap, geometry.origin);
    return cubemaps;
}

}  // namespace sconce::baking
