#include "bake/relight/packed_canvas.hpp"

#include "bake/compress/blocks.hpp"
#include "bake/encode/portable.hpp"

namespace sconce::baking {
namespace {

constexpr float kStepsPerStop = 128;
constexpr float kDarkestStop = -60;  // The code for it and all below is 0, which is black.
constexpr float kSightSteps = 1000;
constexpr float kFlowSteps = 64;

// Green, and then how far red and blue are from that. The lowest bit of the last is the alpha.
glm::i16vec3 codesOfLight(const glm::vec4& texel) {
    const glm::vec3 codes =
        glm::round(glm::clamp(glm::log2(glm::vec3(texel)) - kDarkestStop, 0.0f, -2 * kDarkestStop) * kStepsPerStop);
    return {codes.g, codes.r - codes.g, 2 * (codes.b - codes.g) + texel.a};
}

glm::vec4 lightOfCodes(const glm::i16vec3& stored) {
    const glm::vec3 codes(stored.x + stored.y, stored.x, stored.x + (stored.z >> 1));
    return {glm::exp2(codes / kStepsPerStop + kDarkestStop) * glm::sign(codes), stored.z & 1};
}

// One list of a canvas, and how it is packed.
struct Plane {
    PageImages Canvas::*images;
    std::vector<PackedCodes> PackedCanvas::*packed;
    float steps;  // To a unit, or 0 for light.
};
constexpr std::array kPlanes{Plane{&Canvas::light, &PackedCanvas::light, 0}, Plane{&Canvas::sun, &PackedCanvas::sun, 0},
                             Plane{&Canvas::sight, &PackedCanvas::sight, kSightSteps},
                             Plane{&Canvas::flow, &PackedCanvas::flow, kFlowSteps}};

PackedCodes packImage(const HdrImage& image, float steps) {
    const CodePlanes codes = generateImage(image.width, image.height, [&](int x, int y) {
        const glm::vec4& texel = image.at(x, y);
        if (glm::vec3(texel) == glm::vec3(0)) return glm::i16vec3(0, 0, steps == 0 ? texel.a : 0);
        return steps == 0 ? codesOfLight(texel) : glm::i16vec3(glm::round(steps * glm::vec3(texel)));
    });
    return packCodes({&codes, 1});
}

HdrImage unpackImage(const PackedCodes& packed, float steps) {
    const CodePlanes codes = unpackFirstMip(packed);
    return generateImage(codes.width, codes.height, [&](int x, int y) {
        if (codes.at(x, y) == glm::i16vec3(0)) return glm::vec4(0);
        return steps == 0 ? lightOfCodes(codes.at(x, y)) : glm::vec4(glm::vec3(codes.at(x, y)) / steps, 0);
    });
}

}  // namespace

PackedCanvas packCanvas(const Canvas& canvas) {
    PackedCanvas packed;
    parallelFor(kPlanes.size(), [&](std::size_t i) {
        const Plane& plane = kPlanes[i];
        for (const HdrImage& image : canvas.*plane.images)
            (packed.*plane.packed).push_back(packImage(image, plane.steps));
    });
    return packed;
}

Canvas unpackCanvas(const PackedCanvas& packed) {
    Canvas canvas;
    parallelFor(kPlanes.size(), [&](std::size_t i) {
        const Plane& plane = kPlanes[i];
        for (const PackedCodes& codes : packed.*plane.packed)
            (canvas.*plane.images).push_back(unpackImage(codes, plane.steps));
    });
    for (std::size_t page = 0; page < canvas.light.size(); ++page) {
        const HdrImage& light = canvas.light[page];
        for (std::size_t i = 0; i < light.pixels.size(); ++i) {
            if (light.pixels[i].a == 0) continue;
            if (!canvas.sight.empty()) canvas.sight[page].pixels[i].a = 1;
            const glm::ivec2 half = glm::ivec2(i % light.width, i / light.width) / 2;
            if (!canvas.flow.empty() && canvas.flow[page].contains(half.x, half.y))
                canvas.flow[page].at(half.x, half.y).a = 1;
        }
    }
    return canvas;
}

}  // namespace sconce::baking
