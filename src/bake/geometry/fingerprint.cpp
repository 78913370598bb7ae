#include "bake/geometry/fingerprint.hpp"

#include <unordered_set>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "bake/run/workers.hpp"

namespace sconce::baking {

Fingerprint fingerprintOf(const Geometry& geometry, const Chart& chart) {
    Fingerprint sum = 0;  // So the order of the faces does not matter.
    for (const Index index : chart.faces) {
        const Face& face = geometry.faces[index];
        const std::array corners{geometry.corner(face, 0), geometry.corner(face, 1), geometry.corner(face, 2)};
        sum += XXH3_64bits_withSeed(corners.data(), sizeof corners, XXH3_64bits(face.uvs.data(), sizeof face.uvs));
    }
    return sum;
}

std::vector<Fingerprint> fingerprintsOf(const Geometry& geometry, std::span<const Chart> charts) {
    std::vector<Fingerprint> prints(charts.size());
    parallelFor(charts.size(), [&](std::size_t i) {
        prints[i] = fingerprintOf(geometry, charts[i]) + (Fingerprint{charts[i].page} << 32);
    });
    std::unordered_set<Fingerprint> taken;
    for (Fingerprint& print : prints) {
        while (!taken.insert(print).second) ++print;
    }
    return prints;
}

}  // namespace sconce::baking
