#include "render/reflections/rooms.hpp"

#include <algorithm>

#include "render/reflections/cubemap_atlas.hpp"
#include "scene/outdoors.hpp"
#include "sconce/baked_light.hpp"
#include "sconce/error.hpp"
#include "world/collision/static_geometry.hpp"

namespace sconce::render {
namespace {

// In metres. A room's weight doubles with each such step further into it. On the level this is short, or a room would
// show through its walls; what moves takes only the rooms that it can see, and so can pass between them slowly.
constexpr float kStepOnLevel = 0.06f;
constexpr float kStepOnMovers = 0.2f;
constexpr float kRoomReach = 0.5f;  // Beyond its box. As in reflections.glsl.

float volumeOf(const Box& box) {
    return box.halfSize.x * box.halfSize.y * box.halfSize.z;
}

}  // namespace

Rooms::Rooms(const Context& context) : context_(context), cubemaps_(context.world) {
    const Scene& scene = context.world.scene;
    if (context.detail == Detail::Low || bakedLightOf(scene).cubemaps.empty()) return;
    const Bounds level = boundsOf(scene);
    std::vector<PackedTexture> layers;
    cubemaps_.update(nullptr);
    for (std::size_t i = 0; i < bakedLightOf(scene).cubemaps.size(); ++i) {
        const BakedCubemap& cubemap = bakedLightOf(scene).cubemaps[i];
        if (cubemap.faces[0].empty() || cubemap.box.empty()) continue;
        CubemapAtlas atlas = atlasOf(cubemaps_.mipsOf(i));
        rooms_.push_back(
            {i, boxAround(cubemap.box), cubemap.position, atlas.meanBrightness, isOutdoors(cubemap.box, level)});
        layers.push_back(std::move(atlas.texture));
        const PackedTexture &first = layers.front(), &last = layers.back();
        if (last.width != first.width || last.mips.size() != first.mips.size())
            throw Error("a cubemap", "all of a level's must have the same size");
    }
    if (layers.empty()) return;
    atlases_ = gpu::Texture::forLayers(layers);
    layout_ = {layers[0].height / 2, layers[0].mips.size() - 1, 0, 0};
    for (Room& room : rooms_) {
        room.priority = static_cast<float>(std::count_if(rooms_.begin(), rooms_.end(), [&](const Room& other) {
            return volumeOf(other.box) > volumeOf(room.box) && other.box.distanceTo(room.box.center) == 0;
        }));
    }
}

void Rooms::update(const world::ProbeField* probes) {
    if (rooms_.empty()) return;
    const std::vector<std::size_t> changed = cubemaps_.update(probes);
    for (std::size_t layer = 0; layer < rooms_.size(); ++layer) {
        if (!std::binary_search(changed.begin(), changed.end(), rooms_[layer].cubemap)) continue;
        const CubemapAtlas atlas = atlasOf(cubemaps_.mipsOf(rooms_[layer].cubemap));
        atlases_.writeLayer(static_cast<int>(layer), atlas.texture);
        rooms_[layer].meanBrightness = atlas.meanBrightness;
    }
}

bool Rooms::showSky() const {
    return context_.detail == Detail::High && (!rooms_.empty() || context_.world.scene.reflections.automatic);
}

bool Rooms::reaches(const Room& room, const Box& box, bool moves) const {
    const glm::vec3 offset = box.center - room.box.center;
    const glm::vec3 gaps = glm::abs(offset) - box.halfSize - room.box.halfSize;
    if (glm::any(glm::greaterThan(gaps, glm::vec3(moves ? 2 * kRoomReach : kRoomReach)))) return false;
    if (!moves || room.box.distanceTo(box.center) == 0) return true;
    const glm::vec3 inner = glm::max(room.box.halfSize - kStepOnMovers, 0.0f);
    return !context_.world.geometry().blocks(box.center,
                                             glm::vec3(room.box.center) + glm::clamp(offset, -inner, inner));
}

bool Rooms::manyReach(const Box& box, bool moves) const {
    return std::count_if(rooms_.begin(), rooms_.end(), [&](const Room& room) { return reaches(room, box, moves); }) > 1;
}

void Rooms::addFeatures(Features& features, bool many) const {
    features.add("MIRRORS_SKY", showSky());
    if (rooms_.empty()) return;
    features.define("ROOMS", std::to_string(many ? kMaxPerDraw : 1)).constant("ROOM_SIDE_AND_LAST_MIP", layout_);
}

void Rooms::bind(const gpu::Program& program, const Viewpoint& viewpoint, const Box& box, bool moves) const {
    if (rooms_.empty()) return;
    candidates_.clear();
    for (std::size_t i = 0; i < rooms_.size(); ++i) {
        const Box& walls = rooms_[i].box;
        if (reaches(rooms_[i], box, moves) && viewpoint.sees({walls.center, walls.halfSize + 2 * kRoomReach}))
            candidates_.push_back({walls.distanceTo(viewpoint.eye()), i});
    }
    std::sort(candidates_.begin(), candidates_.end(),
              [](const Candidate& a, const Candidate& b) { return a.distance < b.distance; });
    const std::size_t kept = std::min(candidates_.size(), kMaxPerDraw);
    // The shader cuts the rooms indoors out of those outdoors, so they come first.
    const auto order = [&](const Candidate& one) { return std::pair(rooms_[one.room].outdoors, one.room); };
    std::sort(candidates_.begin(), candidates_.begin() + static_cast<std::ptrdiff_t>(kept),
              [&](const Candidate& a, const Candidate& b) { return order(a) < order(b); });

    // A shader for one room always reads the first, so where there is none, that is one that nothing is in.
    constexpr float kNowhere = -2 * kRoomReach;
    std::array<glm::vec4, 4 * kMaxPerDraw> uniforms{glm::vec4(0), glm::vec4(glm::vec3(kNowhere), 0)};
    for (std::size_t i = 0; i < kept; ++i) {
        const Room& room = rooms_[candidates_[i].room];
        uniforms[4 * i] = {room.box.center - viewpoint.eye(), candidates_[i].room};
        uniforms[4 * i + 1] = {room.box.halfSize, room.priority};
        uniforms[4 * i + 2] = {glm::dvec3(room.position) - room.box.center, room.meanBrightness};
        uniforms[4 * i + 3] = glm::vec4(room.outdoors ? 1 : 0);
    }
    program.set("uRoomCount", static_cast<int>(kept));
    program.set("uRooms", std::span(uniforms.data(), 4 * std::max<std::size_t>(kept, 1)));
    program.set("uRoomSteps", 1 / (moves ? kStepOnMovers : kStepOnLevel));
    program.set("uRoomAtlases", atlases_);
}

}  // namespace sconce::render
