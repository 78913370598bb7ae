// Sponza's 24 MB OBJ, without its textures. Sconce's figure includes what tinyobjloader leaves to its caller:
// shared vertices, normals and the check of winding.

#include <benchmark/benchmark.h>
#define TINYOBJLOADER_IMPLEMENTATION
#include <tiny_obj_loader.h>

#include "sconce/import.hpp"
#include "sconce/mesh_tools.hpp"
#include "support/files.hpp"

namespace {

using namespace sconce;

template <class Load>
void timeSponza(benchmark::State& state, const Load& load) {
    const std::filesystem::path source = test::sharedFolder() / "data/scenes/sponza/sponza.obj";
    if (!std::filesystem::exists(source)) return state.SkipWithError("SCONCE_DATA does not name the shared data");
    const test::TempFolder folder;  // Away from its MTL file, the model has no textures.
    std::filesystem::copy_file(source, folder / "sponza.obj");
    for ([[maybe_unused]] const auto iteration : state) state.counters["triangles"] = load(folder / "sponza.obj");
    state.SetBytesProcessed(state.iterations() * std::filesystem::file_size(source));
}

void sconceGeometry(benchmark::State& state) {
    timeSponza(state, [](const std::filesystem::path& path) { return triangleCount(importScene(path)); });
}

void sconceGeometryAndTangents(benchmark::State& state) {
    timeSponza(state, [](const std::filesystem::path& path) {
        Scene scene = importScene(path);
        for (Mesh& mesh : scene.meshes) makeTangents(mesh);
        return triangleCount(scene);
    });
}

void tinyobjloader(benchmark::State& state) {
    timeSponza(state, [](const std::filesystem::path& path) {
        tinyobj::ObjReader reader;
        reader.ParseFromFile(path.string());
        std::size_t triangles = 0;
        for (const tinyobj::shape_t& shape : reader.GetShapes()) triangles += shape.mesh.indices.size() / 3;
        return triangles;
    });
}

BENCHMARK(sconceGeometry)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime();
BENCHMARK(sconceGeometryAndTangents)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime();
BENCHMARK(tinyobjloader)->Unit(benchmark::kMillisecond)->MeasureProcessCPUTime()->UseRealTime();

}  // namespace

BENCHMARK_MAIN();
