#include "bake/reflections/reflections.hpp"

#include <algorithm>

#include "bake/reflections/prefilter.hpp"
#include "bake/reflections/rooms.hpp"
#include "bake/store/scene_fields.hpp"
#include "bake/trace/source_finder.hpp"
#include "core/bilinear.hpp"

namespace sconce::baking {
namespace {

bool isMirror(const Material& material) {
    return material.shading == Shading::Pbr && material.metallic > 0.5f && material.roughness < 0.35f &&
           !material.map(MapSlot::Metallic);
}

int faceSide(const Scene& scene, Quality quality) {
    const bool sharp = std::ranges::any_of(scene.materials, [](const Material& material) {
        return material.shading == Shading::Pbr ? material.roughness < 0.2f : material.reflectivity > 0;
    });
    const int usual = quality == Quality::Draft ? 32 : quality == Quality::Final ? 128 : 64;
    return scene.reflections.size.value_or(sharp ? 2 * usual : usual);
}

// A mirror that stands in the room is left out, or it would show itself.
Hit firstShown(const Tracer& tracer, const Bounds& room, const Ray& ray) {
    const Geometry& geometry = tracer.geometry();
    const Hit hit = firstFront(tracer, ray);
    if (!hit || !isMirror(geometry.materialOf(geometry.faces[hit.face]))) return hit;
    const glm::vec3 clearance = glm::min(ray.at(hit.distance) - room.min, room.max - ray.at(hit.distance));
    if (-maxComponent(-clearance) < 0.02f * hit.distance) return hit;
    return tracer.findFront(ray, [&](const Face& face) { return !isMirror(geometry.materialOf(face)); });
}

glm::vec3 radianceAlong(const Transport& transport, std::span<const HdrImage* const> pages, const Bounds& room,
                        const Ray& ray) {
    const Geometry& geometry = transport.geometry();
    Hit hit = firstShown(transport.tracer, room, ray);
    hit.onRim = false;
    const glm::vec3 emitted = emittedAlong(geometry, ray, hit);
    if (!hit) return emitted;
    const Face& face = geometry.faces[hit.face];
    const glm::vec3 baked = bilinear(*pages[transport.atlas.charts[face.chart].page], uvAt(face, hit.weights));
    const bool unlit = geometry.materialOf(face).shading == Shading::Unlit;
    return emitted + albedoAt(geometry, hit) * (unlit ? glm::vec3(1) : baked + geometry.scene->ambient);
}

Cube capture(const Transport& transport, std::span<const HdrImage* const> pages, const Cubemap& cubemap, int side) {
    // A rotated grid, which suits the level and upright edges of rooms.
    constexpr std::array<glm::vec2, 4> kSubsamples{
        {{0.375f, 0.125f}, {0.875f, 0.375f}, {0.125f, 0.625f}, {0.625f, 0.875f}}};
    Cube cube;
    cube.fill({side, side});
    parallelFor(std::size_t{6} * side, [&](std::size_t row) {
        const int face = static_cast<int>(row) / side;
        const int y = static_cast<int>(row) % side;
        for (int x = 0; x < side; ++x) {
            for (const glm::vec2& within : kSubsamples) {
                const Ray ray{cubemap.position, glm::normalize(pointOnCube(face, glm::vec2(x, y) + within, side))};
                cube[face].at(x, y) += glm::vec4(radianceAlong(transport, pages, cubemap.box, ray), 1) / 4.0f;
            }
        }
    });
    return cube;
}

void shift(Cubemap& cubemap, const glm::vec3& by) {
    cubemap.position += by;
    cubemap.box = {cubemap.box.min + by, cubemap.box.max + by};
}

}  // namespace

std::vector<Cubemap> captureReflections(const Transport& transport, std::span<const HdrImage* const> pages, Job& job) {
    const Geometry& geometry = transport.geometry();
    std::vector<Cubemap> cubemaps = geometry.scene->reflections.cubemaps;
    for (Cubemap& cubemap : cubemaps) {
        shift(cubemap, -geometry.origin);
        if (cubemap.box.empty()) cubemap.box = roomAround(transport.tracer, cubemap.position);
    }
    if (geometry.scene->reflections.automatic) addRoomCubemaps(transport, cubemaps);

    const int side = faceSide(*geometry.scene, transport.options.quality);
    job.share(
        cubemaps.size(),
        [&](std::size_t i) { cubemaps[i].faces = prefilter(capture(transport, pages, cubemaps[i], side)); },
        [&](std::size_t i, Archive& archive) { archive(cubemaps[i].faces); });
    for (Cubemap& cubemap : cubemaps) shift(cubemap, geometry.origin);
    job.report().cubemaps = cubemaps.size();
    return cubemaps;
}

}  // namespace sconce::baking
