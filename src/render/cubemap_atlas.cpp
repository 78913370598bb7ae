#include "render/cubemap_atlas.hpp"

#include <cstring>

#include <glm/gtc/packing.hpp>

#include "core/color.hpp"
#include "core/pixel_format.hpp"
#include "sconce/error.hpp"

namespace sconce::render {
namespace {

// The ways that a face's columns and rows run. OpenGL 3.3 core specification, table 3.21.
constexpr std::array<glm::ivec3, 6> kAcrossFace{{{0, 0, -1}, {0, 0, 1}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {-1, 0, 0}}};
constexpr std::array<glm::ivec3, 6> kDownFace{{{0, -1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}, {0, -1, 0}}};

// One mip of the six faces.
class CubeMip {
public:
    CubeMip(const Cubemap& cubemap, int level)
        : cubemap_(cubemap),
          level_(level),
          side_(mipExtent(cubemap.faces[0].width, level)),
          texelBytes_(blockOf(cubemap.faces[0].format).bytes) {}

    // A flat image is not filtered across the cube's edges. Giving the texels that meet there their mean hides that.
    // Isidoro, "Filtering Cubemaps: Angular Extent Filtering and Edge Seam Fixup Methods", 2005.
    Bytes flattened(bool hideSeams) const {
        Bytes atlas(std::size_t{6} * side_ * side_ * texelBytes_);
        for (int face = 0; face < 6; ++face) {
            for (int y = 0; y < side_; ++y) {
                std::uint8_t* row = &atlas[((face % 2 * side_ + y) * 3 + face / 2) * side_ * texelBytes_];
                std::memcpy(row, texelAt(face, 0, y), side_ * texelBytes_);
                if (!hideSeams || side_ == 1) continue;
                const int step = y == 0 || y == side_ - 1 ? 1 : side_ - 1;
                for (int x = 0; x < side_; x += step) encode(meanAtEdge(face, x, y), row + x * texelBytes_);
            }
        }
        return atlas;
    }

    float meanBrightness() const {
        float sum = 0;
        for (int i = 0; i < 6 * side_ * side_; ++i) sum += brightness(decode(i % 6, i / 6 % side_, i / 6 / side_));
        return sum / static_cast<float>(6 * side_ * side_);
    }

private:
    bool holdsHalves() const { return cubemap_.faces[0].format == PixelFormat::Rgba16F; }

    const std::uint8_t* texelAt(int face, int x, int y) const {
        return &cubemap_.faces[face].mips[level_][(y * side_ + x) * texelBytes_];
    }

    glm::vec3 decode(int face, int x, int y) const {
        std::uint64_t bits = 0;
        std::memcpy(&bits, texelAt(face, x, y), texelBytes_);
        return holdsHalves() ? glm::vec3(glm::unpackHalf4x16(bits)) : glm::unpackF3x9_E1x5(bits);
    }

    void encode(const glm::vec3& color, std::uint8_t* texel) const {
        const std::uint64_t bits = holdsHalves() ? glm::packHalf4x16({color, 1}) : glm::packF3x9_E1x5(color);
        std::memcpy(texel, &bits, texelBytes_);
    }

    // On a cube whose outermost texels lie on its edges, those that meet share a point.
    glm::vec3 meanAtEdge(int face, int x, int y) const {
        const int edge = side_ - 1;
        glm::ivec3 point = kAcrossFace[face] * (2 * x - edge) + kDownFace[face] * (2 * y - edge);
        point[face / 2] = face % 2 == 0 ? edge : -edge;
        const auto texelAlong = [&](const glm::ivec3& way) {
            return (way.x * point.x + way.y * point.y + way.z * point.z + edge) / 2;
        };
        glm::vec4 sum(0);
        for (int axis = 0; axis < 3; ++axis) {
            if (std::abs(point[axis]) != edge) continue;
            const int other = 2 * axis + (point[axis] < 0 ? 1 : 0);
            sum += glm::vec4(decode(other, texelAlong(kAcrossFace[other]), texelAlong(kDownFace[other])), 1);
        }
        return glm::vec3(sum) / sum.w;
    }

    const Cubemap& cubemap_;
    int level_;
    int side_;
    std::size_t texelBytes_;
};

}  // namespace

CubemapAtlas atlasOf(const Cubemap& cubemap) {
    const PackedTexture& first = cubemap.faces[0];
    if (first.format != PixelFormat::Rgb9E5 && first.format != PixelFormat::Rgba16F)
        throw Error("a cubemap", "its faces must be in RGB9E5 or half floats");
    const int mipCount = static_cast<int>(first.mips.size());
    CubemapAtlas atlas{.texture = {.format = first.format, .width = 3 * first.width, .height = 2 * first.width},
                       .meanBrightness = CubeMip(cubemap, mipCount - 1).meanBrightness()};
    // The sharpest mip is for mirrors, and is left exact.
    for (int level = 0; level < mipCount; ++level)
        atlas.texture.mips.push_back(CubeMip(cubemap, level).flattened(level > 0));
    return atlas;
}

}  // namespace sconce::render
