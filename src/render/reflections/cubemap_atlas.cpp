#include "render/reflections/cubemap_atlas.hpp"

#include <algorithm>

#include "core/color.hpp"
#include "core/shared_exponent.hpp"

namespace sconce::render {
namespace {

// The ways that a face's columns and rows run. OpenGL 3.3 core specification, table 3.21.
constexpr std::array<glm::ivec3, 6> kAcrossFace{{{0, 0, -1}, {0, 0, 1}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {-1, 0, 0}}};
constexpr std::array<glm::ivec3, 6> kDownFace{{{0, -1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}, {0, -1, 0}}};

// On a cube whose outermost texels lie on its edges, those that meet share a point.
glm::vec4 meanAtEdge(const Cube& cube, int face, int x, int y) {
    const int edge = cube[0].width - 1;
    glm::ivec3 point = kAcrossFace[face] * (2 * x - edge) + kDownFace[face] * (2 * y - edge);
    point[face / 2] = face % 2 == 0 ? edge : -edge;
    const auto texelAlong = [&](const glm::ivec3& way) {
        return (way.x * point.x + way.y * point.y + way.z * point.z + edge) / 2;
    };
    glm::vec4 sum(0);
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(point[axis]) != edge) continue;
        const int other = 2 * axis + (point[axis] < 0 ? 1 : 0);
        sum += glm::vec4(glm::vec3(cube[other].at(texelAlong(kAcrossFace[other]), texelAlong(kDownFace[other]))), 1);
    }
    return sum / sum.w;
}

// A flat image is not filtered across the cube's edges. Giving the texels that meet there their mean hides that.
// Isidoro, "Filtering Cubemaps: Angular Extent Filtering and Edge Seam Fixup Methods", 2005.
HdrImage flattened(const Cube& cube, bool hideSeams) {
    const int side = cube[0].width;
    HdrImage atlas(3 * side, 2 * side);
    for (int face = 0; face < 6; ++face) {
        for (int y = 0; y < side; ++y) {
            glm::vec4* row = &atlas.at(face / 2 * side, face % 2 * side + y);
            std::copy_n(&cube[face].at(0, y), side, row);
            if (!hideSeams || side == 1) continue;
            const int step = y == 0 || y == side - 1 ? 1 : side - 1;
            for (int x = 0; x < side; x += step) row[x] = meanAtEdge(cube, face, x, y);
        }
    }
    return atlas;
}

float meanBrightnessOf(const Cube& cube) {
    float sum = 0;
    for (const HdrImage& face : cube) {
        for (const glm::vec4& texel : face.pixels) sum += brightness(glm::max(texel, 0.0f));
    }
    return sum / static_cast<float>(cube.size() * cube[0].pixels.size());
}

}  // namespace

CubemapAtlas atlasOf(std::span<const Cube> mips) {
    const int side = mips.front()[0].width;
    CubemapAtlas atlas{.texture = {.format = PixelFormat::Rgb9E5, .width = 3 * side, .height = 2 * side},
                       .meanBrightness = meanBrightnessOf(mips.back())};
    // The sharpest mip is for mirrors, and is left exact.
    for (const Cube& mip : mips) atlas.texture.mips.push_back(packSharedExponent(flattened(mip, mip[0].width < side)));
    return atlas;
}

}  // namespace sconce::render
