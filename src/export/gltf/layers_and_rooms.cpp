#include "assets/images/prefilter.hpp"
#include "bake/encode/portable.hpp"
#include "core/containers.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "export/gltf/parts.hpp"
#include "formats/baked/light_records.hpp"
#include "formats/interchange/assembly/portable_model.hpp"
#include "scene/contents.hpp"
#include "scene/layer_image.hpp"
#include "scene/reflections.hpp"
#include "scene/sky.hpp"
#include "world/light/live_cubemaps.hpp"
#include "world/light/probe_visibility.hpp"

namespace sconce::exporting {
namespace {

constexpr int kTileSide = LayerTile::kSide;

LayerTile tileOf(const HdrImage& light, const LayerTile& place) {
    constexpr float kMostCode = 127;
    float peak = 0;
    for (const glm::vec3 texel : light.pixels) peak = std::max(peak, maxComponent(glm::abs(texel)));
    LayerTile tile{place.page, place.mip, place.place, peak / square(kMostCode)};
    for (std::size_t i = 0; tile.scale > 0 && i < light.pixels.size(); ++i) {
        const glm::vec3 share = glm::vec3(light.pixels[i]) / peak;
        tile.codes[i] = glm::round(kMostCode * glm::sign(share) * glm::sqrt(glm::abs(share)));
    }
    return tile;
}

// A baked folder's tile takes the place of the next mip, enlarged. Here it adds to that, so that a loader can sum all
// layers before it enlarges any.
void addDifferences(const LightLayer& layer, int page, const PackedTexture& shape, std::vector<LayerTile>& tiles) {
    const glm::ivec2 size(shape.width, shape.height);
    const int mipCount = countOf(shape.mips);
    const LayerImage whole(layer.tiles, page, size, mipCount);
    std::vector<LayerTile> coarser;
    for (int mip = mipCount - 1; mip >= 0 && !whole.empty(); --mip) {
        const LayerImage smooth(coarser, page, size, mipCount);
        std::vector<LayerTile> own;
        std::set<std::pair<int, int>> done;
        for (const LayerTile& tile : layer.tiles) {
            if (tile.page != page || tile.mip != mip) continue;
            own.push_back(tile);
            if (mip == mipCount - 1) {
                tiles.push_back(tile);
            } else if (done.emplace(tile.place.x, tile.place.y).second) {
                HdrImage light = whole.read(mip, tile.place * kTileSide, glm::ivec2(kTileSide));
                const HdrImage enlarged = smooth.read(mip, tile.place * kTileSide, glm::ivec2(kTileSide));
                for (std::size_t i = 0; i < enlarged.pixels.size(); ++i) light.pixels[i] -= enlarged.pixels[i];
                tiles.push_back(tileOf(light, tile));
            }
        }
        coarser.insert(coarser.end(), own.begin(), own.end());
    }
}

struct PackedTiles {
    Bytes places;
    PackedCodes codes;
};

PackedTiles packTiles(const std::vector<LayerTile>& tiles) {
    if (tiles.empty()) return {};
    CodePlanes planes(kTileSide, kTileSide * countOf(tiles));
    auto texel = planes.pixels.begin();
    for (const LayerTile& tile : tiles) {
        for (const glm::ivec3 code : tile.codes) *texel++ = {code.g, code.r - code.g, code.b - code.g};
    }
    return {deflated(encodeTilePlaces(tiles)), packCodes({&planes, 1})};
}

void addTiles(GlbBuilder& glb, const PackedTiles& tiles, Json& layer) {
    if (tiles.places.empty()) return;
    layer["tiles"] = {{"places", {{"bufferView", glb.addBufferView(tiles.places)}}},
                      {"codes", addCodes(glb, tiles.codes)}};
}

Json addLayers(GlbBuilder& glb, const BakedLight& baked) {
    std::vector<PackedTiles> packed(baked.layers.size());
    runJobs(packed.size(), [&](std::size_t i) {
        std::vector<LayerTile> tiles;
        for (int page = 0; page < countOf(baked.lightmaps); ++page)
            addDifferences(baked.layers[i], page, baked.lightmaps[page].light, tiles);
        packed[i] = packTiles(tiles);
    });
    Json layers = Json::array();
    for (const LightLayer& layer : baked.layers) {
        Json json = Json::object();
        if (layer.light >= 0) json["light"] = layer.light;
        if (layer.relay >= 0) json["relay"] = layer.relay;
        for (const DoorCurve& door : layer.doors) {
            json["doors"].push_back(
                {{"mover", door.actor}, {"weights", std::vector(door.weights.begin(), door.weights.end() - 1)}});
        }
        for (const LayerFeed& feed : layer.feeds)
            json["feeds"].push_back({{"relay", feed.relay}, {"light", listOf(feed.light)}});
        addTiles(glb, packed[layers.size()], json);
        layers.push_back(std::move(json));
    }
    return layers;
}

// Its faces stand one below the other.
Json addCube(GlbBuilder& glb, const std::vector<Cube>& mips) {
    std::vector<HdrImage> columns;
    for (const Cube& cube : mips) {
        HdrImage& column = columns.emplace_back(cube[0].width, 6 * cube[0].width);
        auto texel = column.pixels.begin();
        for (const HdrImage& face : cube) texel = std::copy(face.pixels.begin(), face.pixels.end(), texel);
    }
    return addCodes(glb, packLightCodes(columns));
}

Json addRooms(GlbBuilder& glb, const world::State& world) {
    const BakedLight& baked = world.baked();
    // Left as it is made, it adds no layers. Version 1 has none, and is dimmed as the level starts.
    world::LiveCubemaps live(world);
    if (!baked.cubemaps.empty() && !baked.cubemaps[0].layers && (baked.probeGrid || baked.lightPlane)) {
        const world::ProbeField probes(world);
        live.update(&probes);
    }
    const Bounds level = boundsOf(world.scene);
    Json rooms = Json::array();
    for (std::size_t i = 0; i < baked.cubemaps.size(); ++i) {
        const BakedCubemap& cubemap = baked.cubemaps[i];
        if (cubemap.faces[0].empty() || cubemap.box.empty()) continue;
        Json room{{"position", listOf(cubemap.position)},  {"min", listOf(cubemap.box.min)},
                  {"max", listOf(cubemap.box.max)},        {"outdoors", isOutdoors(cubemap.box, level)},
                  {"faces", addCube(glb, live.mipsOf(i))}, {"layers", Json::array()}};
        if (cubemap.turn != 0) room["turn"] = glm::radians(cubemap.turn);
        for (const CubemapLayer& layer : cubemap.layers.value_or(std::vector<CubemapLayer>())) {
            Json json{{"firstMip", layer.firstMip}};
            if (layer.layer >= 0) json["layer"] = layer.layer;
            if (layer.door >= 0) json["door"] = layer.door;
            addTiles(glb, packTiles(layer.tiles), json);
            room["layers"].push_back(std::move(json));
        }
        rooms.push_back(std::move(room));
    }
    return rooms;
}

HdrImage equirectOf(const Sky& sky) {
    constexpr int kGradientRows = 512;
    HdrImage image = sky.type == SkyType::Image && !sky.image.empty()
                         ? HdrImage(sky.image.width, sky.image.height)
                         : HdrImage(1, sky.type == SkyType::Gradient ? kGradientRows : 1);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const glm::vec2 uv = (glm::vec2(x, y) + 0.5f) / glm::vec2(image.width, image.height);
            image.at(x, y) = {skyRadiance(sky, directionFromEquirect(uv)), 1};
        }
    }
    return image;
}

// Its cube is as large as those of the rooms.
Json addSky(GlbBuilder& glb, const Scene& scene, const Json& rooms) {
    constexpr int kUsualSide = 128, kSmallestSide = 4;
    const HdrImage image = equirectOf(scene.sky);
    Json sky{{"image", addCodes(glb, packLightCodes({&image, 1}))}, {"discs", scene.sky.type == SkyType::Gradient}};
    if (const int light = switchOfSky(scene); light >= 0) sky["light"] = light;
    if (rooms.empty() && !scene.reflections.automatic) return sky;
    const bool even = scene.sky.type == SkyType::Color;
    const int side = !rooms.empty() ? rooms[0]["faces"].value("width", 0) : even ? kSmallestSide : kUsualSide;
    std::vector<Cube> mips;
    for (int each = side; even && each >= kSmallestSide; each /= 2) mips.push_back(cubeOfSky(scene.sky, each));
    sky["faces"] = addCube(glb, even ? mips : prefilter(cubeOfSky(scene.sky, side)));
    return sky;
}

// From the cube between -1 and 1, with Z through its thickness.
glm::mat4 worldFromLeaf(const world::DoorLeaf& leaf) {
    constexpr float kThinnest = 1e-3f;
    const glm::vec3 halfSize = glm::max(leaf.bounds.size(), kThinnest * maxComponent(leaf.bounds.size())) / 2.0f;
    glm::mat4 prefabFromLeaf(0);
    for (int column = 0; column < 3; ++column) {
        const int axis = (leaf.thinAxis + 1 + column) % 3;
        prefabFromLeaf[column][axis] = halfSize[axis];
    }
    prefabFromLeaf[3] = {leaf.bounds.center(), 1};
    return leaf.worldFromPrefab * prefabFromLeaf;
}

void addDoors(const world::State& world, Json& movers) {
    const world::ProbeVisibility leaves(world);
    for (int i = 0; i < countOf(world.scene.actors); ++i) {
        const std::optional<Door>& door = world.scene.actors[i].door;
        const world::DoorLeaf* leaf = leaves.leafOf(i);
        if (!door) continue;
        movers[i]["door"] = {
            {"slide", listOf(door->slide)}, {"hinge", listOf(door->hinge)},
            {"axis", listOf(door->axis)},   {"angle", glm::radians(door->angle)},
            {"seconds", door->seconds},     {"leaf", listOf(leaf != nullptr ? worldFromLeaf(*leaf) : glm::mat4(0))}};
    }
}

}  // namespace

void addLayersAndRooms(GlbBuilder& glb, const world::State& world, Json& light) {
    addDoors(world, light["movers"]);
    light["layers"] = addLayers(glb, world.baked());
    const Json rooms = addRooms(glb, world);
    light["rooms"] = rooms;
    light["sky"] = addSky(glb, world.scene, rooms);
}

}  // namespace sconce::exporting
