#include "render/lighting/lamps.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/math.hpp"
#include "scene/contents.hpp"
#include "scene/light_shape.hpp"

namespace sconce::render {
namespace {

// Roughly the irradiance on a surface in the box that faces the light, averaged over the box.
glm::vec3 typicalIrradiance(const Light& light, float meanOfProfile, const Box& box) {
    const glm::vec3 strength = strengthOf(light);
    if (light.type == LightType::Directional) return strength;

    const glm::vec3 offset = box.center - glm::dvec3(light.position);
    const float boxSquared = lengthSquared(box.halfSize);
    float share =
        meanShareAt(light, lengthSquared(offset) + boxSquared + std::numeric_limits<float>::min(), meanOfProfile);
    if (light.range > 0) share *= std::min(square(light.range) / boxSquared, 1.0f);
    return strength * share;
}

// A spot's ramp is the dot product of this with (the way that the light travels, 1).
glm::vec4 coneOf(const Light& light) {
    // This ramp is never below 1, and still tells the direction.
    if (light.type != LightType::Spot) return {normalizeOr(light.direction, {0, -1, 0}), 3};
    constexpr float kNarrowestRamp = 1e-5f;
    const float outer = std::cos(glm::radians(light.outerCone));
    const float scale = 1 / std::max(std::cos(glm::radians(light.innerCone)) - outer, kNarrowestRamp);
    return glm::vec4(glm::normalize(light.direction), -outer) * scale;
}

// Of the rectangle that is drawn for an area light. It is not so thin that floats would lose it.
glm::vec2 halfSizeOf(const Light& light) {
    constexpr float kThinnest = 1e-3f;
    const glm::vec2 size = glm::max(light.size, kThinnest * std::max(light.size.x, light.size.y));
    return size * (light.round ? std::sqrt(kPi) / 4 : 0.5f);
}

bool hasOtherLight(const Scene& scene) {
    return std::any_of(scene.lights.begin(), scene.lights.end(), isLamp) || scene.ambient != glm::vec3(0) ||
           scene.sky.type != SkyType::Color || scene.sky.color != glm::vec3(0);
}

bool glowsEvenly(const Material& material) {
    return material.emission != glm::vec3(0) && !material.map(MapSlot::Emission) &&
           material.alphaMode != AlphaMode::Blend;
}

std::optional<Light> lampFor(const Mesh& mesh, const Material& material) {
    double area = 0;
    glm::dvec3 moment(0);
    glm::dvec3 facing(0);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](int k) { return glm::dvec3(mesh.positions[mesh.indices[i + k]]); };
        const glm::dvec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0;
        area += glm::length(face);
        moment += (corner(0) + corner(1) + corner(2)) * glm::length(face) / 3.0;
        facing += face;
    }
    if (area == 0) return std::nullopt;

    // A panel shines one way, and anything else all around. The power is pi * area * radiance for each side,
    // which a point spreads over 4 pi, and a spot that fades over a right angle over 2 pi / 3.
    const bool panel = !material.doubleSided && glm::length(facing) > area / 2;
    const double sides = material.doubleSided ? 2 : 1;
    return Light{.type = panel ? LightType::Spot : LightType::Point,
                 .color = material.emission,
                 .intensity = static_cast<float>(panel ? 1.5 * area : sides * area / 4),
                 .position = moment / area,
                 .direction = normalizeOr(facing, {0, -1, 0}),
                 .radius = static_cast<float>(std::sqrt(area / kPi)),
                 .outerCone = 90};
}

}  // namespace

std::vector<Light> lampsForEmitters(const Scene& scene) {
    std::vector<Light> lamps;
    if (hasOtherLight(scene)) return lamps;
    for (const Instance& instance : scene.instances) {
        const Material& material = scene.materials[instance.material];
        if (!instance.visible || !glowsEvenly(material)) continue;
        const Mesh placed = transformed(scene.meshes[instance.mesh], instance.worldFromObject);
        if (const std::optional<Light> lamp = lampFor(placed, material))
            lamps.emplace_back(*lamp).color *= gainOfSwitch(material.emissionSwitch, scene);
    }
    return lamps;
}

glm::vec3 strengthOf(const Light& light) {
    return light.color * (light.intensity * (light.mode == LightMode::Baked ? 1 : light.level));
}

void Lamps::reset(const glm::dvec3& eye) {
    eye_ = eye;
    lamps_.clear();
}

void Lamps::add(const Light& light, const LampShadows::Maps& shadow, const LampProfiles::Entry* profile) {
    if (strengthOf(light) == glm::vec3(0)) return;
    const bool distant = light.type == LightType::Directional;
    const glm::vec4 place =
        distant ? glm::vec4(-glm::normalize(light.direction), 0) : glm::vec4(glm::dvec3(light.position) - eye_, 1);
    const float inverseRangeSquared = !distant && light.range > 0 ? 1 / square(light.range) : 0;
    constexpr float kLeastDistance = 1e-6f;
    const float nearestSquared = distant ? 1 : square(std::max(light.radius, kLeastDistance));
    lamps_.push_back({&light,
                      {place, glm::vec4(strengthOf(light) / kPi, inverseRangeSquared), coneOf(light),
                       glm::vec4(nearestSquared, shadow.first, shadow.count, 0)}});
    Lamp& lamp = lamps_.back();
    if (light.type == LightType::Area) {
        const glm::vec2 half = halfSizeOf(light);
        lamp.uniforms[1] *= glm::vec4(glm::vec3(areaOf(light) / (4 * half.x * half.y)), 1);
        lamp.uniforms[3].w = half.x;
        lamp.shape = {frameOf(light)[0], half.y};
    } else if (profile != nullptr) {
        lamp.uniforms[3].w = static_cast<float>(profile->firstRow);
        lamp.shape = {frameOf(light)[0], -profile->rows};
        lamp.meanOfProfile = profile->mean;
    }
}

bool Lamps::anyReaches(const Box& box) const {
    return std::any_of(lamps_.begin(), lamps_.end(), [&](const Lamp& lamp) { return reaches(*lamp.light, box); });
}

bool Lamps::fitOneDraw(const Box& box) const {
    const auto isNear = [&](const Lamp& lamp) { return reaches(*lamp.light, box); };
    return lamps_.size() <= kMaxPerDraw || std::count_if(lamps_.begin(), lamps_.end(), isNear) <= int{kMaxPerDraw};
}

void Lamps::bind(const gpu::Program& program, const Box& box) const {
    candidates_.clear();
    for (const Lamp& lamp : lamps_) {
        if (reaches(*lamp.light, box))
            candidates_.push_back({brightness(typicalIrradiance(*lamp.light, lamp.meanOfProfile, box)), &lamp});
    }

    const std::size_t kept = std::min(candidates_.size(), kMaxPerDraw);
    const auto firstDropped = candidates_.begin() + static_cast<std::ptrdiff_t>(kept);
    std::nth_element(candidates_.begin(), firstDropped, candidates_.end(),
                     [](const Candidate& a, const Candidate& b) { return a.strength > b.strength; });
    constexpr float kMeanCosine = 0.25f;  // Of max(n.l, 0), over all normals.
    glm::vec3 glow(0);
    for (auto dropped = firstDropped; dropped != candidates_.end(); ++dropped) {
        glow += typicalIrradiance(*dropped->lamp->light, dropped->lamp->meanOfProfile, box) * (kMeanCosine / kPi);
    }

    std::array<glm::vec4, 4 * kMaxPerDraw> uniforms;
    std::array<glm::vec4, kMaxPerDraw> shapes;
    for (std::size_t i = 0; i < kept; ++i) {
        std::copy_n(candidates_[i].lamp->uniforms.begin(), 4, &uniforms[4 * i]);
        shapes[i] = candidates_[i].lamp->shape;
    }
    program.set("uLampCount", static_cast<int>(kept));
    program.set("uLamps", std::span(uniforms.data(), 4 * kept));
    program.set("uLampShapes", std::span(shapes.data(), kept));
    program.set("uLampGlow", glow);
}

}  // namespace sconce::render
