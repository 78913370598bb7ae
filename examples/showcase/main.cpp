// Writes a sunlit reading room as a scene file, OBJ models and textures, ready for `sconce bake`.

#include <cstdio>
#include <fstream>

#include "room.hpp"
#include "sconce/error.hpp"
#include "textures.hpp"

namespace showcase {
namespace {

constexpr const char* kMaterials = R"(newmtl plaster
Kd 0.77 0.78 0.77
norm plaster-normal.png
newmtl terracotta
Kd 0.44 0.15 0.085
norm plaster-normal.png
newmtl paint
Kd 0.82 0.83 0.83
newmtl teal
Kd 0.05 0.17 0.18
newmtl parquet
Kd 1 1 1
Ks 0.25 0.25 0.25
Ns 60
map_Kd parquet.png
norm parquet-normal.png
newmtl oak
Kd 1 1 1
map_Kd oak.png
newmtl walnut
Kd 0.36 0.27 0.22
Ks 0.15 0.15 0.15
Ns 40
map_Kd oak.png
newmtl rug
Kd 1 1 1
map_Kd rug.png
newmtl painting
Kd 1 1 1
map_Kd painting.png
newmtl books
Kd 1 1 1
map_Kd books.png
newmtl paper
Kd 0.7 0.64 0.5
newmtl velvet
Kd 0.04 0.15 0.17
newmtl ochre
Kd 0.6 0.33 0.06
newmtl linen
Kd 0.7 0.65 0.55
newmtl porcelain
Kd 0.8 0.8 0.76
Ks 0.6 0.6 0.6
Ns 90
newmtl clay
Kd 0.48 0.19 0.1
newmtl brass
Kd 0.42 0.26 0.07
Ks 1 0.75 0.35
Ns 40
newmtl leaf
Kd 0.08 0.22 0.05
newmtl soil
Kd 0.04 0.03 0.02
newmtl shade
Kd 0.3 0.25 0.2
Ke 1.9 1.2 0.55
)";

std::ostream& operator<<(std::ostream& out, const glm::vec3& vector) {
    return out << vector.x << ' ' << vector.y << ' ' << vector.z;
}

void writeObj(std::ostream& out, const Model& model) {
    out << "mtllib room.mtl\n";
    std::size_t firstVertex = 1;
    for (const auto& [material, mesh] : model.parts) {
        out << "o " << material << "\nusemtl " << material << '\n';
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            const glm::vec2 uv = mesh.uvs[0][i];  // OBJ counts V from the bottom.
            out << "v " << mesh.positions[i] << "\nvn " << mesh.normals[i] << "\nvt " << uv.x << ' ' << 1 - uv.y
                << '\n';
        }
        for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
            const std::size_t index = firstVertex + mesh.indices[i];
            out << (i % 3 == 0 ? "f " : " ") << index << '/' << index << '/' << index << (i % 3 == 2 ? "\n" : "");
        }
        firstVertex += mesh.positions.size();
    }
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

template <class Writer>
void writeFile(const std::filesystem::path& path, const Writer& write) {
    std::ofstream out(path);
    write(out);
    if (!out.flush()) throw sconce::Error(path.string(), "cannot write the file");
}

void writeShowcase(const std::filesystem::path& folder) {
    const Room room = buildRoom();
    std::filesystem::create_directories(folder);
    writeTextures(folder);
    writeFile(folder / "room.mtl", [](std::ostream& out) { out << kMaterials; });
    writeFile(folder / "room.obj", [&](std::ostream& out) { writeObj(out, room.model); });
    writeFile(folder / "shell.obj", [&](std::ostream& out) { writeObj(out, room.shell); });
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
