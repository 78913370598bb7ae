#include "bake/reflections/reflections.hpp"

#include <algorithm>

#include "bake/reflections/rooms.hpp"
#include "bake/store/scene_fields.hpp"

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

std::vector<BakedCubemap> captureReflections(const Transport& transport, const LevelLight& light, Job& job) {
    const Geometry& geometry = transport.geometry();
    std::vector<BakedCubemap> cubemaps;
    for (const Cubemap& place : geometry.scene->reflections.cubemaps) {
        BakedCubemap& cubemap = cubemaps.emplace_back(BakedCubemap{place.position, place.box});
        shift(cubemap, -geometry.origin);
        if (cubemap.box.empty()) cubemap.box = roomAround(transport.tracer, cubemap.position);
    }
    if (geometry.scene->reflections.automatic) addRoomCubemaps(transport, cubemaps);

    const int side = faceSide(*geometry.scene, transport.options.quality);
    job.share(
        cubemaps.size(), [&](std::size_t i) { lightCubemap(transport, light, side, cubemaps[i]); },
        [&](std::size_t i, Archive& archive) { archive(cubemaps[i].faces, cubemaps[i].layers); });
    for (BakedCubemap& cubemap : cubemaps) shift(cubemap, geometry.origin);
    job.report().cubemaps = cubemaps.size();
    return cubemaps;
}

}  // namespace sconce::baking
