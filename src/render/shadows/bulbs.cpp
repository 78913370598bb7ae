#include "render/shadows/bulbs.hpp"

#include <algorithm>
#include <set>

#include "assets/meshes/weld.hpp"
#include "core/math.hpp"
#include "render/materials/glass.hpp"

namespace sconce::render {
namespace {

// Its corners are relative to the lamp.
struct NearFace {
    std::array<glm::vec3, 3> corners;
    const Part* part;
    std::size_t firstIndex;
    const Material* material;
};

// Those that may reach into `reach`, which is relative to the lamp, in the order in which they are drawn.
std::vector<NearFace> facesNear(const glm::dvec3& lamp, const Bounds& reach, const Scene& scene,
                                const MeshParts& parts) {
    const auto touches = [&](const glm::vec3& min, const glm::vec3& max) {
        return maxComponent(glm::max(min - reach.max, reach.min - max)) <= 0;
    };
    std::vector<NearFace> faces;
    parts.forEach(Casters::All, [&](const Part& part) {
        const glm::vec3 center(part.box.center - lamp);
        const bool skinned = parts.styles()[part.style].joints > 0;
        if (skinned || !touches(center - part.box.halfSize, center + part.box.halfSize)) return;
        const Instance& instance = scene.instances[part.instance];
        const glm::dmat4 transform(instance.worldFromObject);
        const gpu::IndexRange range = part.piece->range;
        for (std::size_t i = range.first; i < range.first + range.count; i += 3) {
            const auto corner = [&](int k) {
                return glm::vec3(glm::dvec3(transform * glm::dvec4(part.mesh->corner(i + k), 1)) - lamp);
            };
            const glm::vec3 a = corner(0), b = corner(1), c = corner(2);
            if (touches(glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))))
                faces.push_back({{a, b, c}, &part, i, &scene.materials[instance.material]});
        }
    });
    return faces;
}

// Glass does not count, since a coloured globe is there to tint its lamp.
bool stopsRay(const NearFace& face, const glm::dvec3& direction) {
    if (face.material->alphaMode != AlphaMode::Opaque || isGlass(*face.material)) return false;
    const glm::dvec3 a(face.corners[0]), b(face.corners[1]), c(face.corners[2]);
    const double volume = glm::dot(glm::cross(a, b), c);
    const auto within = [&](const glm::dvec3& from, const glm::dvec3& to) {
        return glm::dot(glm::cross(from, to), direction) * volume >= 0;
    };
    return volume != 0 && within(a, b) && within(b, c) && within(c, a);
}

bool anyStopsRay(const std::vector<NearFace>& faces, const glm::dvec3& direction) {
    return std::any_of(faces.begin(), faces.end(), [&](const NearFace& face) { return stopsRay(face, direction); });
}

// The sets of faces that are joined by their corners, and that the ray meets.
std::map<std::uint32_t, std::vector<NearFace>> shellsAlong(const glm::vec3& ray, const std::vector<NearFace>& faces) {
    std::vector<glm::vec3> corners;
    for (const NearFace& face : faces) corners.insert(corners.end(), face.corners.begin(), face.corners.end());
    const std::vector<std::uint32_t> welded = weldPositions(corners);
    IndexSets sets(faces.size());
    for (std::uint32_t corner = 0; corner < welded.size(); ++corner) sets.join(corner / 3, welded[corner] / 3);
    std::map<std::uint32_t, std::vector<NearFace>> shells;
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        if (stopsRay(faces[i], ray)) shells.try_emplace(sets.find(i));
    }
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        if (const auto shell = shells.find(sets.find(i)); shell != shells.end()) shell->second.push_back(faces[i]);
    }
    return shells;
}

// What shows its only side to the lamp was made to be lit by it, as a reflector or a model of a room is.
bool facesLamp(const std::vector<NearFace>& shell) {
    float facing = 0, all = 0;
    for (const NearFace& face : shell) {
        const float volume = glm::dot(glm::cross(face.corners[0], face.corners[1]), face.corners[2]);
        if (!face.material->doubleSided) facing += face.part->mirrored ? volume : -volume;
        all += std::abs(volume);
    }
    return facing > all / 2;
}

bool enclosesLamp(const std::vector<NearFace>& shell) {
    constexpr int kRays = 128;
    constexpr int kMostEscapes = 3;  // Through a bulb's open neck. The mouth of a deep shade lets out more.
    constexpr double kGoldenAngle = 2.399963229728653;
    int escaped = 0;
    for (int i = 0; i < kRays && escaped <= kMostEscapes; ++i) {
        const double z = 1 - (2 * i + 1.0) / kRays, radius = std::sqrt(1 - z * z), angle = kGoldenAngle * i;
        escaped += anyStopsRay(shell, {radius * std::cos(angle), radius * std::sin(angle), z}) ? 0 : 1;
    }
    return escaped <= kMostEscapes;
}

bool isBulb(const std::vector<NearFace>& shell, float largest) {
    Bounds bounds;
    for (const NearFace& face : shell) {
        for (const glm::vec3& corner : face.corners) bounds.add(corner);
    }
    const bool holdsLamp = maxComponent(glm::max(bounds.min, -bounds.max)) <= 0;
    return holdsLamp && maxComponent(bounds.size()) <= largest && !facesLamp(shell) && enclosesLamp(shell);
}

std::vector<gpu::IndexRange> withoutFaces(const gpu::IndexRange& range, const std::set<std::size_t>& firstIndices) {
    std::vector<gpu::IndexRange> rest;
    std::size_t from = range.first;
    const auto keepUpTo = [&](std::size_t end) {
        if (end > from) rest.push_back({from, end - from});
        from = end + 3;
    };
    for (const std::size_t first : firstIndices) keepUpTo(first);
    keepUpTo(range.first + range.count);
    return rest;
}

}  // namespace

const std::vector<Bulbs::Holder>& Bulbs::around(const Light& spot) {
    const world::State::Revisions before = std::exchange(revisions_, world_.revisions());
    if (before.contents != revisions_.contents || before.materials != revisions_.materials) found_.clear();
    const auto stillHolds = [&](const Holder& holder) {
        constexpr double kSlack = 0.002;  // In metres.
        const glm::dmat4 transform(world_.scene.instances[holder.instance].worldFromObject);
        const glm::dvec3 place(transform * glm::dvec4(holder.lampInObject, 1));
        return glm::distance(place, glm::dvec3(spot.position)) <= kSlack;
    };
    std::vector<Holder>& bulb = found_[&spot];
    if (bulb.empty() || !std::all_of(bulb.begin(), bulb.end(), stillHolds)) bulb = find(spot);
    return bulb;
}

std::vector<Bulbs::Holder> Bulbs::find(const Light& spot) const {
    constexpr float kLargestBulb = 0.5f;  // In metres, each way. In a tiny level, it is half of that level.
    const Scene& scene = world_.scene;
    const float largest = std::min(kLargestBulb, maxComponent(parts_.bounds().value_or(Box{}).halfSize));

    // Most spots have nothing just before them, and need no closer look.
    const glm::vec3 ahead = spot.direction * (largest / maxComponent(glm::abs(spot.direction)));
    const Bounds beam{glm::min(ahead, 0.0f), glm::max(ahead, 0.0f)};
    if (!anyStopsRay(facesNear(spot.position, beam, scene, parts_), ahead)) return {};

    std::map<const Part*, std::set<std::size_t>> facesOfParts;
    const Bounds reach{glm::vec3(-largest), glm::vec3(largest)};
    for (const auto& [name, shell] : shellsAlong(ahead, facesNear(spot.position, reach, scene, parts_))) {
        if (!isBulb(shell, largest)) continue;
        for (const NearFace& face : shell) facesOfParts[face.part].insert(face.firstIndex);
    }
    std::vector<Holder> holders;
    for (const auto& [part, faces] : facesOfParts) {
        const glm::dmat4 objectFromWorld = glm::inverse(glm::dmat4(scene.instances[part->instance].worldFromObject));
        holders.push_back({part->instance, part->piece, objectFromWorld * glm::dvec4(spot.position, 1),
                           withoutFaces(part->piece->range, faces)});
    }
    return holders;
}

}  // namespace sconce::render
