#include "formats/packed/wavelet.hpp"

#include <algorithm>

namespace sconce::packed {
namespace {

using Sample = std::int16_t;

// The means at -2, -1, 1 and 2 places from each of a run of differences.
using Around = std::array<const Sample*, 4>;

inline int predicted(const Around& means, int i) {
    return (22 * (means[2][i] - means[1][i]) - 3 * (means[3][i] - means[0][i]) + 32) >> 6;
}

Around rowsAround(const Plane& means, int y) {
    const auto row = [&](int step) { return &means.at(0, std::clamp(y + step, 0, means.height - 1)); };
    return {row(-2), row(-1), row(1), row(2)};
}

// `padded` keeps the row, with its ends repeated.
Around columnsAround(const Plane& means, int y, std::vector<Sample>& padded) {
    const Sample* row = &means.at(0, y);
    padded.assign(2, row[0]);
    padded.insert(padded.end(), row, row + means.width);
    padded.insert(padded.end(), 2, row[means.width - 1]);
    return {padded.data(), &padded[1], &padded[3], &padded[4]};
}

// Halves the plane along one axis, and returns the differences.
Plane splitAlong(Plane& plane, bool down) {
    Plane means(down ? plane.width : halfOf(plane.width), down ? halfOf(plane.height) : plane.height), rest = means;
    for (int y = 0; y < means.height; ++y) {
        for (int x = 0; x < means.width; ++x) {
            const int first = down ? plane.at(x, 2 * y) : plane.at(2 * x, y);
            const int second = down ? plane.at(x, std::min(2 * y + 1, plane.height - 1))
                                    : plane.at(std::min(2 * x + 1, plane.width - 1), y);
            rest.at(x, y) = static_cast<Sample>(second - first);
            means.at(x, y) = static_cast<Sample>(first + ((second - first) >> 1));
        }
    }
    std::vector<Sample> padded;
    for (int y = 0; y < means.height; ++y) {
        const Around around = down ? rowsAround(means, y) : columnsAround(means, y, padded);
        for (int x = 0; x < means.width; ++x) rest.at(x, y) = static_cast<Sample>(rest.at(x, y) - predicted(around, x));
    }
    plane = std::move(means);
    return rest;
}

template <int Stride>
void joinRun(const Sample* means, const Sample* rest, const Around& around, int count, Sample* __restrict firsts,
             Sample* __restrict seconds) {
    for (int i = 0; i < count; ++i) {
        const int difference = rest[i] + predicted(around, i), first = means[i] - (difference >> 1);
        firsts[Stride * i] = static_cast<Sample>(first);
        seconds[Stride * i] = static_cast<Sample>(first + difference);
    }
}

Plane joinedDown(const Plane& means, const Plane& rest) {
    Plane plane(means.width, 2 * means.height);
    for (int y = 0; y < means.height; ++y) {
        joinRun<1>(&means.at(0, y), &rest.at(0, y), rowsAround(means, y), means.width, &plane.at(0, 2 * y),
                   &plane.at(0, 2 * y + 1));
    }
    return plane;
}

}  // namespace

Details split(Plane& plane) {
    Plane across = splitAlong(plane, false);
    Plane down = splitAlong(plane, true), both = splitAlong(across, true);
    return {std::move(across), std::move(down), std::move(both)};
}

Plane joined(const Plane& half, const Details& details, int width, int height) {
    const Plane means = joinedDown(half, details[1]), across = joinedDown(details[0], details[2]);
    Plane plane(width, height);
    std::vector<Sample> padded, row(2 * static_cast<std::size_t>(half.width));
    for (int y = 0; y < height; ++y) {
        joinRun<2>(&means.at(0, y), &across.at(0, y), columnsAround(means, y, padded), half.width, row.data(), &row[1]);
        std::copy_n(row.begin(), width, &plane.at(0, y));
    }
    return plane;
}

}  // namespace sconce::packed
