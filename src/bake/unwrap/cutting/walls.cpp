#include "bake/unwrap/cutting/walls.hpp"

#include <algorithm>
#include <cassert>

#include "bake/run/workers.hpp"

namespace sconce::baking {
namespace {

// All in texels.
constexpr float kSweepHeight = 0.4f;    // Above rugs and the gaps that walls are left floating by.
constexpr float kStep = 0.25f;          // How far past a face a point is taken to be beyond it.
constexpr float kShortestWall = 7;      // Unless it is a panel.
constexpr float kSmallestPanel = 1.2f;  // Light wraps around less within a texel.

constexpr int kMostHitsPerSweep = 256;

// Looks for walls on one side of one chart.
class WallFinder {
public:
    WallFinder(const Tracer& tracer, const std::vector<Chart>& charts, Index chart, const WallSearch& search)
        : tracer_(tracer),
          geometry_(tracer.geometry()),
          charts_(charts),
          chart_(chart),
          texel_(search.texelSize),
          search_(search) {}

    // Casts rays along the rows and columns of the chart, across one face and a little beyond.
    void sweep(const Face& face, const glm::vec3& up, std::vector<Crossing>& crossings) const {
        for (int axis = 0; axis < 2; ++axis) {
            // Even the narrowest chart gets two lines.
            const float spacing = std::min(search_.spacing, charts_[chart_].size[axis] / 2);
            if (!(spacing > 0)) continue;
            const auto [least, most] = std::minmax({face.uvs[0][axis], face.uvs[1][axis], face.uvs[2][axis]});
            for (int line = static_cast<int>(std::ceil(least / spacing - 0.5f));; ++line) {
                const float offset = (static_cast<float>(line) + 0.5f) * spacing;
                if (!(offset < most)) break;
                const auto [from, to] = chord(face, axis, offset);
                const float length = glm::distance(from, to);
                if (length == 0) continue;
                const glm::vec3 along = (to - from) / length;
                follow({from + (up * kSweepHeight - along * kStep) * texel_, along, length + 2 * kStep * texel_}, up,
                       spacing, crossings);
            }
        }
    }

private:
    std::array<glm::vec3, 2> chord(const Face& face, int axis, float offset) const {
        std::array<glm::vec3, 2> ends{};
        for (int k = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            const float a = face.uvs[k][axis] - offset;
            const float b = face.uvs[next][axis] - offset;
            if ((a <= 0) != (b <= 0))
                ends[a <= 0 ? 0 : 1] = glm::mix(geometry_.corner(face, k), geometry_.corner(face, next), a / (a - b));
        }
        return ends;
    }

    void follow(Ray ray, const glm::vec3& up, float spacing, std::vector<Crossing>& crossings) const {
        for (int i = 0; i < kMostHitsPerSweep && ray.length > 0; ++i) {
            const Hit hit = tracer_.findWall(ray);
            if (!hit) return;
            if (const std::optional<Crossing> crossing = examine(ray, hit, up, spacing)) crossings.push_back(*crossing);
            const float advance = hit.distance + kStep * texel_;
            ray = {ray.at(advance), ray.direction, ray.length - advance};
        }
    }

    std::optional<Crossing> examine(const Ray& ray, const Hit& hit, const glm::vec3& up, float spacing) const {
        const Face& wall = geometry_.faces[hit.face];
        if (wall.chart == chart_ || geometry_.materialOf(wall).alphaMode == AlphaMode::Mask) return std::nullopt;
        const glm::vec3 normal = geometry_.normal(wall) * (hit.back ? -1.0f : 1.0f);
        if (std::abs(glm::dot(normal, up)) > 0.8f) return std::nullopt;  // A ramp, not a wall.

        const glm::vec3 inward = glm::normalize(up * glm::dot(normal, up) - normal);
        const glm::vec3 step = inward * (kStep * texel_);
        const glm::vec3 entry = ray.at(hit.distance);
        // Where the wall leans, its foot is not straight below the ray.
        const glm::vec3 toFoot = inward * (kSweepHeight * texel_ * glm::dot(normal, up) / glm::dot(normal, inward));
        if (!isOverChart(entry + toFoot - step / 8.0f, up) || !isOverChart(entry + toFoot + step / 8.0f, up))
            return std::nullopt;
        if (!isOpen(entry - step, up, -inward, wall)) return std::nullopt;
        const std::optional<glm::vec3> exit = findExit(entry, inward, up, wall);
        if (!exit || (*exit != entry && !isOverChart(*exit + step / 8.0f, up))) return std::nullopt;
        return Crossing{.entry = entry,
                        .exit = *exit,
                        .normal = normal,
                        .up = up,
                        .toFoot = toFoot - up * (kSweepHeight * texel_),
                        .length = spacing * glm::dot(ray.direction, inward),
                        .face = hit.face,
                        .isPanel = isFlatPanel(entry, normal, up, glm::distance(entry, *exit))};
    }

    // Whether the face goes on flat from `entry`, upwards and to the sides, for more than the wall is thick.
    bool isFlatPanel(const glm::vec3& entry, const glm::vec3& normal, const glm::vec3& up, float thickness) const {
        constexpr int kSteps = 3;
        const float size = std::max(kSmallestPanel * texel_, 1.5f * thickness);
        const auto goesOnTo = [&](const glm::vec3& offset) {
            const Hit hit = tracer_.findWall({entry + offset + normal * (kStep * texel_), -normal, 2 * kStep * texel_});
            return hit && std::abs(glm::dot(geometry_.normal(geometry_.faces[hit.face]), normal)) > 0.9f;
        };
        const glm::vec3 along = glm::normalize(glm::cross(up, normal));
        int steps = 0;
        for (const float side : {-size / kSteps, size / kSteps}) {
            for (float offset = side; steps < kSteps && goesOnTo(along * offset); offset += side) ++steps;
        }
        return steps == kSteps && goesOnTo(glm::cross(normal, along) * (kSweepHeight * texel_));
    }

    // The last face before open space. A wall may be a sheet, a solid, or layers such as plaster and a skirting board.
    std::optional<glm::vec3> findExit(const glm::vec3& entry, const glm::vec3& inward, const glm::vec3& up,
                                      const Face& wall) const {
        constexpr int kMostLayers = 6;
        const float step = kStep * texel_;
        glm::vec3 exit = entry;
        for (int layer = 0; layer < kMostLayers; ++layer) {
            const Ray through{exit + inward * (step / 64), inward, search_.thickness - glm::distance(entry, exit)};
            const Hit next = tracer_.findWall(through);
            if ((!next || next.distance > 2 * step) && isOpen(exit + inward * step, up, inward, wall)) return exit;
            if (!next) break;
            exit = through.at(next.distance);
        }
        return std::nullopt;
    }

    bool isOverChart(const glm::vec3& point, const glm::vec3& up) const {
        const float depth = 2 * kSweepHeight * texel_;
        const auto isOwn = [&](const Face& face) { return face.chart == chart_; };
        return tracer_.findFront({point, -up, depth}, isOwn) ||
               tracer_.findFront({point - up * depth, up, depth}, isOwn);
    }

    // Whether a point is outside every solid. The back of a wall that leans over it says nothing of that.
    bool isOpen(const glm::vec3& point, const glm::vec3& up, const glm::vec3& awayFromWall, const Face& wall) const {
        const glm::vec3 aside = glm::cross(up, awayFromWall);
        int closed = 0;
        for (const glm::vec3& lean : {up * 2.0f, up * 0.2f + aside, up * 0.2f - aside}) {
            const Hit hit = tracer_.intersect({point, awayFromWall + lean});
            if (meetsOtherClosedSide(geometry_, charts_, hit, geometry_.normal(wall))) ++closed;
        }
        return closed < 2;
    }

    const Tracer& tracer_;
    const Geometry& geometry_;
    const std::vector<Chart>& charts_;
    Index chart_;
    float texel_;
    WallSearch search_;
};

// Whether a cut in the plane of `wall` runs inside the wall at `crossing`.
bool resolves(const Crossing& wall, const Crossing& crossing, float texelSize) {
    const auto [low, high] = std::minmax({heightAbove(wall, crossing.entry), heightAbove(wall, crossing.exit)});
    const float slack = 0.05f * texelSize;
    return low < slack && high > -slack && std::abs(glm::dot(wall.normal, crossing.normal)) > 0.7f;
}

// The crossing whose plane runs inside the most wall, if that is more than a post or spans the chart.
std::optional<Crossing> longestWall(const std::vector<Crossing>& crossings, float texelSize, float chartWidth) {
    constexpr std::size_t kMostCandidates = 48;
    const float shortest = std::min(kShortestWall * texelSize, 0.4f * chartWidth);
    std::optional<Crossing> best;
    float longest = 0;
    // Among many walls, one in the middle goes first. From one end, each cut would split the slivers of all before it.
    constexpr std::size_t kManyCrossings = 512;
    constexpr float kLossAtEnd = 0.5f;
    Bounds all;
    for (const Crossing& crossing : crossings) all.add(crossing.entry);
    const auto worthOf = [&](const Crossing& wall) {
        if (crossings.size() < kManyCrossings) return 1.0f;
        return 1 - kLossAtEnd * std::abs(heightAbove(wall, all.center())) / (glm::length(all.size()) / 2 + texelSize);
    };
    const auto consider = [&](const Crossing& wall) {
        float length = 0;
        for (const Crossing& crossing : crossings) {
            // Each face of a wall gives a crossing; count those of one.
            if (glm::dot(wall.normal, crossing.normal) > 0 && resolves(wall, crossing, texelSize))
                length += crossing.length;
        }
        const float stout = std::min(2 * glm::distance(wall.entry, wall.exit), 0.8f * chartWidth);
        if (length * worthOf(wall) <= longest || (!wall.isPanel && length <= std::max(shortest, stout))) return;
        longest = length * worthOf(wall);
        best = wall;
    };
    for (std::size_t i = 0; i < crossings.size(); i += 1 + crossings.size() / kMostCandidates) consider(crossings[i]);
    if (const auto panel = std::ranges::find_if(crossings, &Crossing::isPanel); !best && panel != crossings.end())
        return *panel;
    return best;
}

// In texels.
constexpr float kShallowestGroove = 0.02f;
constexpr float kGrooveSearch = 2.5f;  // To each side of a crossing, which is a little more than they lie apart.
constexpr float kLargestGroove = 3;

struct GrooveSide {
    Index chart;
    Crossing crossing;
    Divider divider;
};

// Just under the floor, a ray along the wall leaves one tile by its back and soon enters the next by its front.
void findGroove(const Tracer& tracer, const Crossing& wall, const glm::vec3& along, float texel,
                std::vector<GrooveSide>& sides) {
    const Geometry& geometry = tracer.geometry();
    const Ray through{wall.foot() - wall.up * (kShallowestGroove * texel), along, kGrooveSearch * texel};
    const Hit leaving = tracer.intersect(through);
    if (!leaving || !leaving.back) return;
    const Ray across{through.at(leaving.distance + 1e-3f * texel), along, kLargestGroove * texel};
    const Hit entering = tracer.intersect(across);
    if (!entering || entering.back) return;

    const glm::vec3 middle = across.at(entering.distance / 2);
    Crossing crossing = wall;
    crossing.isPanel = true;
    const auto add = [&](const Hit& hit) {
        if (!hit || std::abs(glm::dot(geometry.normal(geometry.faces[hit.face]), wall.normal)) > 0.8f) return;
        const Index chart = geometry.faces[hit.face].chart;
        if (sides.empty() || sides.back().chart != chart)
            sides.push_back(
                {chart, crossing, {middle, wall.normal, kLargestGroove * texel, glm::distance(wall.entry, wall.exit)}});
    };
    add(leaving);
    for (const float lean : {-0.5f, -0.1f, 0.0f, 0.1f, 0.5f})
        add(tracer.intersect({middle, along * lean - wall.up, kLargestGroove * texel}));
    add(entering);
}

void cutChart(Cutter& cutter, const Geometry& geometry, const std::vector<Chart>& charts, Index chart,
              std::vector<Crossing> crossings) {
    const float texelSize = charts[chart].texelSize;
    while (const std::optional<Crossing> wall = takeLongestWall(crossings, texelSize, charts[chart].size.y)) {
        const auto height = [&](const Face& face, int corner) {
            return heightAbove(*wall, geometry.corner(face, corner));
        };
        if (const std::optional<Index> before = cutter.cut(chart, height, 5e-4f * texelSize))
            cutChart(cutter, geometry, charts, *before, takeThoseBefore(*wall, crossings));
    }
}

}  // namespace

std::vector<Crossing> findCrossings(const Tracer& tracer, const std::vector<Chart>& charts,
                                    std::span<const Index> faces, const WallSearch& search) {
    assert(!faces.empty() && search.spacing > 0);
    const Index chart = tracer.geometry().faces[faces[0]].chart;
    const Chart& own = charts[chart];
    if (own.size.x < search.spacing) return {};
    const WallFinder finder(tracer, charts, chart, search);
    std::vector<Crossing> crossings;
    for (const Index index : faces) {
        const Face& face = tracer.geometry().faces[index];
        if (own.frontSeen) finder.sweep(face, tracer.geometry().normal(face), crossings);
        if (own.backSeen) finder.sweep(face, -tracer.geometry().normal(face), crossings);
    }
    return crossings;
}

// A cut runs down the middle of a wall, so that what shows under a gap or a bevel belongs to the nearer side.
float heightAbove(const Crossing& wall, const glm::vec3& point) {
    return glm::dot(point - (wall.entry + wall.exit) / 2.0f, wall.normal);
}

std::optional<Crossing> takeLongestWall(std::vector<Crossing>& crossings, float texelSize, float chartWidth) {
    const std::optional<Crossing> wall = longestWall(crossings, texelSize, chartWidth);
    if (!wall) return std::nullopt;
    // Far from the origin, rounding may keep a crossing from resolving itself.
    std::erase_if(crossings, [&](const Crossing& crossing) {
        return crossing.entry == wall->entry || resolves(*wall, crossing, texelSize);
    });
    return wall;
}

std::vector<Crossing> takeThoseBefore(const Crossing& wall, std::vector<Crossing>& crossings) {
    const auto first = std::stable_partition(crossings.begin(), crossings.end(), [&](const Crossing& crossing) {
        return heightAbove(wall, crossing.entry) <= 0;
    });
    std::vector<Crossing> before(first, crossings.end());
    crossings.erase(first, crossings.end());
    return before;
}

void cutAtWalls(Cutter& cutter, const Geometry& geometry, const std::vector<Chart>& charts,
                CrossingsByChart crossings) {
    for (Index chart = 0; chart < crossings.size(); ++chart) {
        if (!charts[chart].shared) cutChart(cutter, geometry, charts, chart, std::move(crossings[chart]));
    }
}

void addGrooveCrossings(const Tracer& tracer, std::vector<Chart>& charts, CrossingsByChart& crossings) {
    const auto groovesOf = [&](std::size_t chart) {
        std::vector<GrooveSide> sides;
        for (const Crossing& wall : crossings[chart]) {
            if (!wall.isPanel) continue;
            const glm::vec3 along = glm::normalize(glm::cross(wall.up, wall.normal));
            for (const float way : {-1.0f, 1.0f}) findGroove(tracer, wall, along * way, charts[chart].texelSize, sides);
        }
        return sides;
    };
    for (const GrooveSide& side : parallelJoin(crossings.size(), groovesOf)) {
        Chart& chart = charts[side.chart];
        if (tracer.geometry().faces[chart.faces[0]].instance == tracer.geometry().terrain) continue;
        crossings[side.chart].push_back(side.crossing);
        chart.dividers.push_back(side.divider);
    }
}

}  // namespace sconce::baking
