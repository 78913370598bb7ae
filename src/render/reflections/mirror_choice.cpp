#include "render/reflections/mirror_choice.hpp"

#include <algorithm>

#include "core/polygon.hpp"
#include "scene/reflections.hpp"

namespace sconce::render {
namespace {

constexpr std::size_t kMostWallMirrors = 3;
// Of the view: a square of about 20 pixels at 1280x720. A cubemap does as well for less.
constexpr float kLeastShareOfView = 1.0f / 2400;

using Outline = std::vector<glm::vec3>;  // Convex, and relative to the eye.

struct Candidate {
    MirrorInView mirror;
    float shareOfView = 0;
    std::vector<Outline> outlines;
};

Outline partInView(const Pane& pane, const Viewpoint& viewpoint) {
    Outline outline;
    for (const glm::vec3& corner : pane.corners)
        outline.push_back(corner + glm::vec3(pane.box.center - viewpoint.eye()));
    const glm::mat4 rows = glm::transpose(viewpoint.clipFromRelative());
    for (const glm::vec4& side : {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]})
        outline = clipPolygon(outline, [&](const glm::vec3& point) { return glm::dot(side, glm::vec4(point, 1)); });
    return outline;
}

void addOutline(Outline outline, const Viewpoint& viewpoint, Candidate& candidate) {
    const glm::mat4 clipFromRelative = viewpoint.clipFromRelative();
    const auto placeOf = [&](std::size_t i) {
        const glm::vec4 clip = clipFromRelative * glm::vec4(outline[i % outline.size()], 1);
        return glm::clamp(glm::vec2(clip) / std::max(clip.w, std::numeric_limits<float>::min()), -1.0f, 1.0f);
    };
    float area = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        area += cross(placeOf(i), placeOf(i + 1)) / 2;
        candidate.mirror.least = glm::min(candidate.mirror.least, placeOf(i));
        candidate.mirror.most = glm::max(candidate.mirror.most, placeOf(i));
    }
    candidate.shareOfView += std::abs(area) / 4;
    candidate.outlines.push_back(std::move(outline));
}

// Not if it is glass, has holes, or is a back that is not drawn.
bool hidesWhatIsBehind(const world::StaticGeometry::Hit& hit, const glm::vec3& point, const world::State& world) {
    if (hit.instance < 0) return true;
    const Instance& instance = world.scene.instances[hit.instance];
    const Material& material = world.scene.materials[instance.material];
    if (blends(material) || material.alphaMode == AlphaMode::Mask) return false;
    const glm::vec3 front = hit.normal * std::copysign(1.0f, glm::determinant(glm::mat3(instance.worldFromObject)));
    constexpr float kNear = 0.001f, kSameWay = 0.99f;
    bool hides = material.doubleSided;
    world.geometry().forEachTriangle({point - kNear, point + kNear}, [&](const world::Triangle& corners, int owner) {
        const glm::vec3 normal = normalizeOr(glm::cross(corners[1] - corners[0], corners[2] - corners[0]), {});
        hides = hides || (owner == hit.instance && glm::dot(normal, front) > kSameWay);
    });
    return hides;
}

bool isInSight(glm::vec3 from, const glm::vec3& to, const world::State& world) {
    constexpr int kMostSurfaces = 8;
    constexpr float kStep = 0.001f;
    for (int count = 0; count < kMostSurfaces; ++count) {
        const auto hit = world.geometry().firstHit(from, to);
        if (!hit) break;
        from = glm::mix(from, to, hit->share);
        if (hidesWhatIsBehind(*hit, from, world)) return false;
        from -= hit->normal * kStep;
    }
    return true;
}

// Rays go to rings of points. One is enough for a mirror that is in plain sight, and a hidden one takes about 130.
bool isAnyInSight(const Outline& outline, const glm::vec3& normal, const glm::vec3& eye, const world::State& world) {
    constexpr int kPointsPerEdge = 8;
    constexpr float kLift = 0.005f;
    glm::vec3 middle(0);
    for (const glm::vec3& corner : outline) middle += corner / static_cast<float>(outline.size());
    for (const float ring : {0.2f, 0.5f, 0.75f, 0.98f}) {
        for (std::size_t i = 0; i < kPointsPerEdge * outline.size(); ++i) {
            const std::size_t edge = i / kPointsPerEdge;
            const float along = static_cast<float>(i % kPointsPerEdge) / kPointsPerEdge;
            const glm::vec3 rim = glm::mix(outline[edge], outline[(edge + 1) % outline.size()], along);
            if (isInSight(eye, eye + glm::mix(middle, rim, ring) + normal * kLift, world)) return true;
        }
    }
    return false;
}

void addPane(const Pane& pane, const Material& material, const Viewpoint& viewpoint, std::vector<Candidate>& all) {
    constexpr float kRoughestPlain = 0.05f;  // Its blur is then two pixels or less.
    if (!pane.face) return;
    FlatFace plane = *pane.face;
    if (material.doubleSided && plane.heightOf(viewpoint.eye()) < 0) plane.normal = -plane.normal;
    Outline outline = partInView(pane, viewpoint);
    if (plane.heightOf(viewpoint.eye()) <= 0 || outline.size() < 3) return;

    auto same = std::find_if(all.begin(), all.end(),
                             [&](const Candidate& other) { return other.mirror.serves(plane, pane.box.center); });
    if (same == all.end()) same = all.insert(same, Candidate{MirrorInView{plane, true, glm::vec2(1), glm::vec2(-1)}});
    same->mirror.plain &= isMirrorMetal(material, kRoughestPlain) && !material.map(MapSlot::Normal);
    addOutline(std::move(outline), viewpoint, *same);
}

}  // namespace

bool MirrorInView::serves(const FlatFace& face, const glm::dvec3& place) const {
    constexpr float kParallel = 0.99999f;
    const glm::dvec3 onFace = place - glm::dvec3(face.normal) * face.heightOf(place);
    return std::abs(glm::dot(plane.normal, face.normal)) > kParallel &&
           std::abs(plane.heightOf(onFace)) < kMirrorTolerance;
}

std::vector<MirrorInView> chooseMirrors(DrawScene& scene, const world::State& world, const Viewpoint& viewpoint) {
    const glm::dvec3& eye = viewpoint.eye();
    const DrawItem* floor = nullptr;
    std::vector<Candidate> candidates;
    for (const DrawItem& item : scene.cull(viewpoint)) {
        if (!scene.isPlanarMirror(*item.instance)) continue;
        if (const Pane* pane = paneOf(item)) {
            addPane(*pane, scene.materialOf(*item.instance), viewpoint, candidates);
        } else if (item.box.top() < eye.y &&
                   (floor == nullptr || item.box.distanceTo(eye) < floor->box.distanceTo(eye))) {
            floor = &item;
        }
    }
    std::erase_if(candidates, [&](const Candidate& candidate) {
        const auto shows = [&](const Outline& outline) {
            return isAnyInSight(outline, candidate.mirror.plane.normal, eye, world);
        };
        return candidate.shareOfView < kLeastShareOfView ||
               std::none_of(candidate.outlines.begin(), candidate.outlines.end(), shows);
    });
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate& a, const Candidate& b) { return a.shareOfView > b.shareOfView; });

    std::vector<MirrorInView> chosen;
    if (floor != nullptr) chosen.push_back({topOf(floor->box)});
    for (std::size_t i = 0; i < std::min(candidates.size(), kMostWallMirrors); ++i)
        chosen.push_back(candidates[i].mirror);
    return chosen;
}

}  // namespace sconce::render
