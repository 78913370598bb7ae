#include "render/reflections/room_cubemaps.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/shared_exponent.hpp"
#include "scene/reflections.hpp"
#include "sconce/error.hpp"

namespace sconce::render {
namespace {

// In metres. A room's weight doubles with each such step further into it. On the level this is short, or a room would
// show through its walls; what moves takes only the rooms that it can see, and so can pass between them slowly.
constexpr float kStepOnLevel = 0.06f;
constexpr float kStepOnMovers = 0.2f;
constexpr float kRoomReach = 0.5f;  // Beyond its box. As in reflections.glsl.

// A cubemap as one flat image, so that many can be the layers of one texture: neither GL 3.3 nor ES 3.0 has arrays
// of cubes. The faces towards +X, +Y and +Z lie side by side, with the opposite ones below them.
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
        for (int y = 0; y < side; ++y) {
            glm::vec4* row = &atlas.at(face / 2 * side, face % 2 * side + y);
            std::copy_n(&cube[face].at(0, y), side, row);
            if (!hideSeams || side == 1) continue;
            const int step = y == 0 || y == side - 1 ? 1 : side - 1;
            for (int x = 0; x < side; x += step) row[x] = meanAtEdge(cube, face, x, y);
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
        rooms_.push_back({i, box, axes, cubemap.position, atlas.meanBrightness, isOutdoors(cubemap.box, level)});
        layers.push_back(std::move(atlas.texture));
        const PackedTexture &first = layers.front(), &last = layers.back();
        if (last.width != first.width || last.mips.size() != first.mips.size())
            throw Error("a cubemap", "all of a level's must have the same size");
    }
    if (layers.empty()) return;
    atlases_ = gpu::Texture::forLayers(layers);
    side_ = layers[0].height / 2;
    mipCount_ = layers[0].mips.size();
    for (Room& room : rooms_) {
        room.priority = static_cast<float>(std::count_if(rooms_.begin(), rooms_.end(), [&](const Room& other) {
            return volumeOf(other.box) > volumeOf(room.box) && other.distanceTo(room.box.center) == 0;
        }));
    }
}

void RoomCubemaps::update(const world::ProbeField* probes) {
    if (rooms_.empty()) return;
    const std::vector<std::size_t> changed = cubemaps_.update(probes);
    for (std::size_t layer = 0; layer < rooms_.size(); ++layer) {
        if (!std::binary_search(changed.begin(), changed.end(), rooms_[layer].cubemap)) continue;
        const CubemapAtlas atlas = atlasOf(cubemaps_.mipsOf(rooms_[layer].cubemap));
        atlases_.writeLayer(static_cast<int>(layer), atlas.texture);
        rooms_[layer].meanBrightness = atlas.meanBrightness;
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

void RoomCubemaps::addFeatures(Features& features, bool many) const {
    features.add("MIRRORS_SKY", showSky());
    if (rooms_.empty()) return;
    features.define("ROOMS", many ? kMaxPerDraw : 1).define("ROOM_SIDE", side_).define("ROOM_MIPS", mipCount_);
    features.add("TURNED_ROOMS", anyTurned_);
}

void RoomCubemaps::bind(const gpu::Program& program, const Viewpoint& viewpoint, std::vector<int> chosen,
                        bool moves) const {
    if (rooms_.empty()) return;
    const auto sortBy = [&](const auto& key) {
        std::sort(chosen.begin(), chosen.end(), [&](int a, int b) { return key(a) < key(b); });
    };
    std::erase_if(chosen, [&](int room) {
        const Box& box = rooms_[room].box;
        return !viewpoint.sees({box.center, turnedHalfSize(rooms_[room].axes, box.halfSize + 2 * kRoomReach)});
    });
    sortBy([&](int room) { return std::pair(rooms_[room].distanceTo(viewpoint.eye()), room); });
    const std::size_t kept = std::min(chosen.size(), kMaxPerDraw);
    chosen.resize(kept);
    // The shader cuts the rooms indoors out of those outdoors, so they come first.
    sortBy([&](int room) { return std::pair(rooms_[room].outdoors, room); });

    // A shader for one room always reads the first, so where there is none, that is one that nothing is in.
    constexpr float kNowhere = -2 * kRoomReach;
    std::array<glm::vec4, 4 * kMaxPerDraw> uniforms{glm::vec4(0), glm::vec4(glm::vec3(kNowhere), 0)};
    for (std::size_t i = 0; i < kept; ++i) {
        const Room& room = rooms_[chosen[i]];
        uniforms[4 * i] = {room.box.center - viewpoint.eye(), chosen[i]};
        uniforms[4 * i + 1] = {room.box.halfSize, room.priority};
        uniforms[4 * i + 2] = {glm::dvec3(room.position) - room.box.center, room.meanBrightness};
        uniforms[4 * i + 3] = {room.axes[0].x, room.axes[0].z, 0, room.outdoors ? 1 : 0};
    }
    program.set("uRoomCount", static_cast<int>(kept));
    program.set("uRooms", std::span(uniforms.data(), 4 * std::max<std::size_t>(kept, 1)));
    program.set("uRoomSteps", 1 / (moves ? kStepOnMovers : kStepOnLevel));
    program.set("uRoomAtlases", atlases_);
}

}  // namespace sconce::render
