#include "bake/texels/sites.hpp"

namespace sconce::baking {
namespace {

// In texels.
constexpr float kAboveGround = 0.3f;  // Where a raised site comes to lie.
constexpr float kClearOfGround = 4;   // With one site this high, all of a texel is above even a steep slope.

constexpr float kLeastAscent = 0.2f;   // The sine of the slope below which a face has no way up.
constexpr float kBendPerClimb = 0.2f;  // How far a surface may leave its plane on the way up.
constexpr int kMostClimbs = 4;         // Up a leaning face, the ground overhead changes.

constexpr glm::vec3 kZenith(0, 1, 0);

// A cellar has a floor, and keeps its own light. The slanted ray gets past a wall's footing.
bool isInCellar(const Tracer& tracer, const SurfacePoint& point) {
    return tracer.meetsWall({point.position, glm::normalize(0.05f * point.faceNormal - kZenith)}) &&
           tracer.meetsWall({point.position, glm::normalize(point.faceNormal - kZenith)});
}

// Nothing if the site may stay; else its new place, or an empty site if its object never comes out of the ground.
std::optional<Site> raisedSite(const Tracer& tracer, const Atlas& atlas, const Site& site, float texelSize) {
    const Geometry& geometry = tracer.geometry();
    const SurfacePoint point = surfaceAt(geometry, site.point());
    const glm::vec3 ascent = kZenith - point.faceNormal * point.faceNormal.y;
    if (glm::length(ascent) < kLeastAscent) return std::nullopt;
    float depth = depthInGround(tracer, point.position).value_or(0);
    if (depth <= 0 || isInCellar(tracer, point)) return std::nullopt;

    glm::vec3 place = point.position;
    for (int i = 0; i < kMostClimbs && depth > 0; ++i) {
        place += ascent * ((depth + kAboveGround * texelSize) / ascent.y);
        depth = depthInGround(tracer, place).value_or(0);
    }
    if (depth > 0) return Site();
    const Face& own = geometry.faces[site.point().face];
    const auto continues = [&](const Face& face) {
        return face.instance == own.instance && atlas.charts[face.chart].page == atlas.charts[own.chart].page;
    };
    const float farthest = kBendPerClimb * glm::distance(place, point.position);
    // The short ray comes first, since the long one may start in the next room.
    for (const float reach : {0.1f * kAboveGround * texelSize, farthest}) {
        const Hit hit = tracer.findFront({place + point.faceNormal * reach, -point.faceNormal, 2 * reach}, continues);
        if (hit) return Site(geometry, hit, texelSize);
    }
    return Site();
}

bool raiseTexel(const Tracer& tracer, const Atlas& atlas, Texel& texel) {
    const Geometry& geometry = tracer.geometry();
    if (geometry.faces[texel.sites[0].point().face].instance == geometry.terrain) return false;
    const float texelSize = atlas.charts[texel.chartIn(geometry)].texelSize;
    const std::optional<float> depth = depthInGround(tracer, surfaceAt(geometry, texel.sites[0].point()).position);
    if (!depth || *depth < -kClearOfGround * texelSize) return false;

    Texel raised{.address = texel.address, .burial = Burial::Moved};
    for (int i = 0; i < kSitesPerTexel; ++i)
        raised.sites[i] = raisedSite(tracer, atlas, texel.sites[i], texelSize).value_or(texel.sites[i]);
    if (raised.sites == texel.sites) return false;
    texel.replaceWith(raised);
    return true;
}

}  // namespace

std::optional<float> depthInGround(const Tracer& tracer, const glm::vec3& point) {
    const Geometry& geometry = tracer.geometry();
    if (geometry.terrain == kNone) return std::nullopt;
    const Ray down{{point.x, geometry.bounds.max.y + 1, point.z}, -kZenith};
    const Hit ground = tracer.findFront(down, [&](const Face& face) { return face.instance == geometry.terrain; });
    if (!ground) return std::nullopt;
    return down.at(ground.distance).y - point.y;
}

bool raiseAboveGround(const Tracer& tracer, const Atlas& atlas, std::span<Texel> texels) {
    if (tracer.geometry().terrain == kNone) return false;
    bool any = false;
    for (Texel& texel : texels) any = raiseTexel(tracer, atlas, texel) || any;
    return any;
}

}  // namespace sconce::baking
