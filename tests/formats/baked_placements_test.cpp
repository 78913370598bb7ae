// Instances that share a mesh, each with its own rectangle of a lightmap.

#include "import_fixture.hpp"
#include "sample_level.hpp"

namespace sconce::test {
namespace {

class BakedPlacements : public ImportFixture {
protected:
    // An object of two parts, placed many times over two pages.
    static BakedLevel levelOf(int count, Target target) {
        BakedLevel level = sampleLevel({target});
        level.targets[0].lightmaps.push_back(level.targets[0].lightmaps[0]);
        level.scene.instances.clear();
        for (int part = 0; part < 2; ++part) {
            for (int i = 0; i < count; ++i) {
                const auto step = static_cast<float>(i);
                glm::mat4 transform = glm::rotate(glm::translate(glm::mat4(1), {step, 2, 3}), step, {1, 2, 3});
                transform = glm::scale(transform, {i % 2 == 0 ? 1 : -1, 2, 0.5f});
                if (i == 3) transform[1] += transform[0];
                level.scene.instances.push_back({.name = "crate " + std::to_string(i),
                                                 .mesh = part,
                                                 .material = part,
                                                 .worldFromObject = transform,
                                                 .kind = i < 5 ? ObjectKind::Static : ObjectKind::Detail,
                                                 .lightmap = i % 2,
                                                 .lightmapRect = {0.25f, 0.125f, step / 1024, 0.5f * part}});
            }
        }
        return level;
    }

    const std::filesystem::path out = folder / "out";
};

TEST_F(BakedPlacements, ComeBackWithAllTheirKeys) {
    const BakedLevel given = levelOf(8, Target::Desktop);
    saveBakedLevel(given, out);
    const Scene scene = loadLevel(out);
    EXPECT_EQ(scene.meshes.size(), 2U);
    ASSERT_EQ(scene.instances.size(), given.scene.instances.size());
    const auto keysOf = [](const Instance& one) {
        return std::tuple(one.name, one.mesh, one.material, one.kind, one.lightmap, one.lightmapRect);
    };
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance &read = scene.instances[i], &written = given.scene.instances[i];
        EXPECT_EQ(keysOf(read), keysOf(written));
        for (int k = 0; k < 4; ++k) EXPECT_TRUE(near(read.worldFromObject[k], written.worldFromObject[k]));
    }
}

TEST_F(BakedPlacements, CostFewBytesEach) {
    const auto bytesFor = [&](int count) {
        saveBakedLevel(levelOf(count, Target::Desktop), out);
        return std::filesystem::file_size(out / "level.glb");
    };
    const std::uintmax_t few = bytesFor(100);
    EXPECT_LT((bytesFor(600) - few) / 500, 100U);  // For both parts.
}

TEST_F(BakedPlacements, EachGetsAMeshWithThePagesUvsInAFloatLevel) {
    const BakedLevel given = levelOf(8, Target::Float);
    saveBakedLevel(given, out);
    EXPECT_EQ(readText(out / "level.glb").find("EXT_"), std::string::npos);
    const Scene scene = loadLevel(out);
    ASSERT_EQ(scene.meshes.size(), given.scene.instances.size());
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
        const Instance &read = scene.instances[i], &written = given.scene.instances[i];
        const Mesh own = transformed(scene.meshes[read.mesh], read.worldFromObject);
        const Mesh shared = transformed(given.scene.meshes[written.mesh], written.worldFromObject);
        const glm::vec4& rect = written.lightmapRect;
        EXPECT_EQ(own.indices, shared.indices);
        EXPECT_TRUE(near(own.positions[2], shared.positions[2]));
        EXPECT_TRUE(near(own.lightmapUvs[2], shared.lightmapUvs[2] * glm::vec2(rect) + glm::vec2(rect.z, rect.w)));
    }
}

TEST_F(BakedPlacements, DamageIsAnError) {
    const auto errorWith = [&](const BakedLevel& level, const std::string& from = "", const std::string& to = "") {
        saveBakedLevel(level, out);
        std::string bytes = readText(out / "level.glb");
        folder.write("out/level.glb", bytes.replace(bytes.find(from), from.size(), to));
        return errorOf([&] { loadLevel(out); });
    };
    BakedLevel level = levelOf(8, Target::Desktop);
    EXPECT_TRUE(mentions(errorWith(level, R"("names_from":0)", R"("names_from":1)"), {"level.glb", "as many names"}));
    EXPECT_TRUE(mentions(errorWith(level, R"("names_from":0)", R"("names_from":2)"), {"level.glb", "names_from"}));
    level.scene.instances[1].lightmap = 2;
    EXPECT_TRUE(mentions(errorWith(level), {"level.glb", "page"}));
    level.scene.instances[1].lightmapRect.x = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(mentions(errorWith(level), {"level.glb", "not finite"}));
}

}  // namespace
}  // namespace sconce::test
