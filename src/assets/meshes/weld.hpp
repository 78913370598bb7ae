#pragma once

#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/random.hpp"
#include "sconce/mesh.hpp"

namespace sconce {

/// The bits of a vector of floats, as part of a key for `firstEqual`. Both zeros give the same bits.
template <glm::length_t Size>
glm::vec<Size, std::uint32_t> bitsOf(glm::vec<Size, float> vector) {
    return glm::floatBitsToUint(vector + 0.0f);
}

/// For each key, the index of the first that equals it. A key is 32-bit words, with no padding.
template <class Key>
std::vector<std::uint32_t> firstEqual(const std::vector<Key>& keys) {
    constexpr std::uint32_t kFree = ~0U;
    std::size_t slotCount = 1;
    while (slotCount < 2 * keys.size()) slotCount *= 2;
    std::vector<std::uint32_t> slots(slotCount, kFree);
    std::vector<std::uint32_t> first(keys.size());
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
        std::array<std::uint32_t, sizeof(Key) / 4> words;
        std::memcpy(words.data(), &keys[i], sizeof(Key));
        std::uint32_t code = 0;
        for (const std::uint32_t word : words) code = hash(code ^ word);

        std::size_t slot = code & (slotCount - 1);
        while (slots[slot] != kFree && std::memcmp(&keys[slots[slot]], words.data(), sizeof(Key)) != 0) {
            slot = (slot + 1) & (slotCount - 1);
        }
        if (slots[slot] == kFree) slots[slot] = i;
        first[i] = slots[slot];
    }
    return first;
}

/// For each position, the index of the first at the same place.
inline std::vector<std::uint32_t> weldPositions(const std::vector<glm::vec3>& positions) {
    std::vector<glm::uvec3> keys;
    keys.reserve(positions.size());
    for (const glm::vec3& position : positions) keys.push_back(bitsOf(position));
    return firstEqual(keys);
}

/// The corner that follows, and the one that comes before, in the same triangle.
inline std::uint32_t nextCorner(std::uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

inline std::uint32_t previousCorner(std::uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/// Sets an attribute from one value for each corner, splitting the vertices whose corners disagree.
template <class Value>
void setFromCorners(Mesh& mesh, std::vector<Value> Mesh::*attribute, const std::vector<Value>& values) {
    struct Key {
        std::uint32_t vertex;
        decltype(bitsOf(Value())) value;
    };
    std::vector<Key> keys(values.size());
    for (std::size_t corner = 0; corner < keys.size(); ++corner) {
        keys[corner] = {mesh.indices[corner], bitsOf(values[corner])};
    }
    const std::vector<std::uint32_t> first = firstEqual(keys);

    std::vector<Value>& result = mesh.*attribute;
    result.assign(mesh.positions.size(), values.empty() ? Value() : values.front());
    std::vector<bool> taken(mesh.positions.size());
    for (std::size_t corner = 0; corner < keys.size(); ++corner) {
        std::uint32_t& vertex = mesh.indices[corner];
        if (first[corner] != corner) {
            vertex = mesh.indices[first[corner]];
            continue;
        }
        if (taken[vertex]) {
            const auto copy = [vertex](auto& column) {
                if (!column.empty()) column.push_back(column[vertex]);
            };
            forEachAttribute(copy, mesh);
            vertex = static_cast<std::uint32_t>(mesh.positions.size() - 1);
        } else {
            taken[vertex] = true;
        }
        result[vertex] = values[corner];
    }
}

/// Keeps the listed vertices in that order, which may repeat some. The mesh's indices are left to the caller.
void selectVertices(Mesh& mesh, const std::vector<std::uint32_t>& vertices);

/// Those of its morph targets too.
void reverseNormals(Mesh& mesh);

/// Brings normals and tangents to unit length, as after quantising or blending them, and replaces those that have no
/// direction. A mesh with no normals at all gets flat ones.
void repairFrames(Mesh& mesh);

/// Sets of indices that can be joined. Each is named by its lowest member.
class UnionFind {
public:
    explicit UnionFind(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

    std::uint32_t find(std::uint32_t index) {
        while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
        return index;
    }

    void join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[glm::max(a, b)] = glm::min(a, b);
    }

private:
    std::vector<std::uint32_t> parents_;
};

}  // namespace sconce
