// Writes a sunlit reading room as a scene file, OBJ models and textures, ready for `sconce bake`.

#include <array>
#include <cstdio>

#include "room.hpp"
#include "workshop/files.hpp"
#include "workshop/paint.hpp"

namespace showcase {
namespace {

/// The view from the windows, all the way round: wooded hills in haze, above dry fields.
glm::vec3 sky(glm::vec2 uv) {
    constexpr std::array kRidges{0xB4C2CE, 0x93A8AC, 0x7F9580, 0x7C8763, 0xA9A183};
    const float elevation = 180 * (0.5f - uv.y);
    glm::vec3 color = glm::mix(hex(0xF4EEE2), hex(0x9CC2FF), glm::smoothstep(0.0f, 26.0f, elevation));
    if (std::abs(elevation) > 12) return elevation > 0 ? color : hex(kRidges.back());
    for (std::size_t i = 0; i < kRidges.size(); ++i) {
        const glm::vec2 along(uv.x, 0.23f * i + 0.1f);
        const float crest = 5.5f - 3.0f * i + 3.5f * noise(along, {15, 1}) + 0.3f * i * noise(along, {170, 1});
        color = glm::mix(color, hex(kRidges[i]), glm::smoothstep(0.0f, 0.3f, crest - elevation));
    }
    return color;
}

void writeScene(std::ostream& out, const Room& room) {
    out << R"({
  "version": 1,
  "camera": {"position": [0.7, 1.6, 4.2], "look_at": [0, 1.7, -5], "fov": 50},
  "sky": {"image": "sky.png", "intensity": 3},
  "objects": [{"model": "room.obj"}, {"model": "shell.obj", "lightmap_scale": 0.1}],
  "lights": [
    {"type": "directional", "direction": [0.76, -0.48, -0.44], "color": [1, 0.94, 0.84], "intensity": 14, "angle": 0.7})";
    for (const glm::vec3& bulb : room.bulbs) {
        out << ",\n    "
            << R"({"type": "point", "position": [)" << bulb.x << ", " << bulb.y << ", " << bulb.z
            << R"(], "color": [1, 0.68, 0.38], "intensity": 0.4, "radius": 0.025})";
    }
    out << "\n  ]\n}\n";
}

void writeShowcase(const std::filesystem::path& folder) {
    const Room room = buildRoom();
    Palette palette = homePalette();
    palette.textures["sky.png"] = [] { return paint(2048, 1024, sky); };
    writeModels(folder, {{"room", room.model}, {"shell", room.shell}}, palette);
    writeFile(folder / "scene.json", [&](std::ostream& out) { writeScene(out, room); });
}

}  // namespace
}  // namespace showcase

int main(int argc, char** argv) {
    if (argc != 2 || argv[1][0] == '-') {
        std::fputs("Usage: showcase DIR\nWrites DIR/scene.json, with its model and textures.\n", stderr);
        return 2;
    }
    try {
        showcase::writeShowcase(argv[1]);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "showcase: %s\n", error.what());
        return 1;
    }
}
