#include "workshop/files.hpp"

#include <fstream>
#include <future>

#include "sconce/error.hpp"
#include "sconce/image_file.hpp"

namespace workshop {
namespace {

std::ostream& operator<<(std::ostream& out, const glm::vec3& vector) {
    return out << vector.x << ' ' << vector.y << ' ' << vector.z;
}

void writeObj(std::ostream& out, const Model& model) {
    out << "mtllib materials.mtl\n";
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

}  // namespace

void writeFile(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream out(path, std::ios::binary);
    write(out);
    if (!out.flush()) throw sconce::Error(path.string(), "cannot write the file");
}

void writeModels(const std::filesystem::path& folder, const std::map<std::string, Model>& models,
                 const Palette& palette) {
    std::filesystem::create_directories(folder);
    std::vector<std::future<void>> jobs;
    jobs.reserve(palette.textures.size());
    for (const auto& texture : palette.textures) {
        jobs.push_back(
            std::async(std::launch::async, [&] { sconce::savePng(texture.second(), folder / texture.first); }));
    }
    writeFile(folder / "materials.mtl", [&](std::ostream& out) { out << palette.materials; });
    for (const auto& model : models) {
        writeFile(folder / (model.first + ".obj"), [&](std::ostream& out) { writeObj(out, model.second); });
    }
    for (std::future<void>& job : jobs) job.get();
}

}  // namespace workshop
