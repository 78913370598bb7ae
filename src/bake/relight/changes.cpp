#include "bake/relight/changes.hpp"

#include <algorithm>

#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

// A lamp, an emitter or a bright part of the sky, as far as it decides where shadows fall.
struct Caster {
    glm::vec3 place{0};  // A direction, for one that is infinitely far.
    float radius = 0;
    bool far = false;
    Bulb bulb;

    Ray rayFrom(const glm::vec3& point) const { return far ? Ray{point, place} : segment(point, place); }
};

std::vector<Caster> castersOf(const Geometry& geometry, const SkySampler& sky, std::span<const ObjectPrint> objects) {
    constexpr int kSkyCasters = 12;
    constexpr float kSkyCasterRadius = 0.03f;
    std::vector<Caster> casters;
    const BulbFinder bulbs(geometry);
    for (const Light& light : fixedLights(*geometry.scene)) {
        if (light.type == LightType::Directional) {
            casters.push_back({-normalizeOr(light.direction, {0, -1, 0}),
                               std::tan(glm::radians(std::min(light.angle, 170.0f)) / 2), true});
        } else {
            const float radius = light.type == LightType::Area ? glm::length(light.size) / 2 : light.radius;
            casters.push_back({light.position - geometry.origin, radius, false, bulbs.bulbOf(light)});
        }
    }
    for (const ObjectPrint& object : objects) {
        if (object.emits) casters.push_back({object.bounds.center(), glm::length(object.bounds.size()) / 2});
    }
    for (int i = 0; i < kSkyCasters && !sky.empty(); ++i) {
        const LightSample aim = sky.sample({}, latticePoint(i, kSkyCasters, glm::vec2(0.5f / kSkyCasters)));
        if (aim.density * kPi * square(4 * kSkyCasterRadius) > 1.0f / kSkyCasters)
            casters.push_back({aim.ray.direction, kSkyCasterRadius, true});
    }
    return casters;
}

// Whether any of a caster's light comes to a box. What is in the box may be in the way, so rays start from its sides.
bool shinesOn(const Tracer& tracer, const Caster& caster, const Bounds& box) {
    constexpr int kRays = 512;
    if (!caster.far && glm::distance(glm::clamp(caster.place, box.min, box.max), caster.place) <= caster.radius)
        return true;
    std::vector<Ray> rays;
    for (int i = 0; i < kRays; ++i) {
        const glm::vec3 way = sampleSphere(latticePoint(i, kRays, glm::vec2(0)));
        const glm::vec3 onSide = box.center() + box.size() * way * (0.51f / maxComponent(glm::abs(way)));
        Caster part = caster;
        part.place += sampleSphere(randomPair(i)) * caster.radius;
        Ray& ray = rays.emplace_back(part.rayFrom(onSide));
        if (!caster.far) ray.length = std::max(0.999f - caster.radius / glm::length(ray.direction), 0.0f);
    }
    std::vector<glm::vec3> shares;
    tracer.transmit(rays, shares, &caster.bulb);
    return std::ranges::any_of(shares, [](const glm::vec3& share) { return share != glm::vec3(0); });
}

// Whether a box could cast a shadow on a cell that is dark enough to have a shape. The sketch has the fainter ones.
bool mayShade(const Bounds& box, const Caster& caster, const Bounds& cell) {
    constexpr float kWidestPenumbra = 1.5f;  // In the box's own radii.
    const Ray ray = caster.rayFrom(cell.center());
    const float along = glm::dot(box.center() - ray.origin, ray.direction) / lengthSquared(ray.direction);
    const float penumbra = caster.radius * std::clamp(along, 0.0f, ray.length);
    if (penumbra > kWidestPenumbra * glm::length(box.size()) / 2) return false;
    const glm::vec3 slack = cell.size() / 2.0f + penumbra + 1e-3f * maxComponent(box.size());
    const auto [entry, exit] = clip(ray, {box.min - slack, box.max + slack});
    return entry <= exit;
}

// Within this, what an object hides and bounces changes too quickly for a cell.
bool isNear(const Bounds& box, const Bounds& cell) {
    constexpr float kReach = 0.6f;  // In its own widths.
    const glm::vec3 size = box.size();
    const float reach = kReach * std::sqrt((size.x * size.y + size.y * size.z + size.z * size.x) / 3);
    return glm::length(glm::max(glm::max(box.min - cell.max, cell.min - box.max), 0.0f)) <= reach;
}

// The parts of one prop are many instances, which count as one.
std::vector<Bounds> joinedWhereTheyTouch(std::span<const ObjectPrint> objects) {
    std::vector<Bounds> boxes;
    for (const ObjectPrint& object : objects) {
        Bounds box = object.bounds;
        const auto absorb = [&](const Bounds& other) {
            if (maxComponent(glm::max(box.min - other.max, other.min - box.max)) > 0) return false;
            box = {glm::min(box.min, other.min), glm::max(box.max, other.max)};
            return true;
        };
        while (std::erase_if(boxes, absorb) > 0) {
        }
        boxes.push_back(box);
    }
    return boxes;
}

void markAround(const Bounds& box, const Tracer& tracer, std::vector<Caster> casters, const Cells& cells,
                std::vector<float>& stale) {
    std::erase_if(casters, [&](const Caster& caster) { return !shinesOn(tracer, caster, box); });
    parallelFor(stale.size(), [&](std::size_t cell) {
        const Bounds& bounds = cells.boundsOf(static_cast<Index>(cell));
        const auto shades = [&](const Caster& caster) { return mayShade(box, caster, bounds); };
        if (isNear(box, bounds) || std::ranges::any_of(casters, shades)) stale[cell] = 1;
    });
}

// The sketch's gains are smoothed, and trusted where they are small and that has not changed them much.
Changes changesBySketch(const Sketch& sketch, const SketchedLight& before) {
    constexpr float kLargestGain = 0.15f, kLargestRipple = 0.04f;
    constexpr float kDimShare = 0.03f;  // Of the mean, below which a gain counts as absolute.
    const TexelSet& set = sketch.cells().set();
    Changes changes;
    float mean = 0;
    for (const std::optional<glm::vec3>& gain : sketch.gainsSince(before)) {
        mean += brightness(sketch.totals()[changes.stale.size()].color) / static_cast<float>(set.patches.size());
        changes.stale.push_back(gain ? 0 : 1);
        changes.gain.push_back(gain.value_or(glm::vec3(0)));
    }
    const auto smoothedOften = [&](std::vector<glm::vec3> gains, int rounds) {
        for (int i = 0; i < rounds; ++i) gains = smoothed(set, sketch.neighbors(), gains);
        return gains;
    };
    const std::vector<glm::vec3> rough = smoothedOften(changes.gain, 2);
    changes.gain = smoothedOften(rough, 3);
    for (std::size_t cell = 0; cell < rough.size(); ++cell) {
        const float light = brightness(sketch.totals()[cell].color) + kDimShare * mean;
        if (brightness(glm::abs(rough[cell])) > kLargestGain * light ||
            brightness(glm::abs(rough[cell] - changes.gain[cell])) > kLargestRipple * light)
            changes.stale[cell] = 1;
    }
    return changes;
}

}  // namespace

std::optional<Changes> findChanges(const Tracer& tracer, const SkySampler& sky, const Sketch& sketch,
                                   const SketchedLight& sketchBefore, std::span<const ObjectPrint> objects,
                                   std::span<const ObjectPrint> objectsBefore) {
    std::vector<ObjectPrint> changed;
    std::ranges::set_symmetric_difference(objects, objectsBefore, std::back_inserter(changed), {}, &ObjectPrint::key,
                                          &ObjectPrint::key);
    if (std::ranges::any_of(changed, &ObjectPrint::emits)) return std::nullopt;
    Changes changes = changesBySketch(sketch, sketchBefore);
    const std::vector<Caster> casters = castersOf(tracer.geometry(), sky, objects);
    for (const Bounds& box : joinedWhereTheyTouch(changed))
        markAround(box, tracer, casters, sketch.cells(), changes.stale);
    return changes;
}

}  // namespace sconce::baking
