#include "bake/unwrap/kept/checks.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "bake/geometry/raster.hpp"
#include "core/polygon.hpp"
#include "core/wording.hpp"

namespace sconce::baking {
namespace {

// In pages.
constexpr float kFloatRounding = 1e-6f;
constexpr float kExportRounding = 1.0f / 4096;  // UVs may have been quantised, or printed with few digits.

// An unwrapper that projects, as Blender's Smart UV Project does, folds an island over itself here and there.
constexpr float kMostOverlapOfMesh = 0.01f;  // Of its UV area, with what rounding adds.
constexpr float kMostFoldOfIsland = 0.2f;    // Mirrored halves come to 0.5.
constexpr float kLeastNotedFold = 1e-6f;     // Of a page, which is a texel where its side is 1024.
constexpr float kMostCollapsed = 0.01f;      // Of a mesh's surface, before a warning.

constexpr const char* kRepackAdvice =
    R"(or leave out --keep-uvs; "lightmap_uvs": "keep" in a scene file then keeps the islands, but packs them again)";

void checkOnPage(const Scene& scene, Index instance) {
    const Mesh& mesh = scene.meshes[scene.instances[instance].mesh];
    const std::vector<glm::vec2>& uvs = keptUvsOf(mesh);
    if (uvs.size() != mesh.positions.size()) {
        throw Error(describeFully(scene, instance) +
                    " is missing a second UV set (TEXCOORD_1) to bake into; give it one, or leave out --keep-uvs");
    }
    for (const std::uint32_t vertex : mesh.indices) {
        const glm::vec2& uv = uvs[vertex];
        if (glm::all(glm::lessThanEqual(glm::abs(uv - 0.5f), glm::vec2(0.5f + 2 * kExportRounding)))) continue;
        throw Error(fmt::format("{} has a second UV of ({:g}, {:g}), outside 0 to 1; pack its UVs into that square, {}",
                                describeFully(scene, instance), uv.x, uv.y, kRepackAdvice));
    }
}

// Its least height on the page.
float uvWidth(const Face& face) {
    const auto side = [&](int k) { return glm::distance(face.uvs[k], face.uvs[(k + 1) % 3]); };
    return uvArea(face) > 0 ? 2 * uvArea(face) / std::max({side(0), side(1), side(2)}) : 0;
}

Triangle anticlockwise(Triangle uvs) {
    if (cross(uvs[1] - uvs[0], uvs[2] - uvs[0]) < 0) std::swap(uvs[1], uvs[2]);
    return uvs;
}

// How far a point lies on the inner side of edge k.
float depthPast(const Triangle& triangle, int k, const glm::vec2& point) {
    const glm::dvec2 from = triangle[k], along = glm::dvec2(triangle[(k + 1) % 3]) - from;
    const glm::dvec2 offset = glm::dvec2(point) - from;
    return static_cast<float>((along.x * offset.y - along.y * offset.x) / glm::length(along));
}

// How far two triangles would have to move apart to only touch, by the separating axis theorem. Else 0 or less.
float overlapDepth(const Triangle& a, const Triangle& b) {
    float depth = 1;
    for (int i = 0; i < 6 && depth > 0; ++i) {
        const Triangle &own = i < 3 ? a : b, &other = i < 3 ? b : a;
        const auto past = [&](int corner) { return depthPast(own, i % 3, other[corner]); };
        depth = std::min(depth, std::max({past(0), past(1), past(2)}));
    }
    return depth;
}

float overlapArea(const Triangle& a, const Triangle& b) {
    std::vector<glm::vec2> part(a.begin(), a.end());
    for (int k = 0; k < 3; ++k) part = clipPolygon(part, [&](const glm::vec2& uv) { return depthPast(b, k, uv); });
    float area = 0;
    for (std::size_t i = 2; i < part.size(); ++i) area += cross(part[i - 1] - part[0], part[i] - part[0]) / 2;
    return area;
}

struct Tally {
    double surface = 0;
    double collapsedSurface = 0;
    double uvs = 0;
    double foldedUvs = 0;
    double roundedUvs = 0;  // Overlapped, but too thinly to matter.
};

struct Tallies {
    std::span<const Index> islands;
    std::map<Index, Tally> ofInstance, ofIsland;
};

[[noreturn]] void refuseOverlap(const Geometry& geometry, const Face& first, const Face& second) {
    const Scene& scene = *geometry.scene;
    const std::string name = describeFully(scene, first.instance), other = describeFully(scene, second.instance);
    if (first.instance == second.instance) {
        throw Error(fmt::format("{} has triangles that overlap in its second UV set; give each its own place, {}", name,
                                kRepackAdvice));
    }
    if (geometry.instanceOf(first).mesh == geometry.instanceOf(second).mesh) {
        throw Error(
            fmt::format("{} is used again as {}, so their second UVs overlap; make each a mesh with its own "
                        "place, or an object of a scene file, {}",
                        name, other, kRepackAdvice));
    }
    throw Error(fmt::format("{} and {} overlap in their second UV set; pack all meshes of a model together, {}", name,
                            other, kRepackAdvice));
}

void checkPair(const Geometry& geometry, Index first, Index second, Tallies& tallies) {
    const Face &earlier = geometry.faces[first], &face = geometry.faces[second];
    const Triangle a = anticlockwise(earlier.uvs), b = anticlockwise(face.uvs);
    const float depth = overlapDepth(a, b);
    if (depth <= kFloatRounding) return;

    Tally &mesh = tallies.ofInstance[face.instance], &island = tallies.ofIsland[tallies.islands[second]];
    const float area = overlapArea(a, b);
    if (std::min({depth, uvWidth(earlier), uvWidth(face)}) <= kExportRounding) {
        mesh.roundedUvs += area;
    } else {
        mesh.foldedUvs += area;
        island.foldedUvs += area;
        if (tallies.islands[first] != tallies.islands[second] || island.foldedUvs > kMostFoldOfIsland * island.uvs)
            refuseOverlap(geometry, earlier, face);
    }
    if (mesh.foldedUvs + mesh.roundedUvs > kMostOverlapOfMesh * mesh.uvs) refuseOverlap(geometry, earlier, face);
}

// Each face is tested against the earlier ones in its squares of a grid. Stacked faces end that before it gets slow.
void checkOverlaps(const Geometry& geometry, std::span<const Index> faces, Tallies& tallies) {
    const int side = 1 + static_cast<int>(std::sqrt(faces.size() / 2));
    Image<std::vector<Index>> squares(side, side);
    std::vector<Index> lastTestedBy(faces.size(), kNone);
    for (Index i = 0; i < faces.size(); ++i) {
        const Triangle inSquares = scaled(geometry.faces[faces[i]].uvs, static_cast<float>(side));
        forEachRow(inSquares, 0, {0, 0}, {side, side}, [&](int y, int first, int last) {
            for (int x = first; x <= last; ++x) {
                for (const Index earlier : squares.at(x, y)) {
                    if (std::exchange(lastTestedBy[earlier], i) != i)
                        checkPair(geometry, faces[earlier], faces[i], tallies);
                }
                squares.at(x, y).push_back(i);
            }
        });
    }
}

}  // namespace

std::vector<Index> pagesOfModels(const Scene& scene) {
    // What code has made comes last, so that adding it to a loaded level renumbers no page.
    const auto modelOf = [&](Index instance) { return static_cast<Index>(scene.instances[instance].origin.placement); };
    std::map<Index, std::vector<Index>> instancesOfModel;
    for (Index i = 0; i < scene.instances.size(); ++i) {
        if (scene.instances[i].kind == ObjectKind::Dynamic) continue;
        checkOnPage(scene, i);
        instancesOfModel[modelOf(i)].push_back(i);
    }
    if (instancesOfModel.empty() && !scene.terrain)
        throw Error("there is nothing to bake: the level has no static triangles");
    std::vector<Index> pages(scene.instances.size(), kNone);
    Index page = 0;
    for (const auto& [model, instances] : instancesOfModel) {
        for (const Index instance : instances) pages[instance] = page;
        ++page;
    }
    return pages;
}

void checkKeptFaces(const Geometry& geometry, std::span<const Index> islands, const WarningSink& warn) {
    Tallies tallies{islands};
    std::map<Index, std::vector<Index>> facesOfPage;
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        const Face& face = geometry.faces[i];
        if (!geometry.keepsUvsOf(face)) continue;
        Tally& mesh = tallies.ofInstance[face.instance];
        mesh.surface += geometry.area(face);
        if (uvWidth(face) <= kFloatRounding) {
            mesh.collapsedSurface += geometry.area(face);
        } else {
            mesh.uvs += uvArea(face);
            tallies.ofIsland[islands[i]].uvs += uvArea(face);
            facesOfPage[geometry.keptPageOf(face)].push_back(i);
        }
    }
    for (const auto& [instance, mesh] : tallies.ofInstance) {
        if (mesh.uvs > 0) continue;
        throw Error(describeFully(*geometry.scene, instance) +
                    " has a second UV set that covers no area; unwrap it, or leave out --keep-uvs");
    }
    for (const auto& [page, faces] : facesOfPage) checkOverlaps(geometry, faces, tallies);
    for (const auto& [instance, mesh] : tallies.ofInstance) {
        const std::string name = describeFully(*geometry.scene, instance);
        if (mesh.collapsedSurface > kMostCollapsed * mesh.surface) {
            warn(fmt::format("{}: {:.0f}% of it has no area in its second UV set, so the light there is wrong", name,
                             100 * mesh.collapsedSurface / mesh.surface));
        }
        if (mesh.foldedUvs > kLeastNotedFold) {
            warn(fmt::format("{}: {:.1g}% of its second UV set is folded over, so the light there is wrong", name,
                             100 * mesh.foldedUvs / mesh.uvs));
        }
    }
}

std::string describeFully(const Scene& scene, Index instance) {
    const Instance& placed = scene.instances[instance];
    const std::string& name = scene.meshes[placed.mesh].name;
    const std::string mesh = "mesh " + (name.empty() ? std::to_string(placed.mesh) : inQuotes(name));
    return placed.name.empty() || placed.name == name ? mesh : mesh + " of " + inQuotes(placed.name);
}

}  // namespace sconce::baking
