#include "core/color.hpp"

#include <array>
#include <cmath>

namespace sconce {

float linearFromSrgb(std::uint8_t code) {
    static const auto table = [] {
        std::array<float, 256> linear{};
        for (int i = 0; i < 256; ++i) {
            const float value = static_cast<float>(i) / 255;
            linear[i] = value <= 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
        }
        return linear;
    }();
    return table[code];
}

std::uint8_t srgbFromLinear(float linear) {
    constexpr int kLinearSteps = 16384;  // Fine enough that the darkest codes, 1/3294 apart, each get several entries.
    static const auto table = [] {
        std::array<std::uint8_t, kLinearSteps> codes{};
        for (int i = 0; i < kLinearSteps; ++i) {
            const float value = (static_cast<float>(i) + 0.5f) / kLinearSteps;
            const float encoded = value <= 0.0031308f ? value * 12.92f : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
            codes[i] = static_cast<std::uint8_t>(std::lround(encoded * 255));
        }
        return codes;
    }();
    if (!(linear > 0)) return 0;
    return linear < 1 ? table[static_cast<int>(linear * kLinearSteps)] : 255;
}

}  // namespace sconce
