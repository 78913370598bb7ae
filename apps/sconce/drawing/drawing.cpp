#include "drawing.hpp"

#include <algorithm>

#include "sconce/baked_light.hpp"
#include "verbs.hpp"

namespace sconce::app {

Api apiFrom(const DrawArguments& draw) {
    return draw.api == "gles" ? Api::Gles : Api::Gl;
}

RenderOptions optionsFrom(const DrawArguments& draw) {
    return {.detail = draw.detail == "low" ? Detail::Low : Detail::High,
            .msaa = draw.msaa,
            .anisotropy = draw.anisotropy,
            .terrainAnisotropy = draw.terrainAnisotropy,
            .terrainDetail = draw.terrainDetail};
}

void applySettings(World& world, const InputArguments& input, const DrawArguments& draw) {
    try {
        for (const Setting& setting : draw.settings) world.set(setting.name, setting.value);
    } catch (const Error& error) {
        throw Error(input.path, std::string("--set: ") + error.what());
    }
    world.advance(draw.time);
}

View viewFrom(const DrawArguments& draw, const Scene& scene) {
    const auto show = static_cast<Show>(std::ranges::find(kShowNames, draw.show) - kShowNames.begin());
    View view{
        .camera = scene.camera, .size = {draw.size[0], draw.size[1]}, .show = show, .scale = draw.scale.value_or(1)};
    if (draw.eye && draw.at) {
        const auto point = [](const std::array<float, 3>& xyz) { return glm::vec3(xyz[0], xyz[1], xyz[2]); };
        view.camera = {.position = point(*draw.eye), .lookAt = point(*draw.at), .fov = scene.camera.fov};
    }
    if (draw.fov) view.camera.fov = *draw.fov;
    if ((view.show == Show::Charts || view.show == Show::Texels) && bakedLightOf(scene).lightmaps.empty()) {
        printWarning("--show " + draw.show + " shows lightmaps, and this input has none; bake it first");
    }
    if (view.show == Show::Probes && !bakedLightOf(scene).probeGrid && !bakedLightOf(scene).lightPlane) {
        printWarning("--show probes shows what a bake has placed, and this input has no probes");
    }
    return view;
}

}  // namespace sconce::app
