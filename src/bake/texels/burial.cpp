#include <algorithm>
#include <functional>
#include <optional>

#include "bake/texels/sites.hpp"

namespace sconce::baking {
namespace {

// In texels.
constexpr float kRayHeight = 0.05f;
constexpr float kClearance = 0.08f;  // Between a moved site and the face that it came out through.
constexpr float kTexelDiagonal = 1.42f;
constexpr float kSheetReach = 1.5f * kTexelDiagonal;

constexpr int kMostMoves = 3;  // Out of one solid may be into another.

// How much of a texel the first few rays suggest is buried.
enum class Buried { None, Whole, Part };

// Casts short rays around one site.
class Surroundings {
public:
    Surroundings(const Tracer& tracer, const Atlas& atlas, const Site& site)
        : tracer_(tracer),
          geometry_(tracer.geometry()),
          atlas_(atlas),
          face_(geometry_.faces[site.point().face]),
          point_(surfaceAt(geometry_, site.point())),
          texel_(atlas.charts[face_.chart].texelSize),
          reach_(atlas.pages[atlas.charts[face_.chart].page].grid.reach() * kTexelDiagonal * texel_) {
        // Along the chart's own axes, since thin charts run that way.
        const glm::vec3 alongU =
            (geometry_.corner(face_, 1) - geometry_.corner(face_, 0)) * (face_.uvs[2].y - face_.uvs[0].y) -
            (geometry_.corner(face_, 2) - geometry_.corner(face_, 0)) * (face_.uvs[1].y - face_.uvs[0].y);
        const glm::vec3 u = normalizeOr(alongU, frameAround(point_.faceNormal)[0]);
        const glm::vec3 v = glm::cross(point_.faceNormal, u);
        const glm::vec3 rising = (u + v) / std::sqrt(2.0f), falling = (u - v) / std::sqrt(2.0f);
        ways_ = {u, -u, v, -v, rising, -rising, falling, -falling};
    }

    Ray sideways(int way) const {
        return {point_.position + point_.faceNormal * (kRayHeight * texel_), ways_[way], reach_};
    }
    Ray upwards() const { return {point_.position, point_.faceNormal, kCoverHeight * texel_}; }

    // What a sideways ray's hit says of the texel whose sites are `points`.
    Buried judge(const Ray& ray, const Hit& hit, std::span<const SurfacePoint> points) const {
        const bool closed = meetsClosedSide(geometry_, atlas_.charts, hit);
        if (!hit || hit.distance > kTexelDiagonal * texel_) return closed ? Buried::Whole : Buried::None;
        const glm::vec3 beyond = geometry_.areaVector(geometry_.faces[hit.face]) * (hit.back ? 1.0f : -1.0f);
        const bool divides = std::ranges::any_of(points, [&](const SurfacePoint& point) {
            return glm::dot(point.position - ray.at(hit.distance), beyond) > 0;
        });
        return divides ? Buried::Part : closed ? Buried::Whole : Buried::None;
    }

    bool isCovered() const {
        const Hit hit = tracer_.intersect(upwards());
        return hit && isOpaque(geometry_.materialOf(geometry_.faces[hit.face]));
    }

    // Nothing if the site is in the open or too deep to matter; else the nearest way out, or an empty site if there is
    // none. A way out onto its own chart comes first, since another chart may lie beyond a wall.
    std::optional<Site> wayOut() const {
        const Exits exits = exitsFrom(0);
        if (exits.count == 0) return std::nullopt;
        const bool enclosed = exits.count > 2 || isEnclosed(exits.outwards);
        // Behind a lone sheet, only what filtering would show in front of it is moved.
        if (!enclosed && exits.ways[0].first > kSheetReach * texel_) return std::nullopt;

        Site site = siteBeyond(exits, true);
        // From the corner of a hollow wall, only a diagonal leads into the room.
        if (!site && enclosed) site = siteBeyond(exitsFrom(4), true);
        return site || !enclosed ? site : siteBeyond(exits, false);
    }

private:
    struct Exits {
        std::array<std::pair<float, int>, 4> ways{};  // Each with its distance, nearest first.
        int count = 0;
        glm::vec3 outwards{0};
    };

    // The backs that four ways meet.
    Exits exitsFrom(int firstWay) const {
        Exits exits;
        for (int way = firstWay; way < firstWay + 4; ++way) {
            const Hit hit = tracer_.intersect(sideways(way));
            if (!meetsClosedSide(geometry_, atlas_.charts, hit)) continue;
            exits.ways[exits.count++] = {hit.distance, way};
            exits.outwards = geometry_.normal(geometry_.faces[hit.face]);
        }
        std::stable_sort(exits.ways.begin(), exits.ways.begin() + exits.count);
        return exits;
    }

    Site siteBeyond(const Exits& exits, bool ownChartOnly) const {
        const auto wanted = [&](const Face& face) {
            const bool onPage = atlas_.charts[face.chart].page == atlas_.charts[face_.chart].page;
            return ownChartOnly ? face.chart == face_.chart : face.instance == face_.instance && onPage;
        };
        for (const auto& [distance, way] : std::span(exits.ways).first(exits.count)) {
            const glm::vec3 beyond = sideways(way).at(distance + kClearance * texel_);
            const auto floorWithin = [&](float reach) {
                return tracer_.findFront({beyond + point_.faceNormal * reach, -point_.faceNormal, 2 * reach}, wanted);
            };
            // Most charts are flat, and the short ray need not pass all that is piled over them.
            Hit floor = ownChartOnly ? floorWithin(2 * kRayHeight * texel_) : Hit();
            if (!floor && !(ownChartOnly && isPlainlyFlat())) floor = floorWithin(texel_);
            if (floor && (ownChartOnly || isFlushWith(floor))) return {geometry_, floor, texel_};
        }
        return {};
    }

    bool isPlainlyFlat() const {
        constexpr std::size_t kFewFaces = 8;
        const std::vector<Index>& faces = atlas_.charts[face_.chart].faces;
        return faces.size() <= kFewFaces && std::ranges::all_of(faces, [&](Index face) {
                   return glm::dot(geometry_.normal(geometry_.faces[face]), point_.faceNormal) > 0.9999f;
               });
    }

    bool isFlushWith(const Hit& floor) const {
        return std::abs(floor.distance - texel_) < kCoverHeight * texel_ &&
               glm::dot(geometry_.normal(geometry_.faces[floor.face]), point_.faceNormal) > 0.9f;
    }

    // One back may be a lone sheet with the site in its shadow. A solid shows its back in other directions too.
    bool isEnclosed(const glm::vec3& outwards) const {
        const glm::vec3 away =
            normalizeOr(point_.faceNormal * glm::dot(outwards, point_.faceNormal) - outwards, ways_[0]);
        const glm::vec3 aside = glm::cross(away, point_.faceNormal);
        const auto meetsBack = [&](const glm::vec3& direction) {
            return meetsOtherClosedSide(geometry_, atlas_.charts, tracer_.intersect({sideways(0).origin, direction}),
                                        outwards);
        };
        return meetsBack(away + 0.1f * point_.faceNormal) || meetsBack(away + aside + 3.0f * point_.faceNormal);
    }

    const Tracer& tracer_;
    const Geometry& geometry_;
    const Atlas& atlas_;
    const Face& face_;
    SurfacePoint point_;
    float texel_;
    float reach_;
    std::array<glm::vec3, 8> ways_;
};

// Returns whether the site was buried. It is left empty if it has no way out.
bool unburySite(const Tracer& tracer, const Atlas& atlas, Site& site) {
    int moves = 0;
    for (; site && moves < kMostMoves; ++moves) {
        const Surroundings around(tracer, atlas, site);
        std::optional<Site> next = around.wayOut();
        if (!next && around.isCovered()) next = Site();
        if (!next) break;
        site = *next;
    }
    return moves > 0;
}

void unburyTexel(const Tracer& tracer, const Atlas& atlas, Buried extent, Texel& texel) {
    Texel cleared{.address = texel.address, .burial = Burial::Moved};
    bool buried = false;
    for (int i = 0; i < (extent == Buried::Part ? kSitesPerTexel : 1); ++i) {
        if (i > 0 && texel.sites[i] == texel.sites[0]) break;  // The rest are repeats.
        cleared.sites[i] = texel.sites[i];
        buried = unburySite(tracer, atlas, cleared.sites[i]) || buried;
    }
    if (!buried) return;
    // Another chart may lie beyond a wall, so it lends its light only to a texel that has none of its own.
    const Geometry& geometry = tracer.geometry();
    const auto isOnOwnChart = [&](const Site& site) {
        return site && geometry.faces[site.point().face].chart == texel.chartIn(geometry);
    };
    if (std::ranges::any_of(cleared.sites, isOnOwnChart))
        std::ranges::replace_if(cleared.sites, std::not_fn(isOnOwnChart), Site());
    texel.replaceWith(cleared);
}

}  // namespace

bool isInTheOpen(const Tracer& tracer, const Atlas& atlas, std::span<const Texel> block) {
    if (block.size() < kPatchTexels) return false;
    const Geometry& geometry = tracer.geometry();
    // The first two and the last four are on every row and column between them.
    for (const int i : {0, 1, 12, 13, 14, 15}) {
        if (block[i].chartIn(geometry) != block[0].chartIn(geometry)) return false;
        const Surroundings around(tracer, atlas, block[i].sites[0]);
        if (tracer.occluded(around.upwards())) return false;
        for (int way = 0; way < 4; ++way) {
            if (tracer.occluded(around.sideways(way))) return false;
        }
    }
    return true;
}

void unbury(const Tracer& tracer, const Atlas& atlas, std::span<Texel> texels) {
    // Most texels are in the open, which eight rays show: four sideways from one site, and one up from each outer one.
    constexpr int kFirstOuterSite = kSitesPerTexel - 4;
    std::vector<Surroundings> surroundings;
    std::vector<std::array<SurfacePoint, kSitesPerTexel>> points(texels.size());
    for (std::size_t i = 0; i < texels.size(); ++i) {
        surroundings.emplace_back(tracer, atlas, texels[i].sites[0]);
        for (int k = 0; k < kSitesPerTexel; ++k)
            points[i][k] = surfaceAt(tracer.geometry(), texels[i].sites[k].point());
    }
    std::vector<Ray> sideways;
    std::vector<Ray> upwards;
    for (int k = 0; k < 4; ++k) {
        for (std::size_t i = 0; i < texels.size(); ++i) {
            const SurfacePoint& outer = points[i][kFirstOuterSite + k];
            sideways.push_back(surroundings[i].sideways(k));
            upwards.push_back({outer.position, outer.faceNormal, surroundings[i].upwards().length});
        }
    }
    std::vector<Hit> hits;
    std::vector<glm::vec3> uncovered;
    tracer.intersect(sideways, hits);
    tracer.transmit(upwards, uncovered);

    for (std::size_t i = 0; i < texels.size(); ++i) {
        Buried extent = Buried::None;
        int coveredCount = 0;
        for (std::size_t ray = i; ray < hits.size(); ray += texels.size()) {
            extent = std::max(extent, surroundings[i].judge(sideways[ray], hits[ray], points[i]));
            coveredCount += uncovered[ray] == glm::vec3(0) ? 1 : 0;
        }
        if (coveredCount > 0) extent = coveredCount == 4 ? Buried::Whole : Buried::Part;
        if (extent != Buried::None) unburyTexel(tracer, atlas, extent, texels[i]);
    }
}

}  // namespace sconce::baking
