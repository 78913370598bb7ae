#include "cellar.hpp"

#include "sconce/shapes.hpp"
#include "workshop/paint.hpp"

namespace corridor {
namespace {

constexpr const char* kCellarMaterials = R"(newmtl brick
Kd 1 1 1
map_Kd brick.png
norm brick-normal.png
newmtl flagstone
Kd 1 1 1
Ks 0.08 0.08 0.08
Ns 30
map_Kd flagstone.png
norm flagstone-normal.png
newmtl staves
Kd 0.4 0.29 0.21
map_Kd oak.png
newmtl iron
Kd 0.045 0.045 0.05
Ks 0.15 0.15 0.15
Ns 30
newmtl flame
Kd 0.1 0.1 0.1
Ke 3 1.6 0.5
)";

constexpr float kMasonryRepeat = 2;  // In metres.

/// One of the blocks of a wall whose courses are staggered.
struct Block {
    float tone;  ///< From 0 to 1.
    float face;  ///< 0 in the joints, and 1 away from them.
};

Block blockAt(glm::vec2 uv, const glm::ivec2& count) {
    uv = glm::fract(uv);
    const int course = static_cast<int>(uv.y * count.y);
    const glm::vec2 place = uv * glm::vec2(count) + glm::vec2(0.5f * (course % 2) + 0.2f * chance(course), 0);
    const glm::vec2 inset = (0.5f - glm::abs(glm::fract(place) - 0.5f)) / glm::vec2(count);
    return {chance(static_cast<int>(place.x) % count.x, course),
            glm::smoothstep(0.001f, 0.006f, glm::min(inset.x, inset.y) + 0.002f * noise(uv, {40, 40}))};
}

void addMasonry(Palette& palette, const std::string& name, glm::ivec2 count, int dark, int light, int mortar) {
    palette.textures[name + ".png"] = [=] {
        return paint(512, 512, [=](glm::vec2 uv) {
            const Block block = blockAt(uv, count);
            const float stain = 1 + 0.25f * noise(uv, {4, 4}) + 0.14f * noise(uv, {70, 70});
            return stain * glm::mix(hex(mortar), glm::mix(hex(dark), hex(light), block.tone), block.face);
        });
    };
    palette.textures[name + "-normal.png"] = [=] {
        return emboss(512, [=](glm::vec2 uv) {
            return 0.003f * blockAt(uv, count).face + 0.002f * noise(uv, {30, 30});
        });
    };
}

/// Lays level courses on each face of a mesh.
Mesh coursed(Mesh mesh) {
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::vec3 p = mesh.positions[i] / kMasonryRepeat, facing = glm::abs(mesh.normals[i]);
        mesh.uvs[0][i] = facing.y > 0.95f ? glm::vec2(p.x, p.z) : glm::vec2(facing.x > facing.z ? p.z : p.x, -p.y);
    }
    return mesh;
}

/// The same for an extruded one, whose courses follow its curve.
Mesh coursedAlong(Mesh mesh) {
    for (glm::vec2& uv : mesh.uvs[0]) uv = glm::vec2(uv.y, uv.x) / kMasonryRepeat;
    return mesh;
}

Mesh masonry(const glm::vec3& min, const glm::vec3& max) {
    return coursed(sconce::makeBox(min, max));
}

/// Two walls and the curve between them, anticlockwise. `size` is half the width, and the height.
Outline vaultSection(float x, const glm::vec2& size, float spring) {
    Outline section = arc({x, spring}, {size.x, size.y - spring}, 0, 180, 16);
    section.insert(section.begin(), {x + size.x, 0});
    section.emplace_back(x - size.x, 0);
    return section;
}

void addRib(Model& model, float x, const glm::vec2& size, float spring, float z) {
    const Outline inner = vaultSection(x, size - 0.22f, spring), outer = vaultSection(x, size + 0.02f, spring);
    model.add("flagstone", coursedAlong(extrude(reversed(inner), z - 0.22f, z + 0.22f)));
    model.add("flagstone", coursed(band(inner, outer, z + 0.22f)));
    Mesh back = coursed(band(inner, outer, z - 0.22f));
    sconce::flipFaces(back);
    model.add("flagstone", back);
}

/// A barrel vault along Z, with its floor.
void addVault(Model& model, float x, const glm::vec2& size, float spring, float back, float front) {
    model.add("brick", coursedAlong(extrude(reversed(vaultSection(x, size, spring)), back, front)));
    model.add("flagstone", coursed(sconce::makeQuad({x - size.x, 0, front}, {2 * size.x, 0, 0}, {0, 0, back - front})));
}

/// A wall 0.3 thick across Z, with a doorway of 1.2 by 2.3 in a stone frame.
void addCrossWall(Model& model, float z, float doorX) {
    const float back = z - 0.15f, front = z + 0.15f, left = doorX - 0.6f, right = doorX + 0.6f;
    model.add("brick", masonry({-6, 0, back}, {left - 0.2f, 4.6f, front}));
    model.add("brick", masonry({right + 0.2f, 0, back}, {6, 4.6f, front}));
    model.add("brick", masonry({left - 0.2f, 2.5f, back}, {right + 0.2f, 4.6f, front}));
    for (const float x : {left - 0.25f, right})
        model.add("flagstone", masonry({x, 0, back - 0.06f}, {x + 0.25f, 2.3f, front + 0.06f}));
    model.add("flagstone", masonry({left - 0.35f, 2.3f, back - 0.09f}, {right + 0.35f, 2.6f, front + 0.09f}));
}

/// A chimney breast against the far wall, and a trough that leads the lava out of its mouth.
void addFurnace(Model& model) {
    const Outline mouth = vaultSection(0, {0.9f, 2.1f}, 1.3f), breast = vaultSection(0, {1.25f, 2.45f}, 1.3f);
    model.add("flagstone", coursed(band(mouth, breast, -20.6f)));
    model.add("flagstone", coursedAlong(extrude(breast, -22, -20.6f)));
    model.add("brick", coursedAlong(extrude(reversed(mouth), -22, -20.6f)));
    model.add("iron", lathe({{0.55f, 2.2f}, {0.55f, 2.7f}, {0.36f, 3}, {0.36f, 4.7f}}, 14), at({0, 0, -21.35f}));
    for (int bar = -3; bar <= 3; ++bar)
        model.add("iron", rod({0.24f * bar, 0.3f, -20.75f}, {0.24f * bar, 2.1f, -20.75f}, 0.03f, 0.03f));
    for (const float x : {-1.2f, 0.9f}) model.add("flagstone", masonry({x, 0, -20.6f}, {x + 0.3f, 0.45f, -14.3f}));
    model.add("flagstone", masonry({-1.2f, 0, -14.3f}, {1.2f, 0.45f, -14}));
}

Model vaults() {
    Model model;
    // The wine vault.
    addVault(model, 0, {2.7f, 3.3f}, 1.8f, -9.15f, 2);
    model.add("brick", coursed(sconce::makeQuad({2.7f, 0, 2}, {-5.4f, 0, 0}, {0, 3.3f, 0})));
    for (const float z : {-0.6f, -3.4f, -6.2f}) addRib(model, 0, {2.7f, 3.3f}, 1.8f, z);
    addCrossWall(model, -9.15f, 0);
    // The furnace hall.
    addVault(model, 0, {6, 4.6f}, 2.6f, -22.15f, -9.15f);
    for (const float z : {-13.0f, -16.0f, -19.0f}) {
        addRib(model, 0, {6, 4.6f}, 2.6f, z);
        const Outline pillar{{0.4f, 0}, {0.4f, 0.3f}, {0.27f, 0.42f}, {0.24f, 3.6f}, {0.42f, 3.9f}, {0.42f, 4.5f}};
        for (const float x : {-2.9f, 2.9f}) model.add("flagstone", coursed(lathe(pillar, 8)), at({x, 0, z}, 22.5f));
    }
    addFurnace(model);
    addCrossWall(model, -22.15f, 4.2f);
    // The coal hole.
    addVault(model, 4.2f, {1.5f, 3.2f}, 2, -27, -22.15f);
    model.add("brick", coursed(sconce::makeQuad({2.7f, 0, -27}, {3, 0, 0}, {0, 3.2f, 0})));
    return model;
}

Model lava() {
    Model model;
    model.add("embers", coursed(sconce::makeQuad({-0.9f, 0.36f, -14.3f}, {1.8f, 0, 0}, {0, 0, -7.6f})));
    model.add("embers", coursed(sconce::makeQuad({-0.9f, 0.36f, -21.9f}, {1.8f, 0, 0}, {0, 1.75f, 0})));
    return model;
}

/// It stands 1 high.
Model barrel() {
    const auto girthAt = [](float y) { return 0.4f - 0.32f * (y - 0.5f) * (y - 0.5f); };
    Outline side{{0, 0.04f}, {0.29f, 0.04f}, {0.29f, 0}};
    for (int i = 0; i <= 6; ++i) side.emplace_back(girthAt(i / 6.0f), i / 6.0f);
    side.insert(side.end(), {{0.29f, 1}, {0.29f, 0.96f}, {0, 0.96f}});
    Mesh staves = lathe(side, 14);
    for (glm::vec2& uv : staves.uvs[0]) uv.y *= 14;
    Model model;
    model.add("staves", staves);
    for (const float y : {0.06f, 0.27f, 0.67f, 0.88f})
        model.add("iron", lathe({{girthAt(y) + 0.008f, y}, {girthAt(y + 0.06f) + 0.008f, y + 0.06f}}, 14));
    return model;
}

/// Three barrels on their sides, with their ends towards +Z.
Model barrelStack() {
    Model model;
    for (const glm::vec2 place : {glm::vec2(-0.41f, 0.4f), {0.41f, 0.4f}, {0, 1.09f}})
        model.add(barrel(), at({place, 0}, 0, -90));
    return model;
}

/// Its flame belongs 0.75 below its top.
Model lantern() {
    Model model;
    model.add("iron", rod({0, -0.55f, 0}, {0, 0, 0}, 0.01f, 0.01f));
    model.add("iron", lathe({{0, -0.63f}, {0.13f, -0.63f}, {0, -0.52f}}, 8));
    model.add("flame", lathe({{0, -0.69f}, {0.05f, -0.67f}, {0.06f, -0.63f}}, 8));
    for (const glm::vec2 way : arc({}, glm::vec2(0.11f), 45, 315, 3)) {
        model.add("iron", rod({way.x, -0.85f, way.y}, {way.x, -0.63f, way.y}, 0.006f, 0.006f));
        model.add("iron", rod({0, -0.93f, 0}, {way.x, -0.85f, way.y}, 0.006f, 0.006f));
    }
    return model;
}

Model ladder() {
    Model model;
    for (const float x : {-0.28f, 0.28f}) model.add("staves", rod({x, 0, 0.2f}, {x, 3.3f, -0.4f}, 0.035f, 0.035f));
    for (int rung = 1; rung < 11; ++rung) {
        const glm::vec3 middle(0, 0.3f * rung, 0.2f - 0.6f * rung / 11), half(0.28f, 0, 0);
        model.add("staves", rod(middle - half, middle + half, 0.02f, 0.02f));
    }
    return model;
}

}  // namespace

std::map<std::string, Model> buildCellar() {
    return {{"barrel", barrel()}, {"barrel-stack", barrelStack()},
            {"ladder", ladder()}, {"lantern", lantern()},
            {"lava", lava()},     {"vaults", vaults()}};
}

void addCellarFinishes(Palette& palette) {
    palette.materials += kCellarMaterials;
    addMasonry(palette, "brick", {8, 22}, 0x6B4234, 0xA06C50, 0x77705F);
    addMasonry(palette, "flagstone", {3, 4}, 0x6E6E6A, 0x96938A, 0x35322D);
    palette.textures["crust.png"] = [] {
        return paint(256, 256, [](glm::vec2 uv) {
            return 0.5f + 0.5f * glm::vec3(noise(uv, {8, 8}), noise(uv + 0.37f, {12, 12}), 0);
        });
    };
}

}  // namespace corridor
