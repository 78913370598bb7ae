#include <algorithm>
#include <cstdlib>
#include <optional>

#include <glm/gtc/constants.hpp>

#include "formats/common/files.hpp"
#include "formats/import/blend/blender_process.hpp"
#include "formats/import_fixture.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "scene/light_shape.hpp"
#include "scene/sky.hpp"

namespace sconce::test {
namespace {

namespace fs = std::filesystem;

/// Sets a variable of the environment for as long as it lives.
class Setting {
public:
    Setting(const char* name, const std::string& value) : name_(name) {
        if (const char* old = std::getenv(name)) old_ = old;
        setenv(name, value.c_str(), 1);
    }
    ~Setting() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;

private:
    const char* name_;
    std::optional<std::string> old_;
};

template <class Item>
const Item& named(const std::vector<Item>& items, const std::string& name) {
    const auto found = std::find_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
    if (found == items.end()) throw std::runtime_error("nothing is named " + name);
    return *found;
}

template <class Item>
int countNamed(const std::vector<Item>& items, const std::string& name) {
    return std::count_if(items.begin(), items.end(), [&](const Item& item) { return item.name == name; });
}

class Blend : public ImportFixture {
protected:
    /// Nothing without Blender.
    std::optional<BlenderRun> runScript(const std::string& script) const {
        using namespace std::string_literals;
        return runBlender({"--background"s, "--factory-startup"s, "--python-exit-code"s, "1"s, "--python"s,
                           fs::absolute(script), "--"s, folder.path()},
                          elsewhere.path());
    }

    fs::path standIn(const std::string& commands) const {
        fs::path program = elsewhere.write("bin/blender", "#!/bin/sh\n" + commands + "\n");
        fs::permissions(program, fs::perms::owner_all);
        return program;
    }

    TempFolder elsewhere;
    TempFolder temporary;
    Setting temporarySetting{"TMPDIR", temporary.path()};
};

// The checks of the files that make_files.py makes. A unit of its level is half a metre.

void checkLamps(const Scene& scene) {
    EXPECT_EQ(scene.lights.size(), 5U);  // Not the portal, the hidden lamp or a default sun.
    const Light& panel = named(scene.lights, "Panel");
    EXPECT_TRUE(panel.type == LightType::Area && panel.round);
    EXPECT_TRUE(near(panel.position, {1, 3, -2}));
    EXPECT_TRUE(near(panel.direction, {0, -1, 0}));
    EXPECT_TRUE(near(panel.tangent, {1, 0, 0}));
    EXPECT_TRUE(near(panel.size, {2, 1.5f}));
    constexpr float kPi = glm::pi<float>();
    const float watts = panel.intensity * 3 * kPi * kPi;  // Before Blender 4, a lamp gives only pi / 4 of them.
    EXPECT_TRUE(std::abs(watts - 24) < 1e-3f || std::abs(watts - 6 * kPi) < 1e-3f) << watts;

    EXPECT_FLOAT_EQ(named(scene.lights, "Sun").intensity, 3);
    EXPECT_FLOAT_EQ(named(scene.lights, "Sun").angle, 2);
    const Light& spot = named(scene.lights, "Spot");
    EXPECT_FLOAT_EQ(spot.intensity, 1);
    EXPECT_FLOAT_EQ(spot.outerCone, 30);
    EXPECT_NEAR(spot.innerCone, 23, 1);
    const Light& bulb = named(scene.lights, "Hall");
    EXPECT_EQ(bulb.mode, LightMode::Switchable);
    EXPECT_FLOAT_EQ(bulb.intensity, 2);
    EXPECT_FLOAT_EQ(bulb.radius, 0.1f);

    const Light& measured = named(scene.lights, "Measured");
    EXPECT_TRUE(near(measured.color, {1, 0.415f, 0.1f}, 0.01f));
    ASSERT_FALSE(measured.profile.empty());
    EXPECT_NEAR(profileAt(measured.profile, 0, 0), 0.45f, 0.05f);
    EXPECT_NEAR(profileAt(measured.profile, 1, 0), 0, 0.03f);
}

void checkMaterials(const Scene& scene) {
    const auto material = [&](const char* name) { return named(scene.materials, name); };
    for (const Material& each : scene.materials) EXPECT_TRUE(each.doubleSided) << each.name;
    EXPECT_TRUE(near(material("Glow").emission, {4, 2, 1}));
    EXPECT_TRUE(near(material("Glow").color, {0, 0, 0}));
    EXPECT_EQ(material("Glass").transmission, 1);
    const Material &leaf = material("Leaf"), &frosted = material("Frosted");
    EXPECT_TRUE(near(glm::vec4(leaf.color, leaf.translucency), {1, 0, 0, 0.25f}));
    EXPECT_TRUE(near(leaf.translucentColor.value(), {0, 1, 0}));
    EXPECT_TRUE(frosted.translucency == 1 && frosted.transmission == 0 && !frosted.translucentColor);
    EXPECT_FALSE(named(scene.instances, "Shadowless").castsShadow);
    EXPECT_TRUE(named(scene.instances, "BelowShadowless").castsShadow);
    EXPECT_TRUE(near(material("Glass").color, {0.5f, 1, 1}));
    EXPECT_TRUE(near(material("Mixed").color, {0.75f, 0.25f, 0}));
    EXPECT_EQ(material("Mixed").shading, Shading::Lambert);
    EXPECT_TRUE(near(material("Checks").color, {0.4f, 0, 0.2f}, 0.02f));
    EXPECT_TRUE(near(material("Inverted").color, {0, 1, 1}, 0.01f));
    const Map map = material("Tiled").map(MapSlot::Color);
    ASSERT_TRUE(map);
    EXPECT_EQ(scene.textures[map.texture].image.at(0, 0), BytePixel(255, 0, 0, 255));
    EXPECT_TRUE(near(map.transform * glm::vec3(1, 0, 1), {2.25f, -2}));  // Blender's (1, 1) goes to (2.25, 3).
}

void checkObjects(const Scene& scene) {
    const auto meshOf = [&](const char* name) { return scene.meshes[named(scene.instances, name).mesh]; };
    EXPECT_EQ(meshOf("Smooth").triangleCount(), 32U);
    EXPECT_EQ(meshOf("Mixed").positions.size(), 4U);
    EXPECT_TRUE(near(boundsOf(meshOf("Mixed")).size(), {0.5f, 0, 0.5f}));
    EXPECT_TRUE(near(meshOf("Mixed").normals[0], {0, 1, 0}));
    EXPECT_EQ(named(scene.instances, "OnlyRendered").kind, ObjectKind::Detail);
    // Its second UV map is the one that renders, and is still there for a bake to keep.
    EXPECT_EQ(meshOf("OnlyRendered").lightmapUvs, std::vector(4, glm::vec2(0.25f, 0.75f)));
    for (const auto& [name, count] :
         {std::pair{"Hidden", 0}, {"Text", 1}, {"Emitter", 0}, {"Pebble", 11}, {"Scattered", 3}}) {
        EXPECT_EQ(countNamed(scene.instances, name), count) << name;
    }
    EXPECT_TRUE(near(named(scene.spawnPoints, "Start").position, {1, 0, 0}));

    std::set<float> hinges;
    for (const Actor& actor : scene.actors) {
        if (!actor.door) continue;
        EXPECT_EQ(actor.door->angle, -45);
        EXPECT_EQ(actor.door->hinge.y, 0);
        EXPECT_EQ(scene.prefabs[actor.prefab].parts.size(), 2U);
        hinges.insert(actor.door->hinge.x);
    }
    EXPECT_EQ(hinges, (std::set<float>{6, 11}));
}

void checkAnimation(const Scene& scene) {
    const Actor& actor = named(scene.actors, "Rig");
    EXPECT_EQ(actor.animation, "Lift");
    EXPECT_EQ(named(scene.actors, "Flag").animation, "Scene");  // Which has the arm's action and the flag's.
    const Prefab& rig = scene.prefabs[actor.prefab];
    for (const auto& [name, height] : {std::pair{"Scene", 2.0f}, {"Lift", 2.0f}, {"Drop", -1.0f}}) {
        const Clip& clip = named(rig.clips, name);
        EXPECT_FLOAT_EQ(clip.duration, 1);
        ASSERT_EQ(clip.channels.size(), 1U);
        EXPECT_EQ(rig.nodes[clip.channels[0].node].name, "Arm");
        EXPECT_TRUE(near(clip.channels[0].values.back(), {0, height, 0, 0}));
    }
    const Mesh& body = scene.meshes[rig.parts.at(0).mesh];
    const Skin& skin = rig.skins.at(rig.parts[0].skin);
    for (std::size_t i = 0; i < body.positions.size(); ++i)
        EXPECT_EQ(rig.nodes[skin.nodes[body.joints[i].x]].name, body.positions[i].z < 0 ? "Arm" : "Body");

    const Prefab& flag = scene.prefabs[named(scene.actors, "Flag").prefab];
    EXPECT_FLOAT_EQ(named(flag.clips, "Wave").duration, 0.5f);
    EXPECT_EQ(scene.meshes[flag.parts.at(0).mesh].targets.size(), 1U);
}

void checkView(const Scene& scene) {
    EXPECT_TRUE(near(scene.camera.position, {0, 1, 4}));
    EXPECT_TRUE(near(glm::normalize(scene.camera.lookAt - scene.camera.position), {0, 0, -1}));
    EXPECT_NEAR(scene.camera.fov, 90, 1e-3);
    EXPECT_EQ(scene.exposure, 4.0f);
    EXPECT_NEAR(scene.sky.rotation, -30, 1e-3);
    EXPECT_TRUE(near(skyRadiance(scene.sky, {0, 1, 0}), {24, 12, 6}));
    EXPECT_TRUE(near(skyRadiance(scene.sky, {0, -1, 0}), {0, 0, 0}));
}

// One test, as Blender takes a second to start.
void checkExport(const Scene& scene) {
    const Json gltf = portableModelOf(scene, {}, false).json();
    const auto item = [&](const char* list, const char* name) {
        return *std::ranges::find(gltf[list], name, [](const Json& each) { return each.value("name", ""); });
    };
    EXPECT_EQ(item("nodes", "Start")["extras"]["loot"].dump(), R"({"items":["a","b"]})");
    EXPECT_EQ(gltf["meshes"][item("nodes", "OnlyRendered")["mesh"].get<int>()]["extras"]["weight"], 3);
    EXPECT_EQ(item("materials", "Glow")["extras"]["footstep"], "hum");
    EXPECT_TRUE(item("materials", "Glow").contains("emissiveFactor"));
    EXPECT_EQ(gltf["cameras"][item("nodes", "Map")["camera"].get<int>()]["type"], "orthographic");
    EXPECT_EQ(gltf["nodes"][gltf["extensions"]["SCONCE_baked_light"]["camera"].get<int>()]["name"], "Camera");
}

TEST_F(Blend, BringsWhatCyclesWouldRenderAndRunsNoScript) {
    const std::optional<BlenderRun> made = runScript("tests/formats/blend/make_files.py");
    if (!made) GTEST_SKIP() << "Blender is not installed";
    ASSERT_EQ(made->status, 0) << made->output;
    const fs::path path = folder / "-é 'a' \"$(b)\".BLEND";
    fs::rename(folder / "level.blend", path);
    const std::string saved = readText(path);
    elsewhere.write("scripts/startup/own.py", "open('" + (folder / "ran-startup").string() + "', 'w').close()\n");
    const Setting scripts("BLENDER_USER_SCRIPTS", elsewhere / "scripts");

    const FileLog log;
    const Scene scene = import(path);
    for (const auto check : {checkLamps, checkMaterials, checkObjects, checkAnimation, checkView, checkExport})
        check(scene);
    EXPECT_TRUE(mentions(warnings, {"are not run", "\"Checks\": a pattern", "the lamp \"Spot\": radius"}));
    EXPECT_EQ(std::count(warnings.begin(), warnings.end(), '\n'), 3) << warnings;
    EXPECT_EQ(log.files, (std::set<fs::path>{folder / "kit.blend", folder / "red.png"}));

    // A compressed file, whose world is a Sky Texture with its sun at 30 degrees above +X.
    const Scene placed = importText("level.json", R"({"version": 1, "objects": [
        {"model": "kit.blend"}, {"model": "kit.blend", "rotation": [0, 90, 0], "use_world": true}]})");
    ASSERT_EQ(placed.lights.size(), 1U);
    EXPECT_TRUE(near(placed.lights[0].direction, {0, -0.5f, 0.866f}, 1e-3f));
    EXPECT_NEAR(placed.lights[0].intensity, 14, 3);
    EXPECT_GT(skyRadiance(placed.sky, {0, 0.5f, -0.866f}).r, 2 * skyRadiance(placed.sky, {0, 0.5f, 0.866f}).r);

    EXPECT_TRUE(readText(path) == saved);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 4);  // No script has left its mark.
    EXPECT_TRUE(mentions(errorOfText("cut.blend", saved.substr(0, saved.size() / 2)), {"cut.blend: is damaged"}));
    EXPECT_TRUE(mentions(errorOfText("new.blend", "BLENDER17-01v0902" + saved.substr(12)),
                         {"new.blend: was saved by Blender 9.2", "SCONCE_BLENDER"}));
    EXPECT_TRUE(fs::is_empty(temporary.path()));
}

TEST_F(Blend, RefusesWhatIsNoBlendFileWithoutBlender) {
    const Setting program("SCONCE_BLENDER", folder / "none");
    EXPECT_TRUE(mentions(errorOfText("a.blend", "<!DOCTYPE html>"), {"a.blend: is not a Blender file"}));
    EXPECT_TRUE(mentions(errorOfText("a.blend", "BLENDER"), {"a.blend: is too short"}));
    EXPECT_TRUE(mentions(errorOfText("a.blend", ""), {"a.blend: the file is empty"}));
    for (const char* start : {"BLENDER-v304", "\x1F\x8B\x08.........", "\x28\xB5\x2F\xFD........"})
        EXPECT_TRUE(mentions(errorOfText("a.blend", start), {"a.blend: ", "SCONCE_BLENDER names", "blender.org"}));
}

TEST_F(Blend, SaysHowBlenderFailed) {
    const Setting noProgram("SCONCE_BLENDER", "");
    const Setting path("PATH", standIn("echo one; echo no libGL >&2; exit 127").parent_path());
    EXPECT_TRUE(mentions(errorOfText("a.blend", "BLENDER-v304"), {"a.blend: ", "did not start", "127: no libGL)"}));
    standIn(": >\"$TMPDIR/started\"; kill -9 $$");
    EXPECT_TRUE(mentions(errorOfText("a.blend", "BLENDER-v304"), {"a.blend: is damaged", "137"}));
    EXPECT_TRUE(fs::is_empty(temporary.path()));
}

TEST_F(Blend, AWorldLightsABareModelUnlessItIsBlackAndASceneOnlyIfAsked) {
    folder.write("a.blend", "BLENDER-v304");
    const auto convertedTo = [&](const std::string& color) {
        folder.write("level.json", R"({"world": {"sky": {"color": )" + color + "}}}");
        folder.write("level.glb", R"({"asset": {"version": "2.0"}, "nodes": [{"extras": {"spawn": "start"}}]})");
        return standIn("cd '" + folder.path().string() + "' && cp level.json level.glb \"$TMPDIR\"");
    };
    const Setting program("SCONCE_BLENDER", convertedTo("0.25").parent_path());
    const Scene bare = import(folder / "a.blend");
    EXPECT_TRUE(bare.lights.empty());
    EXPECT_EQ(bare.sky.color, glm::vec3(0.25f));

    const auto scene = [](const std::string& more) {
        return R"({"version": 1, "objects": [{"model": "a.blend")" + more;
    };
    EXPECT_EQ(importText("a.json", scene("}]}")).sky.color, glm::vec3(0));
    EXPECT_EQ(importText("a.json", scene(R"(, "use_world": true}]})")).sky.color, glm::vec3(0.25f));
    EXPECT_TRUE(mentions(errorOfText("a.json", scene(R"(, "use_world": true}], "sky": {"color": 1}})")),
                         {"objects[0].use_world", "has a sky"}));

    convertedTo("0");
    const Scene black = import(folder / "a.blend");
    EXPECT_EQ(black.lights.size(), 1U);
    EXPECT_EQ(black.sky.type, SkyType::Gradient);
}

}  // namespace
}  // namespace sconce::test
