#include <numbers>

#include <fmt/core.h>

#include "gltf_fixture.hpp"

namespace sconce::test {
namespace {

constexpr const char* kBlender = "Khronos glTF Blender I/O v3.4.50";

class BlenderLight : public Gltf {
protected:
    // A screen of strength 3, and any `lamp`.
    std::filesystem::path exported(const std::string& name, const std::string& lamp, const char* generator = kBlender,
                                   const std::string& material = kScreen) {
        std::string body = meshWith(R"("POSITION": 0)", R"(, "material": 0)") + R"("materials": [)" + material + "], ";
        body += lamp.empty() ? kOneNode
                             : R"("nodes": [{"mesh": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
                                  "extensions": {"KHR_lights_punctual": {"lights": [)" +
                                   lamp + "]}}";
        std::string text = readText(write(body));
        return folder.write(name,
                            text.insert(text.find("\"version"), fmt::format(R"("generator": "{}", )", generator)));
    }

    static std::string lampOf(const char* type, double intensity) {
        return fmt::format(R"({{"type": "{}", "intensity": {}}})", type, intensity);
    }

    // As the exporter works it out, in its mode "Unitless".
    static double wattsPerSteradian(float watts) { return watts / (4 * std::numbers::pi); }

    float screenBeside(const std::string& lamp, const char* generator = kBlender) {
        return import(exported("level.gltf", lamp, generator)).materials.at(0).emission.r;
    }

    static constexpr const char* kScreen =
        R"({"emissiveFactor": [1, 0, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}})";
};

TEST_F(BlenderLight, ADefaultExportsEmissionComesUpToItsLamps) {
    for (const float watts : {0.01f, 0.3f, 20.0f, 1234.5f}) {
        EXPECT_EQ(screenBeside(lampOf("point", wattsPerSteradian(watts) * 683)), 3 * 683) << watts;
        EXPECT_EQ(screenBeside(lampOf("directional", watts * 683.0)), 3 * 683) << watts;
    }
    EXPECT_EQ(screenBeside(lampOf("point", 543.51)), 3 * 683) << "rounded by another tool";
    EXPECT_EQ(import(exported("level.gltf", lampOf("directional", 3415))).lights.at(0).intensity, 3415);
}

TEST_F(BlenderLight, OtherModesAndOtherToolsKeepTheirNumbers) {
    for (const float watts : {0.3f, 20.0f, 1000.0f, 54321.1f}) {
        EXPECT_EQ(screenBeside(lampOf("point", watts)), 3) << "raw " << watts;
        EXPECT_EQ(screenBeside(lampOf("point", wattsPerSteradian(watts))), 3) << "unitless " << watts;
        EXPECT_EQ(screenBeside(lampOf("directional", watts)), 3) << watts;
    }
    EXPECT_EQ(screenBeside(lampOf("directional", 3415), "Another exporter"), 3);
    EXPECT_EQ(screenBeside(""), 3);
}

TEST_F(BlenderLight, APropWithoutLampsGoesWithItsLevel) {
    exported("prop.gltf", "");
    exported("other.gltf", "", "Another exporter");
    const auto screensWithSun = [&](double intensity) {
        exported("level.gltf", lampOf("directional", intensity));
        const Scene scene = importText("s.json", R"({"version": 1, "objects": [{"model": "prop.gltf"},
            {"model": "level.gltf"}, {"model": "other.gltf"}, {"model": "prop.gltf"}]})");
        std::vector<float> screens;
        for (const Instance& instance : scene.instances)
            screens.push_back(scene.materials[instance.material].emission.r);
        return screens;
    };
    EXPECT_EQ(screensWithSun(5 * 683), (std::vector<float>{3 * 683, 3 * 683, 3, 3 * 683}));
    EXPECT_EQ(screensWithSun(5), (std::vector<float>{3, 3, 3, 3}));
}

TEST_F(BlenderLight, AnUnlitColourComesUpToo) {
    const Material material = import(exported("level.gltf", lampOf("directional", 683), kBlender, R"({"extensions":
        {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}})"))
                                  .materials.at(0);
    EXPECT_TRUE(near(material.color + material.emission, {683, 341.5f, 0}));
}

TEST_F(BlenderLight, ASpotSendsOutAsMuchLightAsInCycles) {
    for (const auto& [outer, blend] : {std::pair(0.7f, 0.4f), {1.57f, 1.0f}, {0.4f, 0.15f}}) {
        const std::string lamp =
            fmt::format(R"({{"type": "spot", "spot": {{"innerConeAngle": {}, "outerConeAngle": {}}}}})",
                        outer * (1 - blend), outer);
        for (const bool dimsByCosine : {true, false}) {
            const char* generator = dimsByCosine ? kBlender : "Khronos glTF Blender I/O v4.2.57";
            const Light spot = import(exported("level.gltf", lamp, generator)).lights.at(0);
            const float inner = std::cos(glm::radians(spot.innerCone)), edge = std::cos(outer);
            float ours = 0, cycles = 0;
            for (int step = 0; step < 1000; ++step) {
                const float share = (static_cast<float>(step) + 0.5f) / 1000, cosine = glm::mix(edge, 1.0f, share);
                ours += std::pow(std::min((cosine - edge) / (inner - edge), 1.0f), 2.0f);
                cycles += glm::smoothstep(0.0f, blend, share) * (dimsByCosine ? cosine : 1);
            }
            EXPECT_NEAR(ours / cycles, 1, 1e-4f) << outer << generator;
        }
    }
}

}  // namespace
}  // namespace sconce::test
