#include "support/compare.hpp"

#include <stdexcept>

namespace sconce::test {
namespace {

std::vector<double> blockSums(const HdrImage& image) {
    const int columns = image.width / 4;
    const int rows = image.height / 4;
    std::vector<double> sums(3 * columns * rows);
    for (int y = 0; y < 4 * rows; ++y) {
        for (int x = 0; x < 4 * columns; ++x) {
            for (int channel = 0; channel < 3; ++channel)
                sums[3 * (y / 4 * columns + x / 4) + channel] += image.at(x, y)[channel];
        }
    }
    return sums;
}

}  // namespace

Difference compare(const HdrImage& picture, const HdrImage& reference) {
    if (picture.width != reference.width || picture.height != reference.height)
        throw std::invalid_argument("the pictures differ in size");
    const std::vector<double> ours = blockSums(picture);
    const std::vector<double> theirs = blockSums(reference);
    const auto count = static_cast<double>(theirs.size());
    double mean = 0;
    for (const double sum : theirs) mean += sum / count;

    Difference difference;
    for (std::size_t i = 0; i < theirs.size(); ++i) {
        difference.error += std::abs(ours[i] - theirs[i]) / (theirs[i] + mean / 10) / count;
        difference.light += ours[i] / mean / count;
    }
    return difference;
}

}  // namespace sconce::test
