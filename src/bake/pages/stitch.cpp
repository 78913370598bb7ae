// Iwanicki, "Lighting Technology of The Last of Us", 2013: seams as a sparse least-squares problem.

#include <unordered_map>

#include <Eigen/IterativeLinearSolvers>

#include "bake/pages/seams.hpp"
#include "bake/run/workers.hpp"
#include "core/color.hpp"

namespace sconce::baking {
namespace {

// How much a step across a seam, and a change to a gutter, matter beside a change to a covered texel.
constexpr float kSeamWeight = 7;
constexpr float kGutterWeight = 0.4f;
constexpr int kMostIterations = 60;
constexpr float kSeamDarkShare = 0.02f;  // Of the seams' mean brightness, below which errors count as absolute.

struct Tap {
    Index pixel;
    float weight;
};

std::array<Tap, 4> bilinearTaps(const HdrImage& image, const glm::vec2& uv) {
    const glm::vec2 corner = glm::floor(uv - 0.5f);
    const glm::vec2 far = uv - 0.5f - corner;
    std::array<Tap, 4> taps{};
    for (int i = 0; i < 4; ++i) {
        const glm::ivec2 texel = glm::clamp(glm::ivec2(corner) + glm::ivec2(i % 2, i / 2), 0, image.width - 1);
        taps[i] = {static_cast<Index>(texel.y * image.width + texel.x),
                   (i % 2 == 1 ? far.x : 1 - far.x) * (i / 2 == 1 ? far.y : 1 - far.y)};
    }
    return taps;
}

// A row for each seam point, which measures the step there; then one for each unknown, which measures its change.
struct System {
    Eigen::SparseMatrix<float, Eigen::RowMajor> matrix;
    std::vector<glm::vec4*> unknowns;
};

System buildSystem(std::span<const SeamPoint> seams, int mip, PageImages& pages) {
    System system;
    std::unordered_map<const glm::vec4*, int> unknownAt(seams.size());
    std::vector<Eigen::Triplet<float>> entries;
    int rows = 0;
    for (std::size_t i = 0; i < seams.size(); i += std::size_t{1} << mip) {
        if (pages[seams[i].pages[0]].empty() || pages[seams[i].pages[1]].empty()) continue;
        for (int side = 0; side < 2; ++side) {
            const Index page = seams[i].pages[side];
            for (const Tap& tap : bilinearTaps(pages[page], seams[i].uvs[side] / static_cast<float>(1 << mip))) {
                glm::vec4* texel = &pages[page].pixels[tap.pixel];
                const auto [unknown, isNew] = unknownAt.try_emplace(texel, system.unknowns.size());
                if (isNew) system.unknowns.push_back(texel);
                entries.emplace_back(rows, unknown->second, tap.weight * (side == 0 ? kSeamWeight : -kSeamWeight));
            }
        }
        ++rows;
    }
    const auto count = static_cast<int>(system.unknowns.size());
    for (int i = 0; i < count; ++i) entries.emplace_back(rows + i, i, system.unknowns[i]->a > 0 ? 1 : kGutterWeight);
    system.matrix.resize(rows + count, count);
    system.matrix.setFromTriplets(entries.begin(), entries.end());
    return system;
}

Eigen::VectorXf changesToClose(const System& system, const Eigen::VectorXf& values) {
    Eigen::VectorXf steps = -(system.matrix * values);
    steps.tail(values.size()).setZero();
    Eigen::LeastSquaresConjugateGradient<Eigen::SparseMatrix<float, Eigen::RowMajor>> solver(system.matrix);
    solver.setMaxIterations(kMostIterations).setTolerance(0.004f);
    return solver.solve(steps);
}

// A step that cannot be closed would make the solve overshoot, so each texel stays near the range of its seams' texels.
Eigen::VectorXf withinLocalRange(const System& system, const Eigen::VectorXf& before, const Eigen::VectorXf& after) {
    constexpr float kSlack = 0.05f;
    Eigen::VectorXf least = before;
    Eigen::VectorXf most = before;
    using Entry = decltype(system.matrix)::InnerIterator;
    for (Eigen::Index row = 0; row < system.matrix.rows() - before.size(); ++row) {
        float low = std::numeric_limits<float>::max();
        float high = -low;
        for (Entry entry(system.matrix, row); entry; ++entry) {
            low = std::min(low, before[entry.col()]);
            high = std::max(high, before[entry.col()]);
        }
        for (Entry entry(system.matrix, row); entry; ++entry) {
            least[entry.col()] = std::min(least[entry.col()], low - kSlack);
            most[entry.col()] = std::max(most[entry.col()], high + std::min(kSlack, high - low));
        }
    }
    return after.cwiseMax(least).cwiseMin(most);
}

}  // namespace

void stitch(std::span<const SeamPoint> seams, int mip, StitchScale scale, PageImages& pages) {
    const System system = buildSystem(seams, mip, pages);
    const auto count = std::ssize(system.unknowns);
    double sum = 0;
    for (const glm::vec4* texel : system.unknowns) sum += brightness(glm::abs(*texel));
    if (sum == 0) return;

    // Light is stitched by its logarithm, so that a sunlit edge cannot ring in the shadow beside it.
    const auto dark = static_cast<float>(kSeamDarkShare * sum / static_cast<double>(count));
    const bool logarithmic = scale == StitchScale::Logarithmic;
    std::array<Eigen::VectorXf, 3> channels;
    parallelFor(channels.size(), [&](std::size_t channel) {
        Eigen::VectorXf values(count);
        for (Eigen::Index i = 0; i < count; ++i) values[i] = (*system.unknowns[i])[static_cast<int>(channel)];
        // A door's layer may be negative.
        const bool anyNegative = values.minCoeff() < 0;
        if (logarithmic) values = values.array().sign() * (values.array().abs() / dark).log1p();
        values = withinLocalRange(system, values, values + changesToClose(system, values));
        if (logarithmic && !anyNegative) values = values.cwiseMax(0);
        if (logarithmic) values = values.array().sign() * values.array().abs().expm1() * dark;
        channels[channel] = values;
    });
    for (Eigen::Index i = 0; i < count; ++i) {
        *system.unknowns[i] = {channels[0][i], channels[1][i], channels[2][i], system.unknowns[i]->a};
    }
}

float seamError(std::span<const SeamPoint> seams, const PageImages& pages) {
    std::vector<glm::vec2> sides(seams.size());
    double sum = 0;
    for (std::size_t i = 0; i < seams.size(); ++i) {
        for (int side = 0; side < 2; ++side) {
            const HdrImage& page = pages[seams[i].pages[side]];
            for (const Tap& tap : bilinearTaps(page, seams[i].uvs[side]))
                sides[i][side] += brightness(page.pixels[tap.pixel]) * tap.weight;
        }
        sum += sides[i].x;
    }
    if (sum == 0) return 0;
    const auto count = static_cast<double>(seams.size());
    double error = 0;
    for (const glm::vec2& pair : sides)
        error += std::abs(pair.x - pair.y) / ((pair.x + pair.y) / 2 + kSeamDarkShare * sum / count);
    return static_cast<float>(error / count);
}

}  // namespace sconce::baking
