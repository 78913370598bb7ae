#include <cstring>
#include <set>

#include "baked_scenes.hpp"
#include "gpu/program.hpp"
#include "gpu/target.hpp"
#include "support/baked_light.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

// Mesa accepts more than the standards do, so Khronos' reference compiler checks what the renderer really composes.

namespace sconce::test {
namespace {

// A loader is a plain function, so what it overhears has nowhere else to go.
std::set<std::string>& overheardSources() {
    static std::set<std::string> sources;
    return sources;
}

void overhearSource(unsigned shader, int count, const char* const* text, const int* lengths) {
    overheardSources().insert(text[0] + gpu::shaderPreamble(Api::Gl).size());
    reinterpret_cast<decltype(&overhearSource)>(HeadlessContext::loader()("glShaderSource"))(shader, count, text,
                                                                                             lengths);
}

void* overhearingLoader(const char* name) {
    return std::strcmp(name, "glShaderSource") == 0 ? reinterpret_cast<void*>(overhearSource)
                                                    : HeadlessContext::loader()(name);
}

// Every model with every map, unbaked and baked, out of view so that nothing needs to be rasterised.
Scene sceneWithEverything() {
    Scene scene;
    scene.fog.density = 1;
    scene.lights = {sunFrom({0, 1, 0}),
                    {.type = LightType::Spot, .mode = LightMode::Dynamic, .profile = {2, 2, 1}},
                    {.type = LightType::Area}};
    const PackedTexture texel{.width = 1, .height = 1, .mips = {Bytes(4)}};
    editLight(scene).lightmaps = {
        {.light = texel},
        {.encoding = LightEncoding::LogRgb, .light = texel, .direction = texel},
        {.encoding = LightEncoding::LogBrightness, .light = texel, .chroma = texel, .direction = texel}};
    Mesh mesh = makeQuad({0, 0, 9}, {1, 0, 0}, {0, 1, 0});
    mesh.lightmapUvs = mesh.uvs[1] = mesh.uvs[0];
    mesh.colors.resize(4);
    Map map = addMap(scene, BytePixel(255));
    for (int model = 0; model <= static_cast<int>(Shading::Pbr); ++model) {
        Material material{.shading = static_cast<Shading>(model),
                          .emission = glm::vec3(1),
                          .specular = glm::vec3(1),
                          .reflectivity = 0.3f,
                          .metallic = 1,
                          .alphaMode = static_cast<AlphaMode>(model % 3),
                          .doubleSided = model % 2 == 1,
                          .hideTiling = model % 2 == 1};
        map.nearest = model == static_cast<int>(Shading::BlinnPhong);
        material.maps.fill(map);
        material.map(MapSlot::Emission).uvSet = 1;
        addObject(scene, mesh, material);
        material.transmission = model >= static_cast<int>(Shading::BlinnPhong) ? 1 : 0;
        addObject(scene, mesh, material).lightmap = model % 3;
    }
    scene.terrain = Terrain{Image<float>(2, 2, 0.5f), {9, 9}, {{}, {}}};
    scene.terrain->heights.at(0, 0) = 9;
    scene.water = Water{.waves = {{}}};
    return scene;
}

// In view, since some variants are made only for the draws that need them. One pixel is enough.
void drawMovingLight(Scene scene, Detail detail) {
    scene.emitters = {{.burst = 1}, {.burst = 1, .blend = ParticleBlend::Additive, .lit = true, .softness = 0}};
    World world(std::move(scene));
    world.advance(0.1);
    Hud hud;
    hud.text("A", {0, 0});
    Renderer renderer(overhearingLoader, world, {.detail = detail, .msaa = detail == Detail::High ? 4 : 1});
    for (const Show show : {Show::Final, Show::Probes})
        renderer.capture({.camera = world.scene().camera, .size = {1, 1}, .show = show, .hud = &hud});
}

void drawEveryMovingLight() {
    const Material glossy{.shading = Shading::Pbr, .roughness = 0.2f};
    Scene scene =
        bakedFloor({.light = halfTexels(1, {glm::vec3(1)}), .direction = halfTexels(1, {glm::vec3(1)})}, glossy);
    scene.instances.push_back(scene.instances[0]);
    scene.instances[1].planarReflection = true;
    scene.lights = {sunFrom({0, 1, 0}), {.mode = LightMode::Switchable}};
    editLight(scene).layers = {{.light = 1, .tiles = {{}}}};
    editLight(scene).cubemaps.assign(2, evenRoom({{-1, 0, -1}, {1, 1, 1}}, glm::vec3(1)));
    scene.actors = {{.prefab = addHingedStrip(scene, 2, glossy)}};
    scene.meshes.back().targets = {{}};
    scene.prefabs[0].parts[0].morphNode = 0;
    scene.prefabs[0].nodes[0].weights = {1};
    for (const float x : {-0.5f, 0.5f})  // Tinted panes that cross.
        addMover(scene, makeQuad({x, 0.1f, 0.5f}, {-2 * x, 0.5f, 0}, {0, 0, -1}),
                 {.color = {1, 0, 0}, .transmission = 1});
    editLight(scene).probeGrid = evenGrid(glm::vec3(1));
    drawMovingLight(scene, Detail::High);
    drawMovingLight(scene, Detail::Low);

    editLight(scene).probeGrid.reset();
    editLight(scene).lightPlane = {{{-1, 0, -1}, {1, 0, 1}}, HdrImage(1, 1)};
    editLight(scene).layers[0].tiles[0].page = LayerTile::kLightPlane;
    editLight(scene).cubemaps.pop_back();
    scene.instances.pop_back();
    drawMovingLight(scene, Detail::High);
}

// A snippet with its shadow, a decal, lines, and each part of the post stage.
void drawWhatGamesAdd() {
    Scene scene = floorScene({.alphaMode = AlphaMode::Mask, .shader = loadShader("tests/data/source/ripple.glsl")});
    scene.materials[0].shader.textures = {{"noise", addMap(scene, BytePixel(255))}};
    scene.lights = {{.position = {0, 1, 0}, .castsShadow = true}};
    scene.post = {.bloom = 1, .grading = std::make_shared<ByteImage>(4, 2), .vignette = 1};
    World world(std::move(scene));
    world.addDecal({});
    DebugLines lines;
    lines.axes(glm::mat4(1));
    Renderer renderer(overhearingLoader, world);
    renderer.drawToTexture({.camera = world.scene().camera, .size = {32, 32}, .lines = &lines}, 0);
}

// As a headset's driver would get it. Mesa's software drivers have no multiview.
std::string forMultiview(const std::string& source, bool isVertex) {
    std::string text = std::string(gpu::shaderPreamble(Api::Gles)) + (isVertex ? "layout(num_views = 2) in;\n" : "");
    text.insert(text.find('\n') + 1, "#extension GL_OVR_multiview2 : require\n");
    return text + "#define MULTIVIEW\n#define LAYERED\n" + source;
}

TEST(Shaders, AreValidGlsl330AndEs300) {
    const HeadlessContext context;
    Scene scene = sceneWithEverything();
    scene.sky.type = SkyType::Gradient;
    const World world(scene);
    Renderer renderer(overhearingLoader, world, {.msaa = 4});
    const gpu::Target window({.size = {4, 4}});
    for (int show = 0; show <= static_cast<int>(Show::Texels); ++show) {
        renderer.draw({.size = {4, 4}, .show = static_cast<Show>(show)}, {window.framebuffer()});
    }
    scene.sky = {.type = SkyType::Image, .image = HdrImage(2, 1)};
    scene.terrain->lightmap = 2;
    scene.instances.resize(4);
    const World plainer(scene);
    Renderer(overhearingLoader, plainer, {.detail = Detail::Low}).capture({.size = {4, 4}});
    drawEveryMovingLight();
    drawWhatGamesAdd();
    ASSERT_GT(overheardSources().size(), 100);
    for (const auto& file : std::filesystem::recursive_directory_iterator("src/render")) {
        if (!std::set<std::filesystem::path>{".glsl", ".vert", ".frag"}.contains(file.path().extension())) continue;
        const std::string text = readText(file.path());
        const std::string ending = text.substr(text.size() - 80);
        const auto holdsIt = [&](const std::string& source) { return source.find(ending) != std::string::npos; };
        EXPECT_TRUE(std::any_of(overheardSources().begin(), overheardSources().end(), holdsIt)) << file.path();
    }

    // On iOS, a browser without WEBGL_provoking_vertex rewrites the indices of each draw that has a flat varying.
    for (const std::string& source : overheardSources()) {
        for (const char* flat : {"flat in ", "flat out ", "flat VARYING "})
            ASSERT_EQ(source.find(flat), std::string::npos);
    }

    const TempFolder folder;
    std::vector<std::string> command{"glslangValidator"};
    for (const std::string& source : overheardSources()) {
        const bool isVertex = source.find("gl_Position") != std::string::npos;
        const char* stage = isVertex ? ".vert" : ".frag";
        command.push_back(folder.write(std::to_string(command.size()) + stage, forMultiview(source, isVertex)));
        for (const Api api : {Api::Gl, Api::Gles}) {
            command.push_back(
                folder.write(std::to_string(command.size()) + stage, std::string(gpu::shaderPreamble(api)) + source));
        }
    }
    const Outcome outcome = runProgram(command);
    EXPECT_EQ(outcome.status, 0) << outcome.out.substr(std::min(outcome.out.find("ERROR"), outcome.out.size()), 2000);
}

}  // namespace
}  // namespace sconce::test
