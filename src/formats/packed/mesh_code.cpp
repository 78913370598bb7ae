// Each triangle is coded by the open edge that it joins on at, and each new vertex by how far it is from what the
// triangle across that edge foretells: Touma and Gotsman, "Triangle Mesh Compression", 1998.

#include "formats/packed/mesh_code.hpp"

#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include <glm/geometric.hpp>

#include "core/math.hpp"
#include "formats/packed/mesh_front.hpp"

namespace sconce::packed {
namespace {

constexpr int kNone = MeshFront::kNone;
using Triple = MeshFront::Triple;

// The attributes that are rounded, each to a pair of whole numbers.
constexpr int kNormal = kUvSetCount, kTangent = kUvSetCount + 1, kAttributeCount = kUvSetCount + 2;
constexpr float kNormalSteps = 511, kTangentSteps = 127;  // To a right angle.

constexpr int kCellBits = 16;  // A position is foretold on a grid, with this many bits to the largest coordinate.
constexpr int kGuesses = 4;
constexpr int kScales = 16;

std::uint32_t bitsOf(float value) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

float floatOf(std::uint32_t bits) {
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

// NaN becomes the least.
int nearestWhole(float value) {
    constexpr auto kMost = static_cast<float>(kMostUvSteps);
    return static_cast<int>(std::floor((value > -kMost ? std::min(value, kMost) : -kMost) + 0.5f));
}

glm::ivec2 nearestWhole(const glm::vec2& value) {
    return {nearestWhole(value.x), nearestWhole(value.y)};
}

// Cigolle and others, "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
glm::vec2 foldedOver(const glm::vec2& place) {
    return {std::copysign(1 - std::abs(place.y), place.x), std::copysign(1 - std::abs(place.x), place.y)};
}

glm::ivec2 octahedralOf(const glm::vec3& direction, float steps) {
    const float sum = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
    if (!(sum > 0)) return {0, 0};
    const glm::vec2 place = glm::vec2(direction) / sum;
    return nearestWhole(steps * (direction.z < 0 ? foldedOver(place) : place));
}

glm::vec3 directionOf(const glm::ivec2& code, float steps) {
    const glm::vec2 place = glm::vec2(code) / steps;
    const float z = 1 - std::abs(place.x) - std::abs(place.y);
    return glm::normalize(glm::vec3(z < 0 ? foldedOver(place) : place, z));
}

}  // namespace

struct MeshCoder::Knowledge {
    // Those of the triangles go by how the last one found its third point.
    std::array<NumberOdds, 4> gate, third;
    std::array<NumberOdds, 3> loosePoint;
    std::array<Odds, 3> isOldPoint, keepsVertex;
    std::array<NumberOdds, 4> whichVertex;
    NumberOdds vertexNumber, exponent;

    std::array<std::array<std::array<NumberOdds, kScales>, 3>, 2> cell;
    std::array<Odds, 8> isAsBefore;
    /// By a hash of its axis and cell, the last coordinate there. Models repeat most of theirs.
    std::vector<std::uint32_t> coordinates = std::vector<std::uint32_t>(1 << 18);

    struct OfAttribute {
        std::array<std::array<NumberOdds, kGuesses>, 8> guess;
        std::array<std::array<std::array<NumberOdds, kScales>, 2>, 2 * kGuesses> miss;
        std::array<int, 2 * kGuesses> lastScale{};
        int lastGuess = 0;
    };
    std::array<OfAttribute, kAttributeCount> attributes;
    std::array<Odds, 4> isMirrored;
};

namespace {

// Both sides build the same points and vertices. Only the encoder's are in the mesh beforehand.
template <class Coder>
class MeshWalk {
public:
    MeshWalk(Coder& coder, MeshCoder::Knowledge& known, MeshArrays& mesh)
        : coder_(coder), known_(known), mesh_(mesh), vertices_(mesh.positions.size()) {}

    void run() {
        float largest = 0;
        for (const glm::vec3& position : mesh_.positions) largest = std::max(largest, maxComponent(glm::abs(position)));
        constexpr int kLeastExponent = -100, kMostExponent = 127;
        const int exponent = codeSigned(coder_, known_.exponent, std::max(std::ilogb(largest), kLeastExponent));
        expect(exponent >= kLeastExponent && exponent <= kMostExponent);
        for (const int bits : mesh_.uvBits) expect(bits >= 0 && bits < 32);
        cellSide_ = std::ldexp(1.0f, exponent + 1 - kCellBits);
        for (std::size_t first = 0; first + 2 < mesh_.indices.size(); first += 3) codeTriangle(&mesh_.indices[first]);
    }

private:
    struct Point {
        glm::vec3 position;
        glm::ivec3 cell;
        int lastVertex = kNone;
    };

    struct Vertex {
        int point = kNone;
        int twin = kNone;  ///< The vertex before it at the same point.
        std::array<glm::ivec2, kAttributeCount> codes{};
        bool isCoded = false;
    };

    /// The vertices that a new one is foretold from. Any may be `kNone`.
    struct Neighbors {
        int first;
        int second;
        int across;  ///< From the edge between those two, and in their chart.
        int twin;
        int fallback;  ///< The nearest one that there is, or the new one itself.
    };

    void expect(bool holds) const {
        if constexpr (!Coder::kEncodes) {
            if (!holds) coder_.fail();
        }
    }

    // The encoder's: the point at a vertex's place, if there is one yet.
    int pointAt(std::uint32_t vertex) const {
        if (!Coder::kEncodes) return kNone;
        const auto found = pointsByPlace_.find(keyOf(mesh_.positions[vertex]));
        return found == pointsByPlace_.end() ? kNone : found->second;
    }

    static std::array<std::uint32_t, 3> keyOf(const glm::vec3& place) {
        return {bitsOf(place.x), bitsOf(place.y), bitsOf(place.z)};
    }

    // The encoder's: counts back from 1 to the latest gate that fits, and turns the corners to it. 0 if none does.
    int findGate(std::uint32_t* corners) const {
        const Triple points{pointAt(corners[0]), pointAt(corners[1]), pointAt(corners[2])};
        const auto& gates = front_.gates();
        for (int age = 1; Coder::kEncodes && age <= std::ssize(gates); ++age) {
            const Triple& ends = gates[gates.size() - age].points;
            for (int turn = 0; turn < 3; ++turn) {
                if (points[turn] != ends[0] || points[(turn + 1) % 3] != ends[1]) continue;
                std::rotate(corners, corners + turn, corners + 3);
                return age;
            }
        }
        return 0;
    }

    void codeTriangle(std::uint32_t* corners) {
        const int age = codeNumber(coder_, known_.gate[lastThird_], findGate(corners));
        expect(age <= std::ssize(front_.gates()));
        const MeshFront::Gate* gate = age > 0 ? &front_.gates()[front_.gates().size() - age] : nullptr;
        Triple points{}, vertices{kNone, kNone, kNone};
        if (gate != nullptr) {
            points = {gate->points[0], gate->points[1], codeThirdPoint(*gate, corners[2])};
        } else {
            for (int i = 0; i < 3; ++i) points[i] = codeLoosePoint(i, i > 0 ? points[i - 1] : kNone, corners[i]);
            lastThird_ = 3;
        }

        int kept = 0;  // Of the gate's vertices.
        for (int i = 0; i < 3; ++i) {
            const bool keeps = gate != nullptr && i < 2 &&
                               codeBit(coder_, known_.keepsVertex[i + kept], gate->vertices[i] == int(corners[i]));
            kept += keeps;
            vertices[i] = keeps ? gate->vertices[i] : codeVertexAt(points[i], i == 2 ? kept : 3, corners[i]);
            corners[i] = vertices[i];
        }
        for (int i = 0; i < 3; ++i) {
            if (vertices_[vertices[i]].isCoded) continue;
            const auto known = [&](int vertex) { return vertices_[vertex].isCoded ? vertex : kNone; };
            Neighbors near{known(vertices[(i + 1) % 3]), known(vertices[(i + 2) % 3]),
                           kept == 2 ? gate->vertices[2] : kNone, vertices_[vertices[i]].twin};
            near.fallback = near.second != kNone ? near.second : near.first != kNone ? near.first : lastCoded_;
            if (near.fallback == kNone) near.fallback = vertices[i];
            codeAttributes(vertices[i], near, faceNormalOf(points));
        }
        front_.add(points, vertices);
    }

    glm::vec3 faceNormalOf(const Triple& points) const {
        const glm::vec3& origin = points_[points[0]].position;
        return glm::cross(points_[points[1]].position - origin, points_[points[2]].position - origin);
    }

    // 0 is a new point, the next few close an edge, and the rest count back through the points.
    int codeThirdPoint(const MeshFront::Gate& gate, std::uint32_t vertex) {
        const auto closers = front_.closersOf(gate);
        const int point = pointAt(vertex), count = static_cast<int>(points_.size()), direct = std::ssize(closers);
        const auto closer = static_cast<int>(std::find(closers.begin(), closers.end(), point) - closers.begin());
        const int wanted = point == kNone ? 0 : closer < direct ? 1 + closer : direct + count - point;
        const int code = codeNumber(coder_, known_.third[lastThird_], wanted);
        lastThird_ = std::min(code, 3);
        if (code > 0) return checked(code <= direct ? closers[code - 1] : direct + count - code);

        const glm::ivec3 &first = points_[gate.points[0]].cell, &second = points_[gate.points[1]].cell;
        const glm::ivec3 &across = points_[gate.points[2]].cell,
                         reach = glm::abs(first - across) + glm::abs(second - across);
        return codeNewPoint(vertex, first + second - across, reach, true);
    }

    int codeLoosePoint(int corner, int previous, std::uint32_t vertex) {
        const int point = pointAt(vertex), count = static_cast<int>(points_.size());
        const int from = previous == kNone ? count - 1 : previous;
        if (codeBit(coder_, known_.isOldPoint[corner], point != kNone))
            return checked(from + codeSigned(coder_, known_.loosePoint[corner], point - from));
        return codeNewPoint(vertex, from == kNone ? glm::ivec3(0) : points_[from].cell, glm::ivec3(corner), false);
    }

    int checked(int point) const {
        expect(point >= 0 && point < std::ssize(points_));
        return point;
    }

    // `reach` tells how large a miss is likely along each axis.
    int codeNewPoint(std::uint32_t vertex, const glm::ivec3& guess, const glm::ivec3& reach, bool atGate) {
        Point point{Coder::kEncodes ? mesh_.positions[vertex] : glm::vec3(0)};
        int repeats = 1, lastLength = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const float value = point.position[axis];
            const auto whole = static_cast<int>(std::abs(value) / cellSide_);
            const int scale = reach[axis] == 0 ? 0 : std::min(1 + bitLengthOf(reach[axis]), kScales - 1);
            const int earlier = axis == 0 ? 0 : lastLength + 3 < bitLengthOf(reach[axis - 1]) ? 1 : 2;
            const int miss = codeSigned(coder_, known_.cell[atGate][earlier][scale],
                                        (std::signbit(value) ? ~whole : whole) - guess[axis]);
            lastLength = bitLengthOf(miss);
            point.cell[axis] = guess[axis] + miss;
            expect(std::abs(point.cell[axis]) <= 1 << kCellBits);
            point.position[axis] = codeWithinCell(axis, point.cell[axis], value, repeats);
        }
        if (Coder::kEncodes) pointsByPlace_[keyOf(point.position)] = static_cast<int>(points_.size());
        points_.push_back(point);
        return static_cast<int>(points_.size()) - 1;
    }

    // `repeats` gains a bit for each coordinate, set if it was the last one in its cell.
    float codeWithinCell(int axis, int cell, float value, int& repeats) {
        const auto whole = static_cast<float>(cell < 0 ? ~cell : cell);
        const std::uint32_t least = bitsOf(whole * cellSide_) | (cell < 0 ? 1U << 31 : 0);
        const std::uint32_t span = bitsOf((whole + 1) * cellSide_) - bitsOf(whole * cellSide_);
        std::uint32_t& last = known_.coordinates[((least + axis) * 0x9E3779B1U) >> 14];
        if (last - least >= span) last = least;
        const bool asBefore = codeBit(coder_, known_.isAsBefore[repeats], bitsOf(value) == last);
        repeats = 2 * repeats + asBefore;
        if (!asBefore)
            last = least + codeRawBits(coder_, static_cast<int>(std::bit_width(span - 1)), bitsOf(value) - least);
        return floatOf(last);
    }

    // One of the point's vertices, counted back from 1, or with 0 a new one.
    int codeVertexAt(int point, int context, std::uint32_t wanted) {
        int vertex = points_[point].lastVertex, age = 0;
        if (Coder::kEncodes && vertices_[wanted].point != kNone) {
            for (int other = vertex; ++age, other != int(wanted);) other = vertices_[other].twin;
        }
        if (vertex != kNone) age = codeNumber(coder_, known_.whichVertex[context], age);
        const bool isNew = age == 0;
        for (; age > 1; --age) expect((vertex = vertices_[vertex].twin) != kNone);
        if (!isNew) return vertex;

        while (firstUnused_ < std::ssize(vertices_) && vertices_[firstUnused_].point != kNone) ++firstUnused_;
        vertex =
            firstUnused_ + codeNumber(coder_, known_.vertexNumber, Coder::kEncodes ? int(wanted) - firstUnused_ : 0);
        expect(vertex < std::ssize(vertices_) && vertices_[vertex].point == kNone);
        vertices_[vertex] = {point, std::exchange(points_[point].lastVertex, vertex)};
        mesh_.positions[vertex] = points_[point].position;
        return vertex;
    }

    using Guesses = std::array<glm::ivec2, kGuesses>;

    // Names the nearest guess, and then how far off it is.
    void codePair(int vertex, int attribute, const Neighbors& near, const Guesses& guesses, const glm::ivec2& value) {
        int best = 0;
        const auto cost = [&](int i) {
            return bitLengthOf(value.x - guesses[i].x) + bitLengthOf(value.y - guesses[i].y);
        };
        for (int i = 1; Coder::kEncodes && i < kGuesses; ++i) {
            const int gain = cost(best) - cost(i);
            if (gain > 1 || (gain > 0 && cost(i) == 0)) best = i;
        }
        MeshCoder::Knowledge::OfAttribute& odds = known_.attributes[attribute];
        const int help = near.across != kNone ? 3 : (near.first != kNone) + (near.second != kNone);
        best = odds.lastGuess = codeNumber(coder_, odds.guess[2 * help + (near.twin != kNone)][odds.lastGuess], best);
        expect(best < kGuesses);
        const int kind = 2 * best + (help == 3);
        int& lastScale = odds.lastScale[kind];
        glm::ivec2 miss = value - guesses[best];
        miss.x = codeSigned(coder_, odds.miss[kind][0][lastScale], miss.x);
        const int scale = std::min((2 * bitLengthOf(miss.x) + lastScale + 1) / 3, kScales - 1);
        miss.y = codeSigned(coder_, odds.miss[kind][1][scale], miss.y);
        lastScale = std::min((lastScale + bitLengthOf(miss.x) + bitLengthOf(miss.y) + 1) / 3, kScales - 1);
        vertices_[vertex].codes[attribute] = glm::clamp(guesses[best] + miss, -kMostUvSteps, kMostUvSteps);
    }

    glm::ivec2 codeAt(int vertex, int attribute, const Neighbors& near) const {
        return vertices_[vertex == kNone ? near.fallback : vertex].codes[attribute];
    }

    // How far along the edge between the two neighbours a vertex is, and how far from it, in lengths of that edge.
    glm::vec2 besideEdge(int vertex, const Neighbors& near) const {
        const glm::vec3 &start = mesh_.positions[near.first], edge = mesh_.positions[near.second] - start;
        const glm::vec3 offset = mesh_.positions[vertex] - start;
        return glm::vec2(glm::dot(offset, edge), glm::length(glm::cross(offset, edge))) / glm::dot(edge, edge);
    }

    // A chart goes on across the edge as if the two triangles were unfolded, or else keeps the triangle's angles.
    Guesses guessUvs(int vertex, int set, const Neighbors& near) const {
        const glm::ivec2 twin = codeAt(near.twin, set, near), fallback = codeAt(kNone, set, near);
        if (near.first == kNone || near.second == kNone) return {fallback, twin, fallback, fallback};
        const glm::vec2 start = codeAt(near.first, set, near), edge = glm::vec2(codeAt(near.second, set, near)) - start;
        const glm::vec2 own = besideEdge(vertex, near), foot = start + own.x * edge;
        const glm::vec2 aside = own.y * glm::vec2(edge.y, -edge.x);
        if (near.across == kNone) return {nearestWhole(foot + aside), twin, nearestWhole(foot - aside), fallback};
        const glm::vec2 across = codeAt(near.across, set, near), other = besideEdge(near.across, near);
        const glm::vec2 back = start + other.x * edge - across;
        return {nearestWhole(foot + back * (own.y / other.y)), twin, nearestWhole(2.0f * start + edge - across),
                nearestWhole(glm::dot(aside, back) > 0 ? foot + aside : foot - aside)};
    }

    // The mean of the neighbours' directions, and what a parallelogram of them gives.
    template <class Direction>
    static std::array<glm::vec3, 2> carriedOn(const std::vector<Direction>& directions, const Neighbors& near) {
        const auto at = [&](int vertex) { return glm::vec3(directions[vertex == kNone ? near.fallback : vertex]); };
        const glm::vec3 sum = at(near.first) + at(near.second);
        return {sum, near.across == kNone ? at(kNone) : sum - at(near.across)};
    }

    void codeAttributes(int vertex, const Neighbors& near, const glm::vec3& faceNormal) {
        for (int set = 0; set < kUvSetCount; ++set) {
            if (mesh_.uvs[set].empty()) continue;
            const float steps = std::ldexp(1.0f, mesh_.uvBits[set]);
            codePair(vertex, set, near, guessUvs(vertex, set, near), nearestWhole(mesh_.uvs[set][vertex] * steps));
            mesh_.uvs[set][vertex] = glm::vec2(vertices_[vertex].codes[set]) / steps;
        }
        if (!mesh_.normals.empty()) codeNormal(vertex, near, faceNormal);
        if (!mesh_.normals.empty() && !mesh_.tangents.empty()) codeTangent(vertex, near);
        vertices_[vertex].isCoded = true;
        lastCoded_ = vertex;
    }

    void codeNormal(int vertex, const Neighbors& near, const glm::vec3& faceNormal) {
        const auto code = [](const glm::vec3& direction) { return octahedralOf(direction, kNormalSteps); };
        const glm::ivec2 value = code(std::exchange(mesh_.normals[vertex], glm::vec3(0)));
        const auto [mean, onward] = carriedOn(mesh_.normals, near);
        codePair(vertex, kNormal, near, {code(onward), codeAt(near.twin, kNormal, near), code(mean), code(faceNormal)},
                 value);
        mesh_.normals[vertex] = directionOf(vertices_[vertex].codes[kNormal], kNormalSteps);
    }

    void codeTangent(int vertex, const Neighbors& near) {
        const glm::vec4 value = std::exchange(mesh_.tangents[vertex], glm::vec4(0));
        const auto code = [normal = mesh_.normals[vertex]](const glm::vec3& direction) {
            return octahedralOf(direction - normal * glm::dot(normal, direction), kTangentSteps);
        };
        const auto [mean, onward] = carriedOn(mesh_.tangents, near);
        codePair(vertex, kTangent, near,
                 {code(mean), codeAt(near.twin, kTangent, near), code(onward), code(alongU(vertex, near))},
                 octahedralOf(value, kTangentSteps));
        const int context = 2 * (near.across != kNone) + (mesh_.tangents[near.fallback].w < 0);
        mesh_.tangents[vertex] = {directionOf(vertices_[vertex].codes[kTangent], kTangentSteps),
                                  codeBit(coder_, known_.isMirrored[context], value.w < 0) ? -1 : 1};
    }

    // The way in which the first UV rises across the triangle.
    glm::vec3 alongU(int vertex, const Neighbors& near) const {
        if (near.first == kNone || near.second == kNone || mesh_.uvs[0].empty()) return glm::vec3(0);
        const auto step = [&](const auto& values, int other) { return values[other] - values[vertex]; };
        const glm::vec2 first = step(mesh_.uvs[0], near.first), second = step(mesh_.uvs[0], near.second);
        const glm::vec3 along =
            step(mesh_.positions, near.first) * second.y - step(mesh_.positions, near.second) * first.y;
        return first.x * second.y < first.y * second.x ? -along : along;
    }

    Coder& coder_;
    MeshCoder::Knowledge& known_;
    MeshArrays& mesh_;
    MeshFront front_;
    std::vector<Point> points_;
    std::vector<Vertex> vertices_;
    std::map<std::array<std::uint32_t, 3>, int> pointsByPlace_;  // The encoder's.
    float cellSide_ = 1;
    int lastThird_ = 0;
    int lastCoded_ = kNone;
    int firstUnused_ = 0;
};

}  // namespace

MeshCoder::MeshCoder() : knowledge_(std::make_unique<Knowledge>()) {}
MeshCoder::~MeshCoder() = default;

void MeshCoder::encode(RangeEncoder& coder, MeshArrays mesh) {
    MeshWalk<RangeEncoder>(coder, *knowledge_, mesh).run();
}

void MeshCoder::decode(RangeDecoder& coder, MeshArrays& mesh) {
    MeshWalk<RangeDecoder>(coder, *knowledge_, mesh).run();
}

}  // namespace sconce::packed
