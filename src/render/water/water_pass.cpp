#include "render/water/water_pass.hpp"

#include "assets/terrain/terrain_grid.hpp"
#include "assets/terrain/waves.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "render/terrain/relief_map.hpp"
#include "render/terrain/terrain_pass.hpp"
#include "scene/terrain/terrain_mesh.hpp"

namespace sconce::render {
namespace {

constexpr glm::ivec2 kWaterCells{56, 80};
constexpr float kGridMargin = 1.1f;
constexpr float kLeastEyeHeight = 0.05f;

// In clip space. The outermost ring lies far outside the picture, so that no wave lifts the grid's edge into it.
std::vector<glm::vec2> waterGridPoints() {
    const auto place = [](int index, int cells) {
        constexpr float kFarOutside = 30;
        const float even = 2 * static_cast<float>(index) / static_cast<float>(cells) - 1;
        return even * (index == 0 || index == cells ? kFarOutside : kGridMargin);
    };
    std::vector<glm::vec2> points;
    for (int y = 0; y <= kWaterCells.y; ++y) {
        for (int x = 0; x <= kWaterCells.x; ++x) points.emplace_back(place(x, kWaterCells.x), place(y, kWaterCells.y));
    }
    return points;
}

// By two sweeps of a chamfer: Rosenfeld and Pfaltz, "Sequential Operations in Digital Picture Processing", 1966.
Image<float> distancesToLand(const Terrain& terrain, float waterHeight) {
    const Image<float>& heights = terrain.heights;
    const glm::vec2 cell = cellSizeOf(terrain);
    Image<float> distances(heights.width, heights.height);
    for (std::size_t i = 0; i < heights.pixels.size(); ++i) {
        distances.pixels[i] = heights.pixels[i] >= waterHeight ? 0 : glm::length(terrain.size);
    }
    const int count = heights.width * heights.height;
    for (const int way : {1, -1}) {
        for (int i = way > 0 ? 0 : count - 1; i >= 0 && i < count; i += way) {
            const int x = i % heights.width, z = i / heights.width;
            const auto reachFrom = [&](int dx, int dz, float step) {
                if (!distances.contains(x - dx, z - dz)) return;
                distances.pixels[i] = std::min(distances.pixels[i], distances.at(x - dx, z - dz) + step);
            };
            reachFrom(way, 0, cell.x);
            reachFrom(0, way, cell.y);
            reachFrom(1, way, glm::length(cell));
            reachFrom(-1, way, glm::length(cell));
        }
    }
    return distances;
}

// The terrain at a resolution that is enough for the water above it, and lowered by the water's `shelf`.
Terrain seabedOf(const Terrain& terrain, const Water& water, int mostSide) {
    constexpr int kMostCells = 1536;
    const glm::ivec2 cells = glm::min(lastSampleOf(terrain), std::min(kMostCells, mostSide - 1));
    Terrain seabed{.heights = Image<float>(cells.x + 1, cells.y + 1), .size = terrain.size};
    runBands(cells.y + 1, [&](int first, int end) {
        for (int z = first; z < end; ++z) {
            for (int x = 0; x <= cells.x; ++x) {
                seabed.heights.at(x, z) = heightAt(terrain, (glm::vec2(x, z) / glm::vec2(cells) - 0.5f) * terrain.size);
            }
        }
    });
    if (water.shelf > 0) {
        const Image<float> distances = distancesToLand(seabed, water.level);
        for (std::size_t i = 0; i < distances.pixels.size(); ++i)
            seabed.heights.pixels[i] -= water.shelf * distances.pixels[i];
    }
    return seabed;
}

// For each of the seabed's samples: the depth of still water, which is negative on land, and its share of a sun.
Image<glm::vec2> depthAndSunlight(const Terrain& seabed, float waterHeight, const glm::vec3& sunDirection) {
    constexpr float kDeepest = 6e4f;  // What a half float holds.
    const Image<std::uint8_t> sunlight = sunlightOver(seabed, sunDirection, waterHeight);
    Image<glm::vec2> texels(sunlight.width, sunlight.height);
    for (std::size_t i = 0; i < texels.pixels.size(); ++i) {
        texels.pixels[i] = {std::clamp(waterHeight - seabed.heights.pixels[i], -kDeepest, kDeepest),
                            sunlight.pixels[i] / 255.0f};
    }
    return texels;
}

}  // namespace

WaterPass::WaterPass(const Context& context, const Lighting& lighting)
    : context_(context), lighting_(lighting), water_(*context.world.scene.water), variation_(variationMap()) {
    if (const std::optional<Terrain>& terrain = context.world.scene.terrain)
        seabed_ = seabedOf(*terrain, water_, context.device.capabilities().maxTextureSide);
    gridPoints_.write(waterGridPoints());
    const std::vector<std::uint32_t> indices = gridTriangles(kWaterCells);
    gridIndices_ = indices.size();
    grid_.setIndices(indices);
    grid_.setAttribute(gridPoints_, {.components = 2});
}

float WaterPass::heightOf(const Viewpoint& viewpoint) const {
    return static_cast<float>(viewpoint.eye().y - water_.level);
}

bool WaterPass::isSeenFrom(const Viewpoint& viewpoint) const {
    if (viewpoint.isMirrored()) return false;
    if (viewpoint.isOrthographic()) return viewpoint.forward().y != 0;
    const glm::mat3& axes = viewpoint.worldFromView();
    const float spread = glm::dot(glm::abs(glm::vec2(axes[0].y, axes[1].y)), viewpoint.reach());
    const float height = heightOf(viewpoint);
    return std::abs(height) <= swingOf(water_) || std::copysign(1.0f, height) * viewpoint.forward().y < spread;
}

bool WaterPass::isIn(const Outlook& outlook, const Viewpoint& viewpoint) const {
    constexpr float kHorizon = 20'000;
    const glm::dvec3 below(viewpoint.eye().x, water_.level, viewpoint.eye().z);
    return isSeenFrom(viewpoint) && outlook.reaches({below, {kHorizon, swingOf(water_), kHorizon}}, false);
}

void WaterPass::widenDepthRange(const Viewpoint& viewpoint, DepthRange& range) {
    if (!isSeenFrom(viewpoint)) return;
    if (viewpoint.isOrthographic()) {
        const float deepest = std::abs(heightOf(viewpoint)) + swingOf(water_) + glm::length(viewpoint.halfExtent());
        constexpr float kLeastDip = 0.01f;
        range.farthest = std::max(range.farthest, deepest / std::max(std::abs(viewpoint.forward().y), kLeastDip));
        return;
    }
    const float clearance = std::max(std::abs(heightOf(viewpoint)) - swingOf(water_), kLeastEyeHeight);
    range.nearest = std::min(range.nearest, viewpoint.leastDepthAt(clearance));
    range.farthest = std::max(range.farthest, 2 * clearance);
    range.endless = true;
}

void WaterPass::prepare() {
    const Light* sun = lighting_.sunOn(kRealTime);
    const glm::vec3 direction = sun != nullptr ? sun->direction : glm::vec3(0, -1, 0);
    if (seabed_ && (!depths_ || direction != depthsSunDirection_)) {
        depths_ = gpu::Texture(depthAndSunlight(*seabed_, water_.level, direction));
        depthsSunDirection_ = direction;
    }
}

// Waves blur a reflection, so a small one does. It is wider than the view, since they also tilt it.
Viewpoint WaterPass::bindReflection(const Viewpoint& viewpoint) {
    constexpr float kWidening = 1.2f;
    constexpr int kLeastRows = 120;
    const int rows = std::max(viewpoint.rows() / 2, kLeastRows);
    const glm::vec2 extent = viewpoint.halfExtent();
    const int columns = std::clamp(static_cast<int>(static_cast<float>(rows) * extent.x / extent.y), 1, 3 * rows);
    gpu::fitTarget(reflection_, {{columns, rows}, context_.device.capabilities().linearFormat()}).bind();

    Viewpoint mirrored = viewpoint.cropped(glm::vec2(-kWidening), glm::vec2(kWidening))
                             .mirrored({0, 1, 0}, std::max(heightOf(viewpoint), kLeastEyeHeight));
    reflectionFromDirection_ = mirrored.clipFromRelative();
    return mirrored;
}

bool WaterPass::showsSunken(const std::optional<Box>& objects, const Viewpoint& viewpoint) const {
    return objects && objects->bottom() < water_.level + swingOf(water_) && isSeenFrom(viewpoint);
}

void WaterPass::copyDepthOfSunkenObjects(const Drawing& drawing, const std::optional<Box>& objects) {
    const bool shows =
        drawing.mode == Mode::Final && drawing.target != nullptr && showsSunken(objects, drawing.viewpoint);
    objectDepth_ = shows ? &drawing.target->copyDepth() : nullptr;
}

void WaterPass::linkPrograms(Mode mode) {
    useProgram(mode, false, false);
    if (mode == Mode::Final && !context_.world.scene.instances.empty()) useProgram(mode, true, false);
}

const gpu::Program& WaterPass::useProgram(Mode mode, bool overObjects, bool orthographic) const {
    Features features = featuresFor(mode, context_);
    features.add("PBR")
        .add("SKY_ALONE", orthographic)
        .add("SEABED", seabed_.has_value())
        .add("SUNKEN_OBJECTS", overObjects)
        .add("NO_SUN_MAPS", context_.world.scene.instances.empty())
        .define("WAVE_COUNT", water_.waves.size());
    if (isLit(mode)) lighting_.addFeatures(features.add("SKY_HARMONICS"), kRealTime, lighting_.flagsOf(kRealTime));
    return context_.shaders.use("water.vert", "water.frag", features);
}

// Phases are taken at the eye and in doubles, so that neither a long time nor a long way makes the waves rough.
void WaterPass::setWaves(const gpu::Program& program, const glm::dvec3& eye) const {
    const double time = context_.world.time;
    std::vector<glm::vec4> waves;
    for (const Wave& wave : water_.waves) {
        waves.emplace_back(wave.direction * (2 * kPi / wave.wavelength), wave.amplitude,
                           std::fmod(phaseOf(wave, {eye.x, eye.z}, time), 2 * std::numbers::pi));
    }
    program.set("uWaves", waves);

    // The ripples drift, and repeat over each of these lengths.
    constexpr std::array<glm::dvec3, 2> kRipples{{{17, 0.45, 0.2}, {173, -0.5, 1.1}}};
    std::array<glm::vec4, 2> ripples{};
    for (std::size_t i = 0; i < ripples.size(); ++i) {
        const glm::dvec2 place = glm::dvec2(eye.x, eye.z) - glm::dvec2(kRipples[i].y, kRipples[i].z) * time;
        ripples[i] = {glm::vec2(1 / kRipples[i].x), glm::fract(place / kRipples[i].x)};
    }
    program.set("uRippleUvs", ripples);
}

void WaterPass::draw(Drawing& drawing) {
    if (!isSeenFrom(drawing.viewpoint)) return;
    const glm::dvec3& eye = drawing.viewpoint.eye();
    const gpu::Program& program = useProgram(drawing.mode, objectDepth_ != nullptr, drawing.viewpoint.isOrthographic());
    setWaves(program, eye);
    const float height = heightOf(drawing.viewpoint);
    program.set("uWaterHeight", -height);
    program.set("uCastHeight", -std::copysign(std::max({std::abs(height), 2 * swingOf(water_), kLeastEyeHeight}),
                                              height + swingOf(water_)));
    program.set("uOrthographicScale", drawing.viewpoint.halfExtent().y / drawing.viewpoint.skyTangents().y);
    program.set("uGridStep", 2 * kGridMargin / glm::vec2(kWaterCells));
    program.set("uVariation", variation_, tiledSampling(context_));
    program.set("uWaterColor", water_.color);
    program.set("uClarity", water_.clarity);
    program.set("uRipples", water_.ripples);
    if (seabed_) {
        program.set("uSeabed", depths_, {.mips = false});
        program.set("uSeabedUvs", sampleUvsFromWorld(*seabed_));
        program.set("uHalfSize", seabed_->size / 2.0f);
    }
    if (objectDepth_ != nullptr) program.set("uObjectDepth", *objectDepth_, gpu::kUnfiltered);
    if (reflection_) program.set("uReflection", reflection_->color(), {.mips = false});
    program.set("uReflectionFromDirection", reflectionFromDirection_);
    if (isLit(drawing.mode)) {
        lighting_.bindTextures(program);
        lighting_.lampsFor(kRealTime).bind(program, {.center = eye, .halfSize = glm::vec3(std::abs(height))});
    }
    context_.device.setState(
        {.cull = gpu::Cull::None, .blend = drawing.mode == Mode::Final ? gpu::Blend::Over : gpu::Blend::None});
    context_.device.draw(grid_, {0, gridIndices_});
    drawing.triangles += gridIndices_ / 3;
}

}  // namespace sconce::render
