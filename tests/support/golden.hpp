#pragma once

#include <cstdlib>
#include <functional>
#include <iomanip>
#include <sstream>

#include <gtest/gtest.h>

#include "sconce/context.hpp"
#include "sconce/image_file.hpp"

// Compares pictures with those in tests/golden/pictures. A suite that includes this links Sconce::runtime.
// To make them again, after a change that is meant to show:  SCONCE_UPDATE_GOLDEN=1 ./run test

namespace sconce::test {

inline constexpr glm::ivec2 kGoldenSize{320, 180};

/// How far a picture may stray, in 8-bit codes. The mean colours of square blocks of pixels are compared.
struct Tolerance {
    int block = 1;   ///< The side of a block.
    float mean = 0;  ///< Over all blocks and channels.
    float worst = 0;
    float bias = 0;  ///< The mean with its sign, in which noise cancels and lost light does not.
};

inline testing::AssertionResult resembles(const ByteImage& picture, const ByteImage& golden, const Tolerance& allowed) {
    if (picture.width != golden.width || picture.height != golden.height)
        return testing::AssertionFailure() << "the sizes differ";
    const int side = allowed.block;
    Image<glm::vec3> blocks((golden.width + side - 1) / side, (golden.height + side - 1) / side);
    for (int y = 0; y < golden.height; ++y) {
        for (int x = 0; x < golden.width; ++x)
            blocks.at(x / side, y / side) += glm::vec3(picture.at(x, y)) - glm::vec3(golden.at(x, y));
    }
    float mean = 0, worst = 0, bias = 0;
    const auto count = static_cast<float>(3 * blocks.pixels.size());
    for (const glm::vec3& sum : blocks.pixels) {
        for (int channel = 0; channel < 3; ++channel) {
            const float difference = sum[channel] / static_cast<float>(side * side);
            mean += std::abs(difference) / count;
            worst = std::max(worst, std::abs(difference));
            bias += difference / count;
        }
    }
    std::ostringstream figures;
    figures << std::setprecision(3) << "mean " << mean << " (of " << allowed.mean << " allowed), worst " << worst
            << " (" << allowed.worst << "), bias " << bias << " (" << allowed.bias << ")";
    return testing::AssertionResult(mean <= allowed.mean && worst <= allowed.worst && std::abs(bias) <= allowed.bias)
           << figures.str();
}

/// OpenGL and OpenGL ES must both draw the one picture. Any that fails is left in out/golden.
inline void expectGolden(const std::string& name, const Tolerance& allowed, const std::function<ByteImage(Api)>& draw) {
    const std::string golden = "tests/golden/pictures/" + name + ".png";
    for (const Api api : {Api::Gl, Api::Gles}) {
        const ByteImage picture = draw(api);
        if (api == Api::Gl && std::getenv("SCONCE_UPDATE_GOLDEN") != nullptr) savePng(picture, golden);
        if (const testing::AssertionResult result = resembles(picture, loadImage(golden), allowed); !result) {
            const std::string drawn = "out/golden/" + name + (api == Api::Gl ? "-gl.png" : "-gles.png");
            std::filesystem::create_directories("out/golden");
            savePng(picture, drawn);
            ADD_FAILURE() << drawn << " is not like " << golden << ": " << result.message();
        }
    }
}

}  // namespace sconce::test
