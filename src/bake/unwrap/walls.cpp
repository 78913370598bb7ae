#include "bake/unwrap/walls.hpp"

namespace sconce::baking {
namespace {

// All in texels.
constexpr float kSweepSpacing = 2;
constexpr float kSweepHeight = 0.4f;  // Above rugs and the gaps that walls are left floating by.
constexpr float kStep = 0.25f;        // How far past a face a point is taken to be beyond it.
constexpr float kShortestWall = 7;

constexpr int kMostHitsPerSweep = 256;

// Looks for walls on one side of one chart.
class WallFinder {
public:
    WallFinder(const Tracer& tracer, const std::vector<Chart>& charts, Index chart, float thickness)
        : tracer_(tracer),
          geometry_(tracer.geometry()),
          charts_(charts),
          chart_(chart),
          texel_(charts[chart].texelSize),
          thickness_(thickness) {}

    // Casts rays along the rows and columns of the chart, across one face and a little beyond.
    void sweep(const Face& face, const glm::vec3& up, std::vector<Crossing>& crossings) const {
        for (int axis = 0; axis < 2; ++axis) {
            // Even the narrowest chart gets two lines.
            const float spacing = std::min(kSweepSpacing * texel_, charts_[chart_].size[axis] / 2);
            if (!(spacing > 0)) continue;
            const auto [least, most] = std::minmax({face.uvs[0][axis], face.uvs[1][axis], face.uvs[2][axis]});
            for (int line = static_cast<int>(std::ceil(least / spacing - 0.5f));; ++line) {
                const float level = (static_cast<float>(line) + 0.5f) * spacing;
                if (!(level < most)) break;
                const auto [from, to] = chord(face, axis, level);
                const float length = glm::distance(from, to);
                if (length == 0) continue;
                const glm::vec3 along = (to - from) / length;
                follow({from + (up * kSweepHeight - along * kStep) * texel_, along, length + 2 * kStep * texel_}, up,
                       spacing, crossings);
            }
        }
    }

private:
    std::array<glm::vec3, 2> chord(const Face& face, int axis, float level) const {
        std::array<glm::vec3, 2> ends{};
        for (int k = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            const float a = face.uvs[k][axis] - level;
            const float b = face.uvs[next][axis] - level;
            if ((a <= 0) != (b <= 0))
                ends[a <= 0 ? 0 : 1] = glm::mix(geometry_.corner(face, k), geometry_.corner(face, next), a / (a - b));
        }
        return ends;
    }

    void follow(Ray ray, const glm::vec3& up, float spacing, std::vector<Crossing>& crossings) const {
        for (int i = 0; i < kMostHitsPerSweep && ray.length > 0; ++i) {
            const Hit hit = tracer_.intersect(ray);
            if (!hit) return;
            if (const std::optional<Crossing> crossing = examine(ray, hit, up, spacing)) crossings.push_back(*crossing);
            const float advance = hit.distance + kStep * texel_;
            ray = {ray.at(advance), ray.direction, ray.length - advance};
        }
    }

    std::optional<Crossing> examine(const Ray& ray, const Hit& hit, const glm::vec3& up, float spacing) const {
        const Face& wall = geometry_.faces[hit.face];
        if (wall.chart == chart_ || geometry_.materialOf(wall).alphaMode != AlphaMode::Opaque) return std::nullopt;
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
        return Crossing{entry, *exit, normal, spacing * glm::dot(ray.direction, inward)};
    }

    // The last face before open space. A wall may be a sheet, a solid, or layers such as plaster and a skirting board.
    std::optional<glm::vec3> findExit(const glm::vec3& entry, const glm::vec3& inward, const glm::vec3& up,
                                      const Face& wall) const {
        constexpr int kMostLayers = 6;
        const float step = kStep * texel_;
        glm::vec3 exit = entry;
        for (int layer = 0; layer < kMostLayers; ++layer) {
            const Ray through{exit + inward * (step / 64), inward, thickness_ - glm::distance(entry, exit)};
            const Hit next = tracer_.intersect(through);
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
    float thickness_;
};

// A cut runs down the middle of a wall, so that what shows under a gap or a bevel belongs to the nearer side.
float heightAbove(const Crossing& wall, const glm::vec3& point) {
    return glm::dot(point - (wall.entry + wall.exit) / 2.0f, wall.normal);
}

// Whether a cut in the plane of `wall` runs inside the wall at `crossing`.
bool resolves(const Crossing& wall, const Crossing& crossing, float texelSize) {
    const auto [low, high] = std::minmax({heightAbove(wall, crossing.entry), heightAbove(wall, crossing.exit)});
    const float slack = 0.05f * texelSize;
    return low < slack && high > -slack && std::abs(glm::dot(wall.normal, crossing.normal)) > 0.7f;
}

// The crossing whose plane runs inside the most wall, if that is more than a post or spans the chart.
std::optional<Crossing> longestWall(const std::vector<Crossing>& crossings, const Chart& chart) {
    const float texelSize = chart.texelSize;
    constexpr std::size_t kMostCandidates = 48;
    std::optional<Crossing> best;
    float longest = std::min(kShortestWall * texelSize, 0.4f * chart.size.y);
    for (std::size_t i = 0; i < crossings.size(); i += 1 + crossings.size() / kMostCandidates) {
        float length = 0;
        for (const Crossing& crossing : crossings) {
            // Each face of a wall gives a crossing; count those of one.
            if (glm::dot(crossings[i].normal, crossing.normal) > 0 && resolves(crossings[i], crossing, texelSize))
                length += crossing.length;
        }
        if (length > longest &&
            length > std::min(2 * glm::distance(crossings[i].entry, crossings[i].exit), 0.8f * chart.size.y)) {
            longest = length;
            best = crossings[i];
        }
    }
    return best;
}

}  // namespace

std::vector<Crossing> findCrossings(const Tracer& tracer, const std::vector<Chart>& charts, Index chart,
                                    float thickness) {
    const Chart& own = charts[chart];
    if (own.size.x < kSweepSpacing * own.texelSize) return {};
    const WallFinder finder(tracer, charts, chart, thickness);
    std::vector<Crossing> crossings;
    for (const Index index : own.faces) {
        const Face& face = tracer.geometry().faces[index];
        if (own.frontSeen) finder.sweep(face, tracer.geometry().normal(face), crossings);
        if (own.backSeen) finder.sweep(face, -tracer.geometry().normal(face), crossings);
    }
    return crossings;
}

void cutAtWalls(Cutter& cutter, const Geometry& geometry, const std::vector<Chart>& charts, Index chart,
                std::vector<Crossing> crossings) {
    const float texelSize = charts[chart].texelSize;
    while (const std::optional<Crossing> wall = longestWall(crossings, charts[chart])) {
        std::erase_if(crossings, [&](const Crossing& crossing) { return resolves(*wall, crossing, texelSize); });
        const auto height = [&](const Face& face, int corner) {
            return heightAbove(*wall, geometry.corner(face, corner));
        };
        const std::optional<Index> before = cutter.cut(chart, height, 5e-4f * texelSize);
        if (!before) continue;
        const auto moved = std::stable_partition(crossings.begin(), crossings.end(), [&](const Crossing& crossing) {
            return heightAbove(*wall, crossing.entry) <= 0;
        });
        cutAtWalls(cutter, geometry, charts, *before, {moved, crossings.end()});
        crossings.erase(moved, crossings.end());
    }
}

}  // namespace sconce::baking
