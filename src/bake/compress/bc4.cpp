#include <algorithm>
#include <cmath>
#include <limits>

#include "bake/compress/blocks.hpp"
#include "core/math.hpp"

namespace sconce {
namespace {

/// Eight values from `low` to `high`, or else six of them beside a fixed 0 and 255.
struct Endpoints {
    int low = 0;
    int high = 0;
    bool sixValues = false;
};

/// Decoders disagree about values that fall between whole numbers: some keep the fraction, and some drop it.
/// An entry is scored by its mean squared error over both kinds, which is `(x - middle)^2 + spread`.
struct PaletteEntry {
    float middle = 0;
    float spread = 0;

    float errorFor(float value) const { return square(value - middle) + spread; }
};

/// In the order of their indices.
std::array<PaletteEntry, 8> paletteOf(const Endpoints& ends) {
    const int first = ends.sixValues ? ends.low : ends.high;
    const int second = ends.sixValues ? ends.high : ends.low;
    const int steps = ends.sixValues ? 5 : 7;
    std::array<PaletteEntry, 8> palette{};
    palette[0].middle = first;
    palette[1].middle = second;
    palette[7].middle = 255;
    for (int i = 1; i < steps; ++i) {
        const float exact = static_cast<float>((steps - i) * first + i * second) / steps;
        const float halfFraction = (exact - static_cast<int>(exact)) / 2;
        palette[i + 1] = {exact - halfFraction, square(halfFraction)};
    }
    return palette;
}

class EndpointSearch {
public:
    EndpointSearch(const Bc4Texels& texels, bool needsZero) : texels_(texels), needsZero_(needsZero) {}

    const Endpoints& best() const { return best_; }

    /// Tries a coarse grid around `start`, mostly inwards, and then walks downhill from the best endpoints so far.
    void searchAround(const Endpoints& start) {
        const int step = std::max(1, (start.high - start.low) / 24);
        for (int lowInset = -1; lowInset <= 2; ++lowInset) {
            for (int highInset = -1; highInset <= 2; ++highInset) {
                consider({start.low + step * lowInset, start.high - step * highInset, start.sixValues});
            }
        }
        for (bool improved = true; improved;) {
            const Endpoints from = best_;
            improved = false;
            for (int low = from.low - 1; low <= from.low + 1; ++low) {
                for (int high = from.high - 1; high <= from.high + 1; ++high) {
                    improved |= consider({low, high, from.sixValues});
                }
            }
        }
    }

private:
    bool consider(const Endpoints& ends) {
        if (ends.low < 0 || ends.high > 255 || ends.low + (ends.sixValues ? 0 : 1) > ends.high) return false;
        if (needsZero_ && !ends.sixValues && ends.low != 0) return false;
        std::array<float, 16> errors;
        errors.fill(std::numeric_limits<float>::max());
        for (const PaletteEntry& entry : paletteOf(ends)) {
            for (int i = 0; i < 16; ++i) {
                const float error = entry.errorFor(texels_.values[i]);
                errors[i] = error < errors[i] ? error : errors[i];
            }
        }
        float total = 0;
        for (int i = 0; i < 16; ++i) total += texels_.weights[i] * errors[i];
        if (total >= leastError_) return false;
        leastError_ = total;
        best_ = ends;
        return true;
    }

    const Bc4Texels& texels_;
    bool needsZero_;
    Endpoints best_;
    float leastError_ = std::numeric_limits<float>::max();
};

Endpoints chooseEndpoints(const Bc4Texels& texels) {
    Endpoints all{255, 0, false};
    Endpoints inner{255, 0, true};  // Of the values that 0 and 255 do not serve.
    for (int i = 0; i < 16; ++i) {
        if (texels.weights[i] == 0) continue;
        const int value = static_cast<int>(std::lrint(texels.values[i]));
        all = {std::min(all.low, value), std::max(all.high, value), false};
        if (value > 0 && value < 255) inner = {std::min(inner.low, value), std::max(inner.high, value), true};
    }
    if (all.low > all.high) return {0, 7, false};
    // Eight whole numbers in a row hold a smooth block as well as 8 bits a texel would, on every decoder.
    if (all.high - all.low <= 7) return {std::min(all.low, 248), std::min(all.low, 248) + 7, false};

    EndpointSearch search(texels, all.low == 0);
    search.searchAround(all);
    if ((all.low == 0 || all.high == 255) && inner.low <= inner.high) search.searchAround(inner);
    return search.best();
}

}  // namespace

void encodeBc4Block(const Bc4Texels& texels, std::uint8_t* block) {
    const Endpoints ends = chooseEndpoints(texels);
    const std::array<PaletteEntry, 8> palette = paletteOf(ends);
    std::uint64_t indices = 0;
    for (int i = 0; i < 16; ++i) {
        std::uint64_t nearest = 0;
        for (int index = 1; index < 8; ++index) {
            if (palette[index].errorFor(texels.values[i]) < palette[nearest].errorFor(texels.values[i]))
                nearest = index;
        }
        indices |= nearest << (3 * i);
    }
    block[0] = static_cast<std::uint8_t>(palette[0].middle);
    block[1] = static_cast<std::uint8_t>(palette[1].middle);
    for (int i = 0; i < 6; ++i) block[2 + i] = static_cast<std::uint8_t>(indices >> (8 * i));
}

}  // namespace sconce
