#include "bake/light_keys.hpp"

#include <algorithm>

#include "bake/reflections/rooms.hpp"

namespace sconce::baking {

LightKeys::LightKeys(const Geometry& geometry, const Atlas& atlas, Job& job) {
    if (!job.memory().hasStore()) return;
    const Scene& scene = *geometry.scene;
    const BakeOptions& options = job.options();
    const int samples = job.report().samples;
    std::vector<Light> fixed = scene.lights;
    std::erase_if(fixed, [](const Light& light) { return light.mode != LightMode::Baked; });
    std::vector<int> materials(scene.instances.size());
    std::ranges::transform(scene.instances, materials.begin(), &Instance::material);

    std::vector<Door> doors;
    for (const Actor& actor : scene.actors) doors.push_back(actor.door.value_or(Door()));

    texels = job.key("texels", shapeKey(geometry, job), atlas, options.quality == Quality::Draft);  // Its tree.
    lamps = job.key("lamps", texels, fixed, samples, options.seed);
    links = job.key("links", texels, paintKey(geometry, job), scene.sky, samples, options.seed);
    gathered = job.key("gathered", lamps, links, options.bounces, options.denoiser, options.oidnLibrary.string());
    all = job.key("light", gathered, scene.lights, doors, scene.ambient, scene.materials, materials,
                  wantsCubemaps(scene), scene.probeSettings, scene.reflections, options.quality, options.directional);
}

}  // namespace sconce::baking
