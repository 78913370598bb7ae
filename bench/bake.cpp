// Bakes one of the shared cases with the sconce command, and prints its time, memory, stages and error.
// The peer is Embree alone, tracing single diffuse rays through the same level in the same run.
//
//     build/bench/bench_bake sponza --atlas 2048

#include <chrono>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "bake/run/workers.hpp"
#include "bake/trace/distribution.hpp"
#include "bake/trace/embree.hpp"
#include "bake/trace/sampling.hpp"
#include "bake/trace/surface.hpp"
#include "formats/import/exr/exr.hpp"
#include "sconce/import.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace sconce::baking {
namespace {

double secondsTo(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void runOrThrow(const std::vector<std::string>& arguments) {
    const test::Outcome outcome = test::runSconce(arguments);
    if (outcome.status != 0) throw Error(outcome.err);
}

double embreeRaysPerSecond(const Scene& scene) {
    constexpr int kPoints = 200000;
    constexpr int kRaysPerPoint = 128;
    Geometry geometry = collectGeometry(scene);
    geometry.vertices.positions.emplace_back();  // Embree reads 16 bytes at a time.
    RTCDevice device = rtcNewDevice(nullptr);
    RTCScene level = rtcNewScene(device);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, geometry.vertices.positions.data(),
                               0, sizeof(glm::vec3), geometry.welds.size());
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, geometry.faces.data(), 0, sizeof(Face),
                               geometry.faces.size());
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(level, mesh);
    rtcCommitScene(level);

    Distribution areas;
    for (const Face& face : geometry.faces) areas.add(geometry.area(face));
    const auto tracePoint = [&](std::size_t i) {
        const auto face = static_cast<Index>(areas.pick(static_cast<float>(i) / kPoints).item);
        const SurfacePoint point = surfaceAt(geometry, {face, sampleTriangle(randomPair(i))});
        const glm::mat3 frame = frameAround(point.faceNormal);
        EmbreeCaster caster;
        for (int k = 0; k < kRaysPerPoint; ++k) {
            const glm::vec3 way = frame * sampleCosine(randomPair(i * kRaysPerPoint + k));
            RTCRayHit ray{
                {point.position.x, point.position.y, point.position.z, 0, way.x, way.y, way.z, 0, INFINITY, ~0U},
                {.geomID = RTC_INVALID_GEOMETRY_ID}};
            caster.intersect(level, ray);
        }
    };
    const double seconds = secondsTo([&] { parallelFor(kPoints, tracePoint); });
    rtcReleaseGeometry(mesh);
    rtcReleaseScene(level);
    rtcReleaseDevice(device);
    return kPoints * kRaysPerPoint / seconds;
}

void measure(const std::string& name, std::vector<std::string> arguments) {
    const std::filesystem::path cases = test::sharedFolder() / "cases";
    if (!std::filesystem::exists(cases)) return fmt::print("skipped: SCONCE_DATA does not name the shared data\n");
    const test::TempFolder folder;
    arguments.insert(arguments.begin(), {"bake", cases / (name + ".json"), "-o", folder / "level"});
    const double seconds = secondsTo([&] { runOrThrow(arguments); });
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const double peer = embreeRaysPerSecond(importScene(cases / (name + ".json")));

    fmt::print("{:<10}{:>9}{:>12}{:>12}{:>18}\n", "stage", "seconds", "M rays", "M rays/s", "of Embree alone");
    const auto report = nlohmann::json::parse(test::readText(folder / "level/report.json"));
    for (const nlohmann::json& stage : report["stages"]) {
        const double time = stage["seconds"];
        const double rays = stage["rays"];
        fmt::print("{:<10}{:>9.2f}{:>12.1f}{:>12.2f}{:>17.0f}%\n", stage["name"].get<std::string>(), time, rays / 1e6,
                   rays / time / 1e6, 100 * rays / time / peer);
    }
    fmt::print("Embree alone: {:.2f} M rays/s\n", peer / 1e6);
    fmt::print("whole command: {:.1f} s, {:.2f} GB at most\n", seconds,
               static_cast<double>(usage.ru_maxrss) * 1024 / 1e9);

    const HdrImage reference = loadExr(cases / (name + ".exr"));
    runOrThrow({"render", folder / "level", "-o", folder / "view.exr", "--show", "lighting", "--size",
                fmt::format("{}x{}", reference.width, reference.height)});
    const test::Difference difference = test::compare(loadExr(folder / "view.exr"), reference);
    fmt::print("against Cycles: error {:.1f}%, light {:.1f}%\n", 100 * difference.error, 100 * difference.light);
}

}  // namespace
}  // namespace sconce::baking

int main(int argc, char** argv) try {
    if (argc < 2) throw sconce::Error("usage: bench_bake cornell|sponza|breakfast-room [OPTIONS OF sconce bake]");
    sconce::baking::measure(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
