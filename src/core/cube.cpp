#include "core/cube.hpp"

#include <cassert>

#include "core/bilinear.hpp"

namespace sconce {

glm::vec3 pointOnCube(int face, const glm::vec2& place, int side) {
    const glm::vec2 p = place * (2.0f / static_cast<float>(side)) - 1.0f;
    const float sign = face % 2 == 0 ? 1 : -1;
    if (face < 2) return {sign, -p.y, -sign * p.x};
    if (face < 4) return {p.x, sign, sign * p.y};
    return {sign * p.x, -p.y, sign};
}

int cubeFaceOf(const glm::vec3& direction) {
    const glm::vec3 size = glm::abs(direction);
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

glm::vec3 sampleCube(const Cube& cube, const glm::vec3& direction) {
    const int face = cubeFaceOf(direction);
    const glm::vec3 p = direction / std::abs(direction[face / 2]);
    const glm::vec2 onFace = face < 2   ? glm::vec2(-p.x * p.z, -p.y)
                             : face < 4 ? glm::vec2(p.x, p.y * p.z)
                                        : glm::vec2(p.z * p.x, -p.y);
    return bilinear(cube[face], (onFace + 1.0f) * (static_cast<float>(cube[face].width) / 2));
}

Cube halved(const Cube& cube) {
    assert(cube[0].width >= 2);
    return makeCube(cube[0].width / 2,
                    [&](int face, int x, int y) { return bilinear(cube[face], glm::vec2(2 * x + 1, 2 * y + 1)); });
}

}  // namespace sconce
