#include "workshop/paint.hpp"

#include <array>
#include <random>

#include <glm/gtc/noise.hpp>

namespace workshop {

glm::vec3 hex(int code) {
    return glm::vec3(code >> 16, code >> 8 & 255, code & 255) / 255.0f;
}

sconce::ByteImage paint(int width, int height, const std::function<glm::vec3(glm::vec2 uv)>& colorAt) {
    sconce::ByteImage image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const glm::vec3 color = colorAt((glm::vec2(x, y) + 0.5f) / glm::vec2(width, height));
            image.at(x, y) = glm::vec4(glm::clamp(color, 0.0f, 1.0f), 1) * 255.0f + 0.5f;
        }
    }
    return image;
}

sconce::ByteImage emboss(int size, const std::function<float(glm::vec2 uv)>& heightAt) {
    const float step = 0.5f / size;
    return paint(size, size, [&](glm::vec2 uv) {
        const auto slope = [&](glm::vec2 way) { return (heightAt(uv + way) - heightAt(uv - way)) / (2 * step); };
        return 0.5f + 0.5f * glm::normalize(glm::vec3(-slope({step, 0}), -slope({0, -step}), 1));
    });
}

float noise(glm::vec2 uv, glm::vec2 frequency) {
    return glm::perlin(uv * frequency, frequency);
}

float grain(glm::vec2 uv) {
    const float rings = glm::fract(22 * uv.y + 2.5f * noise(uv, {2, 7}));
    return 0.35f + 0.3f * rings + 0.3f * noise(uv, {6, 170});
}

float chance(int first, int second, int third) {
    std::array<std::uint32_t, 1> bits{};
    std::seed_seq({first, second, third}).generate(bits.begin(), bits.end());
    return static_cast<float>(bits[0] >> 8) / (1 << 24);
}

}  // namespace workshop
