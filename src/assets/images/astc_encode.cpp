// A line is fitted through the texels, and their places along it become the weights. Where they stray far from any
// line, one channel is tried with weights of its own. A 6x6 block cannot afford both a fine grid and many levels.

#include <algorithm>
#include <cstring>

#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>

#include "assets/images/astc_decode.hpp"
#include "assets/images/block_encode.hpp"
#include "core/math.hpp"

namespace sconce::astc {
namespace {

constexpr int kCoarseSide = 4;

template <std::size_t Count>
using Values = std::array<float, Count>;

// Four sums at once, since a compiler may not reorder one.
template <std::size_t Count>
inline float dotOf(const Values<Count>& a, const Values<Count>& b) {
    Values<4> sums{};
    for (std::size_t i = 0; i < Count; i += 4) {
        for (int lane = 0; lane < 4; ++lane) sums[lane] += a[i + lane] * b[i + lane];
    }
    return sums[0] + sums[1] + (sums[2] + sums[3]);
}

// Takes out the mean, and returns it.
template <std::size_t Count>
inline float center(Values<Count>& values) {
    Values<Count> shares;
    shares.fill(1.0f / Count);
    const float mean = dotOf(values, shares);
    for (float& value : values) value -= mean;
    return mean;
}

// A coarse grid's weights lie at every five thirds of a texel, and are blended. The second is its pseudo-inverse.
constexpr std::array<Values<kCoarseSide>, kSide> kTexelsFromGrid{
    {{1, 0, 0, 0}, {0.4f, 0.6f, 0, 0}, {0, 0.8f, 0.2f, 0}, {0, 0.2f, 0.8f, 0}, {0, 0, 0.6f, 0.4f}, {0, 0, 0, 1}}};
constexpr std::array<Values<kSide>, kCoarseSide> kGridFromTexels{{{0.910f, 0.224f, -0.172f, 0.014f, 0.039f, -0.016f},
                                                                  {-0.233f, 0.583f, 0.829f, -0.066f, -0.188f, 0.075f},
                                                                  {0.075f, -0.188f, -0.066f, 0.829f, 0.583f, -0.233f},
                                                                  {-0.016f, 0.039f, 0.014f, -0.172f, 0.224f, 0.910f}}};

// Applies the matrix along the columns, and then along the rows.
template <std::size_t From, std::size_t To>
Values<To * To> resampled(const std::array<Values<From>, To>& matrix, const Values<From * From>& values) {
    Values<To * To> result{};
    for (std::size_t y = 0; y < To; ++y) {
        Values<From> row{};
        for (std::size_t i = 0; i < From; ++i) {
            for (std::size_t x = 0; x < From; ++x) row[x] += matrix[y][i] * values[i * From + x];
        }
        for (std::size_t i = 0; i < From; ++i) {
            for (std::size_t x = 0; x < To; ++x) result[y * To + x] += matrix[x][i] * row[i];
        }
    }
    return result;
}

/// Weights that stand for some values, and the values that their two ends stand for.
struct PlaneFit {
    BlockWriter::Weights::value_type weights{};
    float least = 0;
    float most = 0;
    float error = 0;
};

// From 0 to `top`. Few levels serve the bulk better if they leave the extremes out.
template <std::size_t Count>
Values<Count> levelsOf(Values<Count> grid, float top, PlaneFit& fit) {
    float least = 0, most = 0.01f;
    for (const float value : grid) least = std::min(least, value), most = std::max(most, value);
    const float inset = (most - least) * 0.25f / top, start = least + inset, scale = top / (most - inset - start);
    for (std::size_t i = 0; i < Count; ++i) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): the sum is never negative, and lround is a call.
        const auto level = static_cast<int>((grid[i] - start) * scale + 0.5f);
        fit.weights[i] = static_cast<std::uint8_t>(level);
        grid[i] = static_cast<float>(level);
    }
    return grid;
}

// The values' mean must be 0. The ends come from least squares.
template <std::size_t Count>
PlaneFit fitPlane(const Values<Count>& values, const BlockWriter::Kind& kind) {
    const auto top = static_cast<float>((1 << kind.weightBits) - 1);
    PlaneFit fit;
    Values<Count> levels = [&] {
        if constexpr (Count == kSide * kSide) {
            if (kind.gridSide == kCoarseSide)
                return resampled(kTexelsFromGrid, levelsOf(resampled(kGridFromTexels, values), top, fit));
        }
        return levelsOf(values, top, fit);
    }();
    const float mean = center(levels), product = dotOf(levels, values);
    const float slope = product / std::max(dotOf(levels, levels), 1e-6f);
    fit.least = -slope * mean;
    fit.most = slope * (top - mean);
    fit.error = dotOf(values, values) - slope * product;
    return fit;
}

struct Writers {
    BlockWriter fine, coarse, withTwoPlanes;
};

const Writers& writersFor(bool alpha) {
    const auto writers = [](bool hasAlpha) {
        return Writers{BlockWriter({kSide, 2, 1, hasAlpha}), BlockWriter({kCoarseSide, 3, 1, hasAlpha}),
                       BlockWriter({kCoarseSide, 2, 2, hasAlpha})};
    };
    static const std::array<Writers, 2> kWriters{writers(false), writers(true)};
    return kWriters[alpha];
}

template <std::size_t Count>
struct Line {
    glm::vec4 axis{0};
    Values<Count> places{};
    float error = 0;  ///< Of the texels' distances from it.
};

// The channels are centred. One whose row and column of `products` are zero is left out.
template <std::size_t Count>
Line<Count> lineThrough(const std::array<Values<Count>, 4>& channels, const glm::mat4& products) {
    int widest = 0;
    for (int i = 1; i < 4; ++i) widest = products[i][i] > products[widest][widest] ? i : widest;
    Line<Count> line{.error = products[0][0] + products[1][1] + products[2][2] + products[3][3]};
    if (products[widest][widest] < 0.01f) return line;
    const glm::vec4 axis = products * (products * (products[widest] / products[widest][widest]));
    line.axis = glm::normalize(axis);
    for (int channel = 0; channel < 4; ++channel) {
        for (std::size_t i = 0; i < Count; ++i) line.places[i] += line.axis[channel] * channels[channel][i];
    }
    line.error -= dotOf(line.places, line.places);
    return line;
}

struct BlockFit {
    const BlockWriter* writer;
    glm::vec4 axis;
    PlaneFit first;
    PlaneFit second;
    float error;
};

template <std::size_t Count>
BlockFit fitOf(const BlockWriter& writer, const Line<Count>& line, const PlaneFit& second = {}) {
    const PlaneFit first = fitPlane(line.places, writer.kind());
    // Rounding adds a twelfth of a step's square to each of three channels, and blending two ends takes a third off.
    const float rounding = Count * square(255.0f / static_cast<float>(writer.colorLevels() - 1)) / 6;
    return {&writer, line.axis, first, second, line.error + first.error + second.error + rounding};
}

template <std::size_t Count>
void encodeTexels(const std::array<BytePixel, Count>& texels, std::uint8_t* block) {
    std::array<std::uint32_t, Count> words;
    std::memcpy(words.data(), texels.data(), sizeof words);
    std::array<Values<Count>, 4> channels;
    glm::vec4 mean(0);
    glm::mat4 products(0);
    for (int c = 0; c < 4; ++c) {
        for (std::size_t i = 0; i < Count; ++i)
            channels[c][i] = static_cast<float>(static_cast<int>(words[i] >> 8 * c & 255));
        mean[c] = center(channels[c]);
        for (int d = 0; d <= c; ++d) products[c][d] = products[d][c] = dotOf(channels[c], channels[d]);
    }
    const Writers& writers = writersFor(mean.a < 254.99f);
    const Line<Count> line = lineThrough(channels, products);
    BlockFit best = fitOf(writers.coarse, line);
    const auto consider = [&](const BlockFit& other) {
        if (other.error < best.error) best = other;
    };
    if (Count == kSide * kSide) consider(fitOf(writers.fine, line));

    int stray = 0;
    if (line.error > std::max<float>(best.error / 3, 2 * Count)) {
        const glm::vec4 along = products * line.axis;
        const auto offLine = [&](int c) { return products[c][c] - along[c] * line.axis[c]; };
        for (int c = 1; c < 4; ++c) stray = offLine(c) > offLine(stray) ? c : stray;
        if (products[3][3] > products[stray][stray]) stray = 3;
        for (int c = 0; c < 4; ++c) products[c][stray] = products[stray][c] = 0;
        const BlockWriter& writer = writers.withTwoPlanes;
        consider(fitOf(writer, lineThrough(channels, products), fitPlane(channels[stray], writer.kind())));
    }

    const auto endAt = [&](float first, float second) {
        glm::vec4 color = mean + best.axis * first;
        color[stray] += second;
        return glm::ivec4(glm::clamp(color, 0.0f, 255.0f) + 0.5f);
    };
    best.writer->write({endAt(best.first.least, best.second.least), endAt(best.first.most, best.second.most)},
                       {best.first.weights, best.second.weights}, stray, block);
}

}  // namespace

void encodeBlockQuickly(const std::array<BytePixel, 36>& texels, std::uint8_t* block) {
    encodeTexels(texels, block);
}

void encodeBlockQuickly(const std::array<BytePixel, 16>& texels, std::uint8_t* block) {
    encodeTexels(texels, block);
}

}  // namespace sconce::astc
