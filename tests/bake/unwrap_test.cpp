#include <map>

#include <glm/ext/matrix_transform.hpp>

#include "baked.hpp"
#include "core/math.hpp"

namespace sconce::test {
namespace {

// A smooth surface from a function of the unit square, whose ends are welded wherever they meet.
Mesh makeSurface(int steps, const std::function<glm::vec3(float, float)>& position) {
    Mesh mesh;
    for (int i = 0; i < (steps + 1) * (steps + 1); ++i) {
        const glm::vec2 u = glm::vec2(i % (steps + 1), static_cast<int>(i / (steps + 1))) / static_cast<float>(steps);
        const glm::vec3 point = position(u.x, u.y);
        mesh.positions.push_back(glm::round(point * 4096.0f) / 4096.0f);
        mesh.normals.push_back(
            glm::normalize(glm::cross(position(u.x + 1e-3f, u.y) - point, position(u.x, u.y + 1e-3f) - point)));
        const auto a = static_cast<std::uint32_t>(i), b = a + steps + 1;
        if (u.x < 1 && u.y < 1) mesh.indices.insert(mesh.indices.end(), {a, a + 1, b + 1, a, b + 1, b});
    }
    return mesh;
}

glm::vec3 around(float turns) {
    return {std::sin(2 * kPi * turns), 0, std::cos(2 * kPi * turns)};
}

BakedLevel unwrapOnly(const Scene& scene, BakeOptions options) {
    options.samples = 1;
    options.bounces = 0;
    options.denoiser = Denoiser::Off;
    return bake(scene, options);
}

// Checks that the UVs stay on their page and never overlap, and returns the share of the area that is unevenly dense.
float checkLayout(const BakedLevel& level) {
    constexpr int kSubsamples = 3;
    std::map<std::array<int, 3>, int> uses;
    float area = 0;
    float uneven = 0;
    for (const Instance& instance : level.scene.instances) {
        const Mesh& mesh = level.scene.meshes[instance.mesh];
        const auto side = static_cast<float>(level.light[instance.lightmap].width);
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            std::array<glm::vec2, 3> uv{};
            Bounds box;
            for (int k = 0; k < 3; ++k) box.add(glm::vec3(uv[k] = mesh.lightmapUvs[mesh.indices[i + k]] * side, 0));
            EXPECT_TRUE(box.min.x > 0 && box.min.y > 0 && maxComponent(box.max) < side);
            for (int y = static_cast<int>(box.min.y * kSubsamples); y < box.max.y * kSubsamples; ++y) {
                for (int x = static_cast<int>(box.min.x * kSubsamples); x < box.max.x * kSubsamples; ++x) {
                    const glm::vec2 point = (glm::vec2(x, y) + 0.37f) / float{kSubsamples};
                    const auto inside = [&](int k) { return cross(uv[(k + 1) % 3] - uv[k], point - uv[k]) > 1e-3f; };
                    if (inside(0) && inside(1) && inside(2) && ++uses[{instance.lightmap, x, y}] > 1)
                        return ADD_FAILURE() << "overlap", 1.0f;
                }
            }
            const auto corner = [&](int k) { return mesh.positions[mesh.indices[i + k]]; };
            const float own = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
            const float density = std::sqrt(cross(uv[1] - uv[0], uv[2] - uv[0]) / own) / level.report.texelsPerMetre;
            area += own;
            uneven += density > 0.8f && density < 1.25f ? 0 : own;
        }
    }
    return uneven / area;
}

TEST(Unwrap, CurvedSurfacesGetAFewEvenCharts) {
    struct Case {
        const char* name;
        Mesh mesh;
        std::size_t mostCharts;
    };
    const std::vector<Case> cases{
        {"box", makeBox({0, 0, 0}, {1, 2, 3}), 6},
        {"sphere", makeGeosphere(1, 4), 10},
        {"tube", makeSurface(24, [](float u, float v) { return around(u) + kUp * (5 * v); }), 3},
        {"torus", makeSurface(40, [](float u, float v) { return around(u) * (2 + around(v).z) + kUp * around(v).x; }),
         24},
        {"ramp", makeSurface(48, [](float u, float v) { return around(2 * u) * (3 - v) + kUp * (3 * u); }), 8}};
    for (const Case& test : cases) {
        Scene scene;
        addObject(scene, test.mesh);
        const BakedLevel level = unwrapOnly(scene, quickly(128));
        EXPECT_LE(level.report.charts, test.mostCharts) << test.name;
        EXPECT_LT(checkLayout(level), 0.03f) << test.name;
        ASSERT_EQ(level.light.size(), 1U) << test.name;
        EXPECT_GT(level.report.pages[0].coverage, 0.35f) << test.name;
    }
}

TEST(Unwrap, ADensityTakesAsManyPagesAsItNeeds) {
    Scene scene;
    scene.sky.color = glm::vec3(1);
    addObject(scene, makeFloor({0, 0}, {20, 7}));
    BakeOptions options = quickly(64);
    options.texelsPerMetre = 10;
    const BakedLevel level = unwrapOnly(scene, options);
    EXPECT_GE(level.light.size(), 4U);
    EXPECT_LE(level.light.size(), 8U);
    EXPECT_EQ(checkLayout(level), 0);
    for (const Instance& instance : level.scene.instances) EXPECT_WITHIN(densityOf(level, instance), 10, 0.001f);
    EXPECT_WITHIN(LightMeter(level).at({10, 0, 3.5f}), 1, 0.005f);
}

TEST(Unwrap, ALongStripIsFoldedToFillThePage) {
    Scene scene;
    addObject(scene, makeFloor({0, 0}, {100, 1}));
    EXPECT_GT(unwrapOnly(scene, quickly(128)).report.pages[0].coverage, 0.4f);
}

TEST(Unwrap, ACutLeavesNoCrack) {
    Scene scene;
    addObject(scene, makeBox({0, 0, 0}, {20, 1, 3}));
    BakeOptions options = quickly(64);
    options.texelsPerMetre = 8;
    const BakedLevel level = unwrapOnly(scene, options);
    std::map<std::array<float, 6>, int> balance;
    for (const Mesh& mesh : level.scene.meshes) {
        for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
            const glm::vec3 a = mesh.positions[mesh.indices[i]],
                            b = mesh.positions[mesh.indices[i % 3 == 2 ? i - 2 : i + 1]];
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    EXPECT_GT(level.report.triangles, 12U);
    for (const auto& edge : balance) EXPECT_EQ(edge.second, 0);
}

TEST(Unwrap, ObjectsScaleTheirDensityAndDetailHasItsOwnPages) {
    Scene scene;
    addObject(scene, makeFloor({0, 0}, {4, 4}));
    addObject(scene, makeFloor({5, 0}, {7, 2})).lightmapScale = 0.5f;
    addObject(scene, makeFloor({8, 0}, {9, 1})).kind = ObjectKind::Detail;
    BakeOptions options = quickly(128);
    const BakedLevel level = unwrapOnly(scene, options);
    const std::vector<Instance>& placed = level.scene.instances;
    EXPECT_WITHIN(densityOf(level, placed[1]), densityOf(level, placed[0]) / 2, 0.001f);
    EXPECT_GT(densityOf(level, placed[2]), densityOf(level, placed[0]) * 1.5f);
    EXPECT_EQ(placed[0].lightmap, placed[1].lightmap);
    EXPECT_NE(placed[0].lightmap, placed[2].lightmap);

    options.detailTexelsPerMetre = 20;
    const BakedLevel chosen = unwrapOnly(scene, options);
    EXPECT_WITHIN(densityOf(chosen, chosen.scene.instances[2]), 20, 0.001f);
}

TEST(Unwrap, WhatNobodyCanSeeGetsAlmostNoTexels) {
    Scene scene;
    addObject(scene, makeBox({-1, -1, -1}, {1, 1, 1}));
    addObject(scene, makeBox(glm::vec3(-0.9f), glm::vec3(0.9f))).name = "core";
    const BakedLevel level = unwrapOnly(scene, quickly(128));
    EXPECT_LT(densityOf(level, level.scene.instances[1]), densityOf(level, level.scene.instances[0]) / 10);
    ASSERT_EQ(level.report.warnings.size(), 1U);
    EXPECT_EQ(level.report.warnings[0].find("mesh \"core\""), 0U);
}

TEST(Unwrap, InstancesOfOneMeshGetTheirOwnLight) {
    Scene scene;
    addObject(scene, makeFloor({-1, -1}, {1, 1}), matte(0));
    scene.instances.push_back({.worldFromObject = glm::translate(glm::mat4(1), {0, -1, 0})});
    scene.lights = {{.type = LightType::Directional, .intensity = kPi}};
    const BakedLevel level = bake(scene, quickly(64));
    EXPECT_WITHIN(LightMeter(level).at({0, 0, 0}), 1, 0.005f);
    EXPECT_EQ(LightMeter(level).at({0, -1, 0}), 0);
}

TEST(Unwrap, AModelsOwnChartsAreKeptIfTheyAreValid) {
    Scene scene;
    Mesh floor = makeFloor({0, 0}, {1, 1});
    floor.uvs[1] = {{0, 0}, {0.9f, 0}, {0.9f, 0.3f}, {0, 0.3f}};
    addObject(scene, floor).keepLightmapUvs = true;
    const auto aspect = [](const BakedLevel& level) {
        const std::vector<glm::vec2>& uvs = level.scene.meshes[0].lightmapUvs;
        return glm::distance(uvs[0], uvs[1]) / glm::distance(uvs[1], uvs[2]);
    };
    BakeOptions options = quickly(64);
    options.texelsPerMetre = 20;
    EXPECT_WITHIN(aspect(unwrapOnly(scene, options)), 3, 0.001f);

    scene.meshes[0].uvs[1][3] = {0.8f, 0.1f};
    const BakedLevel folded = unwrapOnly(scene, options);
    EXPECT_WITHIN(aspect(folded), 1, 0.001f);
    EXPECT_EQ(folded.report.warnings.size(), 1U);
}

TEST(Unwrap, ChartsThatCannotShareOnePageSpillWithAWarning) {
    Scene scene;
    for (int i = 0; i < 40; ++i) addObject(scene, makeBox({2 * i, 0, 0}, {2 * i + 1, 1, 1}));
    const BakedLevel level = unwrapOnly(scene, quickly(16));
    EXPECT_GT(level.light.size(), 1U);
    EXPECT_EQ(level.report.warnings.size(), 1U);
    checkLayout(level);
    for (const Instance& box : level.scene.instances)
        EXPECT_GE(densityOf(level, box), 0.999f * level.report.texelsPerMetre);
}

}  // namespace
}  // namespace sconce::test
