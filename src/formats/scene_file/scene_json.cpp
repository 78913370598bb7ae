#include "formats/scene_file/scene_json.hpp"

#include "formats/scene_file/scene_keys.hpp"

namespace sconce {
namespace {

Json lightJson(const Light& light) {
    return {{"name", light.name},
            {"type", wordFor(light.type, kLightTypeWords)},
            {"mode", wordFor(light.mode, kLightModeWords)},
            {"color", listOf(light.color)},
            {"intensity", light.intensity},
            {"level", light.mode == LightMode::Baked ? 1 : light.level},
            {"position", listOf(light.position)},
            {"direction", listOf(light.direction)},
            {"angle", light.angle},
            {"radius", light.radius},
            {"range", light.range},
            {"inner_cone", light.innerCone},
            {"outer_cone", light.outerCone}};
}

Json skyJson(const Sky& sky, const std::string& skyFile) {
    Json json{{"intensity", sky.intensity}, {"rotation", sky.rotation}};
    if (sky.type == SkyType::Color) json["color"] = listOf(sky.color);
    if (sky.type == SkyType::Image && !sky.image.empty()) json["image"] = skyFile;
    if (sky.type == SkyType::Gradient) {
        json.update({{"zenith", listOf(sky.zenith)}, {"horizon", listOf(sky.horizon)}, {"ground", listOf(sky.ground)}});
    }
    return json;
}

Json mapJson(const Map& map) {
    return {{"image", map.texture},
            {"channel", wordFor(map.channel, kChannelWords)},
            {"uv_set", map.uvSet},
            {"uv_matrix", listOf(map.transform)},
            {"wrap_u", wordFor(map.wrapU, kWrapWords)},
            {"wrap_v", wordFor(map.wrapV, kWrapWords)},
            {"filter", wordFor(map.nearest, kFilterWords)}};
}

}  // namespace

Json environmentJson(const Scene& scene, const std::string& skyFile) {
    const Camera& camera = scene.camera;
    Json json{{"camera",
               {{"position", listOf(camera.position)},
                {"look_at", listOf(camera.lookAt)},
                {"up", listOf(camera.up)},
                {"fov", camera.fov}}},
              {"sky", skyJson(scene.sky, skyFile)},
              {"ambient", listOf(scene.ambient)},
              {"fog", {{"color", listOf(scene.fog.color)}, {"density", scene.fog.density}}},
              {"lights", listOfEach(scene.lights, lightJson)}};
    if (scene.exposure) json["exposure"] = *scene.exposure;
    return json;
}

Json materialJson(const Material& material) {
    Json json{{"shading", wordFor(material.shading, kShadingWords)},
              {"color", listOf(glm::clamp(material.color, 0.0f, 1.0f))},
              {"emission", listOf(material.emission)},
              {"specular", listOf(material.specular)},
              {"shininess", material.shininess},
              {"gloss", material.gloss},
              {"reflectivity", material.reflectivity},
              {"metallic", material.metallic},
              {"roughness", material.roughness},
              {"transmission", material.transmission},
              {"alpha_mode", wordFor(material.alphaMode, kAlphaModeWords)},
              {"opacity", material.opacity},
              {"alpha_cutoff", material.alphaCutoff},
              {"double_sided", material.doubleSided},
              {"normal_scale", material.normalScale},
              {"normal_y", wordFor(material.normalYDown, kNormalYWords)},
              {"occlusion_strength", material.occlusionStrength},
              {"hide_tiling", material.hideTiling}};
    for (int slot = 0; slot < kMapSlotCount; ++slot) {
        if (material.maps[slot]) json[kMapKeys[slot]] = mapJson(material.maps[slot]);
    }
    return json;
}

Json numberedMaterialJson(const Scene& scene, int index) {
    Json json{{"number", index}, {"name", scene.materials.at(index).name}};
    json.update(materialJson(scene.materials[index]));
    return json;
}

Json bakeKeysJson(const Instance& instance) {
    return {{"kind", wordFor(instance.kind, kKindWords)},
            {"lightmap_scale", instance.lightmapScale},
            {"lightmap_uvs", wordFor(instance.keepLightmapUvs, kLightmapUvsWords)},
            {"planar_reflection", instance.planarReflection}};
}

Json reportJson(const BakeReport& report) {
    const auto pageJson = [](const BakeReport::Page& page) -> Json {
        return {{"width", page.width},
                {"height", page.height},
                {"detail", page.detail},
                {"mips", page.mips},
                {"coverage", page.coverage}};
    };
    const auto compressionJson = [](const BakeReport::Compression& packed) -> Json {
        return {{"target", nameOf(packed.target)},
                {"light_error", packed.lightError},
                {"brightness_banding", packed.brightnessBanding},
                {"color_banding", packed.colorBanding},
                {"light_bytes", packed.lightBytes},
                {"material_bytes", packed.materialBytes}};
    };
    const auto stageJson = [](const BakeReport::Stage& stage) -> Json {
        return {{"name", stage.name},
                {"seconds", stage.seconds},
                {"rays", stage.rays},
                {"bytes", stage.bytes},
                {"reused", stage.reused}};
    };
    return {{"triangles", report.triangles},
            {"charts", report.charts},
            {"texels", report.texels},
            {"buried_texels", report.buriedTexels},
            {"probes", report.probes},
            {"cubemaps", report.cubemaps},
            {"layers", report.layers},
            {"layer_texels", report.layerTexels},
            {"texels_per_metre", report.texelsPerMetre},
            {"detail_texels_per_metre", report.detailTexelsPerMetre},
            {"samples", report.samples},
            {"bounces", report.bounces},
            {"noise", report.noise},
            {"unstitched_seam_error", report.unstitchedSeamError},
            {"seam_error", report.seamError},
            {"pages", listOfEach(report.pages, pageJson)},
            {"compression", listOfEach(report.compression, compressionJson)},
            {"stages", listOfEach(report.stages, stageJson)},
            {"warnings", report.warnings}};
}

}  // namespace sconce
