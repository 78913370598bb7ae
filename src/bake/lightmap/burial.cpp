#include "bake/lightmap/burial.hpp"

#include <optional>

#include "bake/lightmap/tiles.hpp"

namespace sconce::baking {
namespace {

// In texels.
constexpr float kProbeHeight = 0.05f;
constexpr float kCoverHeight = 0.25f;  // Nothing shows of a surface that has another this close above it.
constexpr float kClearance = 0.08f;    // Between a moved site and the face that it came out through.
constexpr float kTexelDiagonal = 1.42f;

constexpr int kMostMoves = 3;  // Out of one solid may be into another.

// The surroundings of one site.
class Probe {
public:
    Probe(const Tracer& tracer, const Atlas& atlas, const Site& site)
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
        ways_ = {u, -u, v, -v};
    }

    Ray sideways(int way) const {
        return {point_.position + point_.faceNormal * (kProbeHeight * texel_), ways_[way], reach_};
    }
    Ray upwards() const { return {point_.position, point_.faceNormal, kCoverHeight * texel_}; }

    // Whether what a sideways ray hit gives cause to look at each site of the texel.
    bool isSuspect(const Hit& hit) const { return hit && (hit.back || hit.distance < 1.5f * texel_); }

    bool isCovered() const {
        const Hit hit = tracer_.intersect(upwards());
        return hit && geometry_.materialOf(geometry_.faces[hit.face]).alphaMode == AlphaMode::Opaque;
    }

    // Nothing if the site is in the open or too deep to matter; else the nearest way out, or an empty site if shut in.
    std::optional<Site> wayOut() const {
        std::array<std::pair<float, int>, 4> exits{};
        int count = 0;
        for (int way = 0; way < 4; ++way) {
            const Hit hit = tracer_.intersect(sideways(way));
            if (meetsClosedSide(geometry_, atlas_.charts, hit)) exits[count++] = {hit.distance, way};
        }
        if (count == 0 || (count == 1 && !isEnclosed(exits[0].second))) return std::nullopt;

        std::stable_sort(exits.begin(), exits.begin() + count);
        for (const auto& [distance, way] : std::span(exits).first(count)) {
            const glm::vec3 beyond = sideways(way).at(distance + kClearance * texel_);
            const Ray down{beyond + point_.faceNormal * texel_, -point_.faceNormal, 2 * texel_};
            const Hit floor = tracer_.findFront(down, [&](const Face& face) { return face.chart == face_.chart; });
            if (floor) return Site(geometry_, floor, texel_);
        }
        return count >= 3 ? std::optional(Site()) : std::nullopt;
    }

private:
    // One back may be a lone sheet with the site in its shadow. A solid shows its back in other directions too.
    bool isEnclosed(int knownWay) const {
        const glm::vec3 away = -ways_[knownWay];
        const glm::vec3 aside = glm::cross(away, point_.faceNormal);
        const auto meetsBack = [&](const glm::vec3& direction) {
            return meetsClosedSide(geometry_, atlas_.charts, tracer_.intersect({sideways(0).origin, direction}));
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
    std::array<glm::vec3, 4> ways_;
};

void unburyTexel(const Tracer& tracer, const Atlas& atlas, Texel& texel) {
    Texel cleared = texel;
    for (Site& site : cleared.sites) {
        for (int move = 0; site && move < kMostMoves; ++move) {
            const Probe probe(tracer, atlas, site);
            std::optional<Site> next = probe.wayOut();
            if (!next && probe.isCovered()) next = Site();
            if (!next) break;
            site = *next;
            cleared.burial = Burial::Moved;
        }
    }
    if (repeatSites(cleared)) {
        texel = cleared;
    } else {
        texel.burial = Burial::Covered;
    }
}

}  // namespace

void unbury(const Tracer& tracer, const Atlas& atlas, std::span<Texel> texels) {
    // Most texels are in the open, which a few rays show: four sideways from one site, and one up from each.
    const Geometry& geometry = tracer.geometry();
    std::vector<Probe> probes;
    for (const Texel& texel : texels) probes.emplace_back(tracer, atlas, texel.sites[0]);
    std::vector<Ray> sideways;
    for (int way = 0; way < 4; ++way) {
        for (const Probe& probe : probes) sideways.push_back(probe.sideways(way));
    }
    std::vector<Ray> upwards;
    for (std::size_t i = 0; i < texels.size(); ++i) {
        for (const Site& site : texels[i].sites) {
            const SurfacePoint point = surfaceAt(geometry, site.point());
            upwards.push_back({point.position, point.faceNormal, probes[i].upwards().length});
        }
    }
    std::vector<Hit> hits;
    std::vector<bool> covered;
    tracer.intersect(sideways, hits);
    tracer.occluded(upwards, covered);

    for (std::size_t i = 0; i < texels.size(); ++i) {
        bool suspect = false;
        for (int way = 0; way < 4; ++way) suspect = suspect || probes[i].isSuspect(hits[way * texels.size() + i]);
        for (int site = 0; site < kSitesPerTexel; ++site) suspect = suspect || covered[i * kSitesPerTexel + site];
        if (suspect) unburyTexel(tracer, atlas, texels[i]);
    }
}

}  // namespace sconce::baking
