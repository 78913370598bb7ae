// Whether each object's share of the pages suits what can be seen of it.

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "bake/findings/checks.hpp"
#include "bake/trace/sampling.hpp"

namespace sconce::baking {
namespace {

constexpr int kBurialPoints = 64;

// One warning for a fault that many meshes may share.
void warnOfMeshes(const std::vector<std::string>& names, const std::string& fault, const WarningSink& warn) {
    constexpr std::size_t kMostNamed = 5;
    if (names.empty()) return;
    std::string list = names[0];
    for (std::size_t i = 1; i < std::min(names.size(), kMostNamed); ++i) list += ", " + names[i];
    if (names.size() > kMostNamed) list += fmt::format(" and {} more", names.size() - kMostNamed);
    warn(list + ": " + fault);
}

// Whether something lies on the point, or it is inside a solid.
bool isBuried(const Survey& survey, const SurfacePoint& point) {
    constexpr float kCover = 0.002f;  // In metres.
    const auto isInside = [&](const Hit& hit) { return meetsClosedSide(survey.geometry, survey.atlas.charts, hit); };
    const Hit above = survey.tracer.intersect({point.position, point.faceNormal});
    if (above && above.distance < kCover) return true;
    const auto isInsideTowards = [&](float turn) {
        const glm::vec3 way = frameAround(point.faceNormal) * sampleCosine({0.9f, turn});
        return isInside(survey.tracer.intersect({point.position, way}));
    };
    return isInside(above) && isInsideTowards(0.1f) && isInsideTowards(0.6f);
}

float buriedShareOf(const Survey& survey, const ObjectTexels& object, int count) {
    const auto buried = std::ranges::count_if(survey.pointsOn(object.seenFaces, count),
                                              [&](const SurfacePoint& point) { return isBuried(survey, point); });
    return static_cast<float>(buried) / static_cast<float>(count);
}

bool getsNoLight(const Survey& survey, const ObjectTexels& object) {
    constexpr int kPaths = 4;
    const Tracer open = survey.tracer.withAllDoorsOpen();
    return std::ranges::none_of(survey.pointsOn(object.seenFaces, kBurialPoints), [&](const SurfacePoint& point) {
        return survey.light.at(open, point.position, kPaths).any();
    });
}

// At a point of the object that is in the open, if it has one, and that does not face down.
Fault faultOfObject(const Survey& survey, BakeReport::Finding::Kind kind, const ObjectTexels& object, double weight,
                    std::string advice) {
    const std::vector<SurfacePoint> points =
        survey.pointsOn(object.seenFaces.empty() ? object.unseenFaces : object.seenFaces, 16);
    Bounds bounds;
    for (const SurfacePoint& point : points) bounds.add(point.position);
    const SurfacePoint shown = std::ranges::min(points, {}, [&](const SurfacePoint& point) {
        return std::tuple(isBuried(survey, point), point.faceNormal.y < -0.5f,
                          glm::distance(point.position, bounds.center()));
    });
    const float size =
        std::min(glm::length(bounds.size()), static_cast<float>(std::sqrt(object.seenArea / object.copies)));
    return {kind, object.name, shown.position, shown.faceNormal, size, static_cast<float>(weight), std::move(advice)};
}

float lightmapScaleOf(const Survey& survey, const ObjectTexels& object) {
    return survey.geometry.scene->instances[object.firstInstance].lightmapScale;
}

// A shadow on it is a blur, whatever the rest of the level has.
bool isTooCoarseForItsSize(const ObjectTexels& object) {
    constexpr double kLeastArea = 0.5, kLeastDensity = 3, kEnoughTexels = 32 * 32;
    return object.seenArea > kLeastArea * object.copies && object.density() < kLeastDensity &&
           object.seenTexels < kEnoughTexels * object.copies;
}

// Empty if its texels are well spent.
std::string causeOfWaste(const Survey& survey, const ObjectTexels& object, double share, bool blackIsWaste) {
    constexpr double kLeastUseful = 0.2;
    constexpr double kFairShareForPieces = 1.0 / 3;  // Mouldings and books take that much of a coarse page.
    const double buried = object.seenTexels * buriedShareOf(survey, object, kBurialPoints);
    const double gutters = object.heldTexels - object.seenTexels - object.unseenTexels;
    if (object.seenTexels - buried >= kLeastUseful * object.heldTexels)
        return blackIsWaste && getsNoLight(survey, object)
                   ? ", but no light reaches it; light it, or lower its lightmap_scale"
                   : "";
    const double hidden = buried + object.unseenTexels;
    if (hidden > gutters || hidden > 4 * (object.seenTexels - buried))
        return ", mostly for faces that are buried or hidden; cut those away, or lower its lightmap_scale";
    if (share < kFairShareForPieces) return "";
    return ", mostly for the gutters between its many small pieces; join or simplify them, or make it dynamic";
}

}  // namespace

std::vector<ObjectTexels> countTexelsByObject(const Survey& survey) {
    const Geometry& geometry = survey.geometry;
    const Atlas& atlas = survey.atlas;
    std::vector<ObjectTexels> objects;
    std::map<std::string, Index> ofName;
    std::vector<Index> ofInstance(geometry.scene->instances.size(), kNone);
    const auto objectOf = [&](Index instance) -> ObjectTexels& {
        if (ofInstance[instance] == kNone) {
            const auto [entry, isNew] = ofName.try_emplace(survey.nameOf(instance), objects.size());
            if (isNew) objects.push_back({.name = entry->first, .firstInstance = instance});
            ofInstance[instance] = entry->second;
        }
        return objects[ofInstance[instance]];
    };
    for (Index i = 0; i < geometry.faces.size(); ++i) {
        const Face& face = geometry.faces[i];
        const Chart& chart = atlas.charts[face.chart];
        if (face.instance == geometry.terrain || chart.page >= atlas.drawnPages()) continue;
        ObjectTexels& object = objectOf(face.instance);
        (chart.frontSeen ? object.seenFaces : object.unseenFaces).push_back(i);
        // A chart that is stretched over spare texels did not need them.
        const float needed = chart.fillsCells ? geometry.area(face) / square(chart.texelSize) : uvArea(face);
        (chart.frontSeen ? object.seenTexels : object.unseenTexels) += needed;
        if (chart.frontSeen) object.seenArea += geometry.area(face);
    }
    // The parts of an object follow one another, and have one transform.
    const std::vector<Instance>& instances = geometry.scene->instances;
    for (Index i = 0; i < instances.size(); ++i) {
        const bool samePlace = i > 0 && ofInstance[i - 1] == ofInstance[i] &&
                               instances[i - 1].worldFromObject == instances[i].worldFromObject;
        if (ofInstance[i] != kNone && !samePlace) ++objects[ofInstance[i]].copies;
    }
    for (const Page& page : std::span(atlas.pages).first(atlas.drawnPages())) {
        for (const Index chart : page.owners.pixels) {
            if (chart == kNone || atlas.charts[chart].faces.empty()) continue;
            const Index object = ofInstance[geometry.faces[atlas.charts[chart].faces[0]].instance];
            if (object != kNone) objects[object].heldTexels += page.grid.cell * page.grid.cell;
        }
    }
    return objects;
}

void warnOfHiddenObjects(const Survey& survey, std::span<const ObjectTexels> objects, const WarningSink& warn) {
    const Scene& scene = *survey.geometry.scene;
    std::vector<std::string> unseen, buried;
    for (const ObjectTexels& object : objects) {
        if (scene.instances[object.firstInstance].actor >= 0) continue;
        if (object.seenFaces.empty()) {
            unseen.push_back(describe(scene, object.firstInstance));
        } else if (object.seenTexels >= 100 && buriedShareOf(survey, object, 4) > 0.5f &&
                   buriedShareOf(survey, object, kBurialPoints) > 0.9f) {
            buried.push_back(describe(scene, object.firstInstance));
        }
    }
    const std::string result =
        survey.geometry.keptPages ? "so no light bounces off it" : "so nearly no texels were spent there";
    warnOfMeshes(unseen, "shut inside something, or facing the wrong way, " + result, warn);
    warnOfMeshes(buried, "almost wholly inside or under other surfaces", warn);
}

std::vector<Fault> findStarvedObjects(const Survey& survey, std::span<const ObjectTexels> objects) {
    constexpr double kLeastOfUsual = 0.2, kNoticeableTexels = 256;
    const double usual = survey.atlas.texelsPerMetre;
    std::vector<Fault> faults;
    for (const ObjectTexels& object : objects) {
        if (!(object.seenArea > 0)) continue;
        const bool belowTheRest = object.density() < kLeastOfUsual * usual &&
                                  object.seenArea * usual * usual > kNoticeableTexels * object.copies;
        if (!belowTheRest && !isTooCoarseForItsSize(object)) continue;
        const char* remedy = survey.geometry.keptPages ? "give it more of its UV set, or raise --atlas"
                             : belowTheRest            ? "raise its lightmap_scale"
                                                       : "raise --atlas or its lightmap_scale";
        const std::string rest = belowTheRest ? fmt::format(" where the level has {:.3g}", usual) : "";
        faults.push_back(faultOfObject(
            survey, BakeReport::Finding::Kind::StarvedTexels, object, std::sqrt(object.seenArea) / object.density(),
            fmt::format("It has {:.2g} texels per metre{}, so its shadows blur; {}.", object.density(), rest, remedy)));
    }
    return faults;
}

std::vector<Fault> findWastefulObjects(const Survey& survey, std::span<const ObjectTexels> objects) {
    constexpr double kLargeShare = 0.1, kLionsShare = 0.6;
    double held = 0;
    for (const ObjectTexels& object : objects) held += object.heldTexels;
    // Where much of a level is dark, that is how it was meant.
    double black = 0;
    for (const ObjectTexels& object : objects) {
        if (object.heldTexels > kLargeShare * held && getsNoLight(survey, object)) black += object.heldTexels;
    }
    const bool anyStarve = std::ranges::any_of(objects, isTooCoarseForItsSize);

    std::vector<Fault> faults;
    for (const ObjectTexels& object : objects) {
        if (object.heldTexels <= kLargeShare * held) continue;
        const double share = object.heldTexels / held;
        std::string cause = causeOfWaste(survey, object, share, black > 0 && black < kLionsShare * held);
        if (cause.empty() && share < 1) {
            const bool greedy = share > kLionsShare / 2 && lightmapScaleOf(survey, object) > 3;
            if (greedy || (share > kLionsShare && anyStarve && !isTooCoarseForItsSize(object)))
                cause = ", which leaves too few for the rest; lower its lightmap_scale";
        }
        if (cause.empty()) continue;
        faults.push_back(faultOfObject(survey, BakeReport::Finding::Kind::WastedTexels, object, share,
                                       fmt::format("It takes {:.0f}% of the texels{}.", 100 * share, cause)));
    }
    return faults;
}

}  // namespace sconce::baking
