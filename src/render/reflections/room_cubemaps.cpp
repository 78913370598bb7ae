#include "render/reflections/room_cubemaps.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/containers.hpp"
#include "core/shared_exponent.hpp"
#include "scene/reflections.hpp"
#include "sconce/error.hpp"

namespace sconce::render {
namespace {

// In metres. A room's claim doubles with each such step further into it. On the level this is short, or a room would
// show through its walls; what moves takes only the rooms that it can see, and so can pass between them slowly.
constexpr float kStepOnLevel = 0.06f;
constexpr float kStepOnMovers = 0.2f;
constexpr float kRoomReach = 0.5f;  // Beyond its box. As in rooms.glsl.

// How much of a point a room claims at some depth inside its box, before any is cut off. As in rooms.glsl.
float claimAt(float depth, bool moves) {
    constexpr float kDoublingsFromWall = 2;
    return std::exp2(depth / (moves ? kStepOnMovers : kStepOnLevel) - kDoublingsFromWall);
}

// So that the claim ends within the room's reach.
float cutOffClaims(bool moves) {
    return claimAt(-0.8f * kRoomReach, moves);
}

// A cubemap as one flat image, so that many can be the layers of one texture: neither GL 3.3 nor ES 3.0 has arrays
// of cubes. The faces towards +X, +Y and +Z lie side by side, with the opposite ones below them. All
// are flipped to run along the world's axes, which spares a shader the signs.
struct CubemapAtlas {
    PackedTexture texture;
    float meanBrightness = 0;
};

// The ways that a face's columns and rows run. OpenGL 3.3 core specification, table 3.21.
constexpr std::array<glm::ivec3, 6> kAcrossFace{{{0, 0, -1}, {0, 0, 1}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {-1, 0, 0}}};
constexpr std::array<glm::ivec3, 6> kDownFace{{{0, -1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}, {0, -1, 0}}};

// On a cube whose outermost texels lie on its edges, those that meet share a point.
glm::vec4 meanAtEdge(const Cube& cube, int face, int x, int y) {
    const int edge = cube[0].width - 1;
    glm::ivec3 point = kAcrossFace[face] * (2 * x - edge) + kDownFace[face] * (2 * y - edge);
    point[face / 2] = face % 2 == 0 ? edge : -edge;
    const auto texelAlong = [&](const glm::ivec3& way) {
        return (way.x * point.x + way.y * point.y + way.z * point.z + edge) / 2;
    };
    glm::vec4 sum(0);
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(point[axis]) != edge) continue;
        const int other = 2 * axis + (point[axis] < 0 ? 1 : 0);
        sum += glm::vec4(glm::vec3(cube[other].at(texelAlong(kAcrossFace[other]), texelAlong(kDownFace[other]))), 1);
    }
    return sum / sum.w;
}

// A flat image is not filtered across the cube's edges. Giving the texels that meet there their mean hides that.
// Isidoro, "Filtering Cubemaps: Angular Extent Filtering and Edge Seam Fixup Methods", 2005.
HdrImage flattened(const Cube& cube, bool hideSeams) {
    const int side = cube[0].width;
    HdrImage atlas(3 * side, 2 * side);
    for (int face = 0; face < 6; ++face) {
        const auto runsBack = [](const glm::ivec3& way) { return way.x + way.y + way.z < 0; };
        for (int y = 0; y < side; ++y) {
            glm::vec4* row =
                &atlas.at(face / 2 * side, face % 2 * side + (runsBack(kDownFace[face]) ? side - 1 - y : y));
            std::copy_n(&cube[face].at(0, y), side, row);
            const int step = y == 0 || y == side - 1 ? 1 : side - 1;
            for (int x = 0; hideSeams && side > 1 && x < side; x += step) row[x] = meanAtEdge(cube, face, x, y);
            if (runsBack(kAcrossFace[face])) std::reverse(row, row + side);
        }
    }
    return atlas;
}

float meanBrightnessOf(const Cube& cube) {
    float sum = 0;
    for (const HdrImage& face : cube) {
        for (const glm::vec4& texel : face.pixels) sum += brightness(glm::max(texel, 0.0f));
    }
    return sum / static_cast<float>(cube.size() * cube[0].pixels.size());
}

CubemapAtlas atlasOf(std::span<const Cube> mips) {
    const int side = mips.front()[0].width;
    CubemapAtlas atlas{.texture = {.format = PixelFormat::Rgb9E5, .width = 3 * side, .height = 2 * side},
                       .meanBrightness = meanBrightnessOf(mips.back())};
    // The sharpest mip is for mirrors, and is left exact.
    for (const Cube& mip : mips) atlas.texture.mips.push_back(packSharedExponent(flattened(mip, mip[0].width < side)));
    return atlas;
}

float volumeOf(const Box& box) {
    return box.halfSize.x * box.halfSize.y * box.halfSize.z;
}

// Of the box around one that is turned.
glm::vec3 turnedHalfSize(const glm::mat3& turn, const glm::vec3& halfSize) {
    return glm::mat3(glm::abs(turn[0]), glm::abs(turn[1]), glm::abs(turn[2])) * halfSize;
}

}  // namespace

RoomCubemaps::RoomCubemaps(const Context& context) : context_(context), cubemaps_(context.world) {
    const Scene& scene = context.world.scene;
    if (context.detail == Detail::Low || bakedLightOf(scene).cubemaps.empty()) return;
    const Bounds level = boundsOf(scene);
    std::vector<PackedTexture> layers;
    cubemaps_.update(nullptr);
    for (std::size_t i = 0; i < bakedLightOf(scene).cubemaps.size(); ++i) {
        const BakedCubemap& cubemap = bakedLightOf(scene).cubemaps[i];
        if (cubemap.faces[0].empty() || cubemap.box.empty()) continue;
        CubemapAtlas atlas = atlasOf(cubemaps_.mipsOf(i));
        const glm::mat3 axes = axesOfTurn(cubemap.turn);
        Box box = boxAround(cubemap.box);
        box.center = glm::dvec3(cubemap.position) + glm::dmat3(axes) * (box.center - glm::dvec3(cubemap.position));
        anyTurned_ |= cubemap.turn != 0;
        rooms_.push_back(
            {i, box, axes, cubemap.position, countOf(layers), atlas.meanBrightness, isOutdoors(cubemap.box, level)});
        layers.push_back(std::move(atlas.texture));
        const PackedTexture &first = layers.front(), &last = layers.back();
        if (last.width != first.width || last.mips.size() != first.mips.size())
            throw Error("a cubemap", "all of a level's must have the same size");
    }
    if (layers.empty()) return;
    atlases_ = gpu::Texture::forLayers(layers);
    side_ = layers[0].height / 2;
    mipCount_ = layers[0].mips.size();
    std::stable_sort(rooms_.begin(), rooms_.end(), [](const Room& a, const Room& b) {
        return std::pair(a.outdoors, volumeOf(a.box)) < std::pair(b.outdoors, volumeOf(b.box));
    });
}

void RoomCubemaps::update(const world::ProbeField* probes) {
    if (rooms_.empty()) return;
    const std::vector<std::size_t> changed = cubemaps_.update(probes);
    for (Room& room : rooms_) {
        if (!std::binary_search(changed.begin(), changed.end(), room.cubemap)) continue;
        const CubemapAtlas atlas = atlasOf(cubemaps_.mipsOf(room.cubemap));
        atlases_.writeLayer(room.layer, atlas.texture);
        room.meanBrightness = atlas.meanBrightness;
    }
}

bool RoomCubemaps::showSky() const {
    return context_.detail == Detail::High && (!rooms_.empty() || context_.world.scene.reflections.automatic);
}

bool RoomCubemaps::reaches(const Room& room, const Box& box, bool moves) const {
    const glm::vec3 offset = room.placeOf(box.center);
    const glm::vec3 gaps =
        glm::abs(offset) - turnedHalfSize(glm::transpose(room.axes), box.halfSize) - room.box.halfSize;
    if (glm::any(glm::greaterThan(gaps, glm::vec3(moves ? 2 * kRoomReach : kRoomReach)))) return false;
    if (!moves || room.distanceTo(box.center) == 0) return true;
    const glm::vec3 inner = glm::max(room.box.halfSize - kStepOnMovers, 0.0f);
    return !context_.world.geometry().blocks(
        box.center, glm::vec3(room.box.center) + room.axes * glm::clamp(offset, -inner, inner));
}

bool RoomCubemaps::addReaching(const Box& box, bool moves, std::vector<int>& chosen) const {
    const std::size_t before = chosen.size();
    for (int room = 0; room < std::ssize(rooms_); ++room) {
        if (reaches(rooms_[room], box, moves) && std::find(chosen.begin(), chosen.end(), room) == chosen.end())
            chosen.push_back(room);
    }
    if (before == 0 || chosen.size() <= std::max(before, kMaxPerDraw)) return true;
    chosen.resize(before);
    return false;
}

bool RoomCubemaps::isIndoors(const glm::dvec3& point) const {
    return std::any_of(rooms_.begin(), rooms_.end(),
                       [&](const Room& room) { return !room.outdoors && room.distanceTo(point) == 0; });
}

void RoomCubemaps::addFeatures(Features& features) const {
    features.add("MIRRORS_SKY", showSky());
    if (rooms_.empty()) return;
    features.add("ROOMS").define("ROOM_SIDE", side_).define("ROOM_MIPS", mipCount_).add("TURNED_ROOMS", anyTurned_);
}

void RoomCubemaps::bind(const gpu::Program& program) const {
    if (atlases_) program.set("uRoomAtlases", atlases_);
}

std::vector<int> RoomCubemaps::inView(std::vector<int> chosen, const Viewpoint& viewpoint) const {
    std::erase_if(chosen, [&](int room) {
        const Box& box = rooms_[room].box;
        return !viewpoint.sees({box.center, turnedHalfSize(rooms_[room].axes, box.halfSize + 2 * kRoomReach)});
    });
    if (chosen.size() > kMaxPerDraw) {
        const auto rank = [&](int room) { return std::pair(rooms_[room].distanceTo(viewpoint.eye()), room); };
        std::sort(chosen.begin(), chosen.end(), [&](int a, int b) { return rank(a) < rank(b); });
        chosen.resize(kMaxPerDraw);
    }
    std::sort(chosen.begin(), chosen.end());
    return chosen;
}

RoomCubemaps::Row RoomCubemaps::rowOf(int index, const glm::dvec3& eye, bool moves) const {
    // An outdoor box may hold whole buildings, and so has only what a room leaves from this far outside its walls.
    constexpr float kOutdoorsFrom = 0.1f;
    constexpr float kGlossyInFull = 0.5f;  // With this share of a room's light, a glossy spot sees all of it.
    const Room& room = rooms_[index];
    const float capacity = room.outdoors ? claimAt(-kOutdoorsFrom, moves) - cutOffClaims(moves) : 1;
    return {glm::vec4(room.box.center - eye, room.layer), glm::vec4(room.box.halfSize, capacity),
            glm::vec4(glm::dvec3(room.position) - room.box.center, kGlossyInFull * room.meanBrightness),
            glm::vec4(room.axes[0].x, room.axes[0].z, 0, 0)};
}

glm::vec3 RoomCubemaps::claimsOf(bool moves) {
    constexpr float kSkyFrom = 0.6f * kRoomReach;
    return {1 / (moves ? kStepOnMovers : kStepOnLevel), cutOffClaims(moves),
            1 / (claimAt(-kSkyFrom, moves) - cutOffClaims(moves))};
}

}  // namespace sconce::render
