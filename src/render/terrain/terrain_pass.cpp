#include "render/terrain/terrain_pass.hpp"

#include <algorithm>
#include <numeric>

#include "core/math.hpp"
#include "render/lighting.hpp"
#include "render/terrain/relief_map.hpp"
#include "scene/terrain_grid.hpp"
#include "scene/waves.hpp"

namespace sconce::render {
namespace {

// The lowest that the water ever lies, or infinity.
float lowWaterOf(const Scene& scene) {
    return scene.water ? scene.water->level - swingOf(*scene.water) : std::numeric_limits<float>::infinity();
}

// From X and Z relative to `eye`, through 0 to 1 over the terrain, to `rect`.
glm::vec4 rectFromRelative(const Terrain& terrain, const glm::dvec3& eye, const glm::dvec4& rect) {
    const glm::dvec2 scale(rect), size(terrain.size);
    return glm::dvec4(scale / size, (glm::dvec2(eye.x, eye.z) / size + 0.5) * scale + glm::dvec2(rect.z, rect.w));
}

// The box, and where the sun takes its shadow before that is below all of the ground.
Box sweptBySun(const Box& casters, const glm::vec3& direction, const Box& ground) {
    const double fall = casters.center.y + casters.halfSize.y - (ground.center.y - ground.halfSize.y);
    const double distance = std::max(fall, 0.0) / std::max(-direction.y, 1e-3f);
    return boxAround(casters, {casters.center + glm::dvec3(direction) * distance, casters.halfSize});
}

bool overlap(const Box& a, const Box& b) {
    return Box{a.center, a.halfSize + b.halfSize}.distanceTo(b.center) == 0;
}

}  // namespace

glm::vec4 sampleUvsFromRelative(const Terrain& terrain, const glm::dvec3& eye) {
    const glm::dvec2 texel = 1.0 / glm::dvec2(lastSampleOf(terrain) + 1);
    return rectFromRelative(terrain, eye, {1.0 - texel, texel / 2.0});
}

gpu::Sampling tiledSampling(const Context& context) {
    return {.edgeU = gpu::Edge::Repeat,
            .edgeV = gpu::Edge::Repeat,
            .blendMips = !context.device.capabilities().software,
            .anisotropy = context.anisotropy};
}

TerrainPass::TerrainPass(const Context& context)
    : context_(context),
      terrain_(*context.world.scene().terrain),
      bounds_(boxAround(boundsOf(terrain_))),
      mesh_(terrain_, lowWaterOf(context.world.scene())),
      variation_(variationMap()) {
    strips_.setAttribute(stripPositions_, {.components = 3});
    list_.setAttribute(listPositions_, {.components = 3});
}

void TerrainPass::buildMesh(const Viewpoint& viewpoint, int rows) {
    // A software driver takes as long over a triangle as over several pixels.
    const float patchesAt720 = context_.device.capabilities().software ? 220 : 800;
    const float share = std::clamp(square(static_cast<float>(rows) / 720), 0.15f, 2.0f);
    mesh_.build(viewpoint, rows, patchesAt720 * share);
}

void TerrainPass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    const float leastClearance = std::min(0.1f, 1e-3f * maxComponent(bounds_.halfSize));
    buildMesh(viewpoint, viewpoint.rows());
    for (const PatchMesh::Patch& patch : mesh_.patches()) {
        const float clearance = std::max(patch.box.distanceTo(viewpoint.eye()), leastClearance);
        range.nearest = std::min(range.nearest, viewpoint.leastDepthAt(clearance));
        range.farthest = std::max(range.farthest, viewpoint.depthsOf(patch.box).farthest);
    }
}

void TerrainPass::prepare(const Frame& frame, Passes& passes) {
    if (frame.mode == Mode::Depth) return;
    const std::uint64_t materials = context_.world.revisions().materials;
    if (!layers_ || materialRevision_ != materials) layers_.emplace(context_);
    materialRevision_ = materials;

    const Light* sun = frame.lighting.sunOn(terrain_.lightmap);
    updateRelief(sun);
    const std::optional<Box> casters = passes.casterBounds();
    objectShadows_.reset();
    if (sun != nullptr && casters) objectShadows_ = sweptBySun(*casters, glm::normalize(sun->direction), bounds_);
}

void TerrainPass::updateRelief(const Light* sun) {
    const glm::vec3 direction = sun != nullptr ? sun->direction : glm::vec3(0, -1, 0);
    if (relief_ && direction == reliefSunDirection_) return;
    reliefSunDirection_ = direction;
    const Image<std::uint8_t> sunlight = sunlightOver(terrain_, direction, std::numeric_limits<float>::lowest());
    relief_ = gpu::Texture(reliefMap(terrain_, sunlight, context_.device.capabilities().maxTextureSide));
}

void TerrainPass::listPatches(const Frame& frame) {
    constexpr int kMeterRows = 64;
    const Viewpoint& viewpoint = frame.viewpoint;
    buildMesh(viewpoint, frame.mode == Mode::Meter ? kMeterRows : viewpoint.rows());

    const bool detailed = !viewpoint.isMirrored();
    const bool textured = frame.mode == Mode::Final || frame.mode == Mode::Albedo || frame.mode == Mode::Normal;
    items_.clear();
    for (const PatchMesh::Patch& patch : mesh_.patches()) {
        Item& item = items_.emplace_back(Item{kPlain, patch.box.distanceTo(viewpoint.eye()), &patch});
        if (detailed && textured && item.distance < layers_->reach()) item.needs |= kLayerMaps;
        if (detailed && isLit(frame.mode) && objectShadows_ && overlap(*objectShadows_, patch.box))
            item.needs |= kObjectShadows;
    }
    // Front to back, so that hidden pixels are not shaded.
    std::sort(items_.begin(), items_.end(), [](const Item& a, const Item& b) {
        return a.needs != b.needs ? a.needs > b.needs : a.distance < b.distance;
    });
}

void TerrainPass::uploadVertices() {
    positions_.clear();
    for (const Item& item : items_) mesh_.appendVertices(*item.patch, positions_);
    stripPositions_.write(positions_);
    if (stripPatches_ >= items_.size()) return;
    stripPatches_ = 2 * items_.size();
    const std::vector<std::uint32_t> indices = patchStrips(stripPatches_);
    indicesPerPatch_ = indices.size() / stripPatches_;
    strips_.setIndices(indices);
}

void TerrainPass::drawOpaque(const Frame& frame) {
    listPatches(frame);
    if (items_.empty()) return;
    uploadVertices();

    // Only the slopes that face away from a light go into its shadow map, so those that it lights cannot shade
    // themselves.
    const gpu::Cull cull = frame.mode == Mode::DepthOnly   ? gpu::Cull::Front
                           : frame.mode == Mode::Backfaces ? gpu::Cull::None
                                                           : gpu::Cull::Back;
    context_.device.setState({.cull = cull});
    for (std::size_t first = 0, end = 0; first < items_.size(); first = end) {
        while (end < items_.size() && items_[end].needs == items_[first].needs) ++end;
        bindProgram(frame, items_[first].needs);
        context_.device.draw(strips_, {first * indicesPerPatch_, (end - first) * indicesPerPatch_}, 1,
                             gpu::Primitive::TriangleStrip);
    }
    frame.triangles += items_.size() * 2 * kPatchCells * kPatchCells;
    drawTriangles(frame, mesh_.seams(), kPlain);
    if (frame.mode != Mode::DepthOnly) drawTriangles(frame, mesh_.walls(), kWall);
}

void TerrainPass::drawTriangles(const Frame& frame, const std::vector<glm::vec3>& positions, int needs) {
    if (positions.empty()) return;
    listPositions_.write(positions);
    if (listVertices_ < positions.size()) {
        listVertices_ = 2 * positions.size();
        std::vector<std::uint32_t> indices(listVertices_);
        std::iota(indices.begin(), indices.end(), 0);
        list_.setIndices(indices);
    }
    bindProgram(frame, needs);
    context_.device.setState({.cull = gpu::Cull::None});
    context_.device.draw(list_, {0, positions.size()});
    frame.triangles += positions.size() / 3;
}

const gpu::Program& TerrainPass::programFor(const Frame& frame, int needs) {
    if (lightFeatureRevision_ != frame.lighting.featureRevision()) programs_.clear();
    lightFeatureRevision_ = frame.lighting.featureRevision();
    const gpu::Program*& program = programs_[{frame.mode, needs}];
    if (program != nullptr) return *program;

    const bool mapped = (needs & kLayerMaps) != 0, high = context_.detail == Detail::High;
    Features features = featuresFor(frame.mode, context_);
    features.define("LAYER_COUNT", std::to_string(terrain_.layers.size()))
        .add("LAYER_MAPS", mapped)
        .add("NORMAL_MAP", high)
        .add("BLINN_PHONG", mapped && high)
        .add("WALL", (needs & kWall) != 0)
        .add("NO_SUN_MAPS", (needs & kObjectShadows) == 0)
        .add("SKY_HARMONICS")
        .add("BAKED", terrain_.lightmap >= 0);
    if (isLit(frame.mode)) frame.lighting.addFeatures(features, terrain_.lightmap);
    program = &context_.shaders.program("terrain.vert", "terrain.frag", features);
    return *program;
}

void TerrainPass::bindProgram(const Frame& frame, int needs) {
    const gpu::Program& program = programFor(frame, needs);
    program.use();
    program.set("uOrthographic", frame.viewpoint.isOrthographic() ? 1 : 0);
    if (frame.mode == Mode::DepthOnly || frame.mode == Mode::Depth) return;

    const glm::dvec3& eye = frame.viewpoint.eye();
    program.set("uEye", glm::vec3(eye));
    program.set("uHalfSize", terrain_.size / 2.0f);
    program.set("uReliefUvs", sampleUvsFromRelative(terrain_, eye));
    program.set("uRelief", relief_,
                {.blendMips = tiledSampling(context_).blendMips, .anisotropy = context_.anisotropy});
    constexpr float kVariationsAcrossMap = 7.3f, kLeastVariationSize = 150;
    program.set("uVariationsPerMetre",
                1 / std::max(2 * maxComponent(bounds_.halfSize) / kVariationsAcrossMap, kLeastVariationSize));
    program.set("uVariation", variation_, tiledSampling(context_));
    layers_->bind(program, tiledSampling(context_));

    program.set("uLightmapUvs", rectFromRelative(terrain_, eye, terrain_.lightmapRect));
    frame.lighting.bindLightmap(program, terrain_.lightmap);
    if (!isLit(frame.mode)) return;
    frame.lighting.bindTextures(program);
    // Where there are too many lamps, those around the eye matter most.
    frame.lighting.lampsFor(terrain_.lightmap).bind(program, {.center = eye, .halfSize = glm::vec3(layers_->reach())});
}

}  // namespace sconce::render
