#include "bake/reflections/capture.hpp"

#include <utility>

#include "bake/reflections/rooms.hpp"
#include "bake/run/workers.hpp"
#include "bake/trace/surface.hpp"
#include "scene/contents.hpp"
#include "scene/sky.hpp"

namespace sconce::baking {
namespace {

// A rotated grid, which suits the level and upright edges of rooms.
constexpr std::array<glm::vec2, 4> kSubsamples{
    {{0.375f, 0.125f}, {0.875f, 0.375f}, {0.125f, 0.625f}, {0.625f, 0.875f}}};

bool isMirror(const Material& material) {
    return material.shading == Shading::Pbr && material.metallic > 0.5f && material.roughness < 0.35f &&
           !material.map(MapSlot::Metallic);
}

class CubeCamera {
public:
    CubeCamera(const Tracer& tracer, const Atlas& atlas, const BakedCubemap& cubemap)
        : tracer_(tracer), atlas_(atlas), geometry_(tracer.geometry()), cubemap_(cubemap) {}

    void trace(const glm::ivec3& texel, const glm::vec3& direction, CubeCapture& capture) const {
        constexpr float kShare = 1.0f / kSubsamples.size();
        constexpr int kShut = CubeCapture::kDoorsShut;
        const int door = follow(texel, direction, kShut, kShare, capture.samplesByDoor[kShut]);
        if (door == kShut) return;
        follow(texel, direction, door, kShare, capture.samplesByDoor[door]);
        follow(texel, direction, kShut, -kShare, capture.samplesByDoor[door]);
    }

private:
    // Takes its share of each see-through surface in turn, where passing them by chance would leave speckles.
    // Returns the first door that it meets.
    int follow(const glm::ivec3& texel, const glm::vec3& direction, int openDoor, float share,
               std::vector<CubeSample>& samples) const {
        constexpr int kMostSurfaces = 32;
        const std::function<bool(const Face&)> isThere = [&](const Face& face) {
            return openDoor == CubeCapture::kDoorsShut || geometry_.doorOf(face) != openDoor;
        };
        int firstDoor = CubeCapture::kDoorsShut;
        Ray ray{cubemap_.position, direction};
        glm::vec3 weight(share);
        for (int count = 0; count < kMostSurfaces && weight != glm::vec3(0); ++count) {
            const Hit hit = tracer_.findFront(ray, isThere);
            if (!hit) {
                samples.push_back({.texel = texel,
                                   .glow = weight * skyRadiance(geometry_.scene->sky, direction),
                                   .glowSwitch = skySwitch_});
                break;
            }
            const Face& face = geometry_.faces[hit.face];
            ray.origin = ray.at(hit.distance) - geometry_.normal(face) * (2 * rayOffset(geometry_, face));
            if (isMirror(geometry_.materialOf(face)) && standsFree(ray.origin)) continue;  // It would show itself.
            if (firstDoor == CubeCapture::kDoorsShut) firstDoor = geometry_.doorOf(face);
            const auto [stopped, tint] = translucencyAt(geometry_, hit, direction);
            if (stopped > 0) addSamples(texel, hit, weight, stopped, samples);
            weight *= (1 - stopped) * tint;
        }
        return firstDoor;
    }

    bool standsFree(const glm::vec3& point) const {
        constexpr float kOnTheWall = 0.02f;  // Of its distance.
        const glm::vec3 place = unturned(point, cubemap_);
        const glm::vec3 clearance = glm::min(place - cubemap_.box.min, cubemap_.box.max - place);
        return -maxComponent(-clearance) >= kOnTheWall * glm::distance(point, cubemap_.position);
    }

    void addSamples(const glm::ivec3& texel, const Hit& hit, const glm::vec3& weight, float stopped,
                    std::vector<CubeSample>& samples) const {
        const Face& face = geometry_.faces[hit.face];
        const Material& material = geometry_.materialOf(face);
        const glm::vec3 albedo = weight * stopped * albedoAt(geometry_, hit);
        glm::vec3 emitted = weight * opacityAt(geometry_, hit) * emissionAt(geometry_, hit);
        if (material.emissionSwitch >= 0)
            samples.push_back(
                {.texel = texel, .glow = std::exchange(emitted, {}), .glowSwitch = material.emissionSwitch});
        if (material.shading == Shading::Unlit) return samples.push_back({.texel = texel, .glow = emitted + albedo});
        samples.push_back({.texel = texel,
                           .page = atlas_.charts[face.chart].page,
                           .uv = uvAt(face, hit.weights),
                           .albedo = albedo,
                           .glow = emitted + albedo * geometry_.scene->ambient});
    }

    const Tracer& tracer_;
    const Atlas& atlas_;
    const Geometry& geometry_;
    const BakedCubemap& cubemap_;
    int skySwitch_ = switchOfSky(*geometry_.scene);
};

}  // namespace

CubeCapture captureCube(const Tracer& tracer, const Atlas& atlas, const BakedCubemap& cubemap, int side) {
    const CubeCamera camera(tracer, atlas, cubemap);
    std::vector<CubeCapture> rows(std::size_t{6} * side);
    parallelFor(rows.size(), [&](std::size_t row) {
        const int face = static_cast<int>(row) / side;
        const int y = static_cast<int>(row) % side;
        for (int x = 0; x < side; ++x) {
            for (const glm::vec2& within : kSubsamples)
                camera.trace({x, y, face}, glm::normalize(pointOnCube(face, glm::vec2(x, y) + within, side)),
                             rows[row]);
        }
    });
    CubeCapture capture{.side = side};
    for (CubeCapture& row : rows) {
        for (const auto& [door, samples] : std::exchange(row.samplesByDoor, {})) {
            std::vector<CubeSample>& all = capture.samplesByDoor[door];
            all.insert(all.end(), samples.begin(), samples.end());
        }
    }
    return capture;
}

}  // namespace sconce::baking
