#include "render/probes/probe_texels.hpp"

#include "core/color.hpp"
#include "scene/probe_light.hpp"

namespace sconce::render {

ProbeTexels harmonicTexels(const ProbeLight& light) {
    const std::array<glm::vec3, 9>& h = light.harmonics;
    const auto firstBands = [&](int c) { return glm::vec4(h[1][c], h[2][c], h[3][c], h[0][c]); };
    return {firstBands(0),
            firstBands(1),
            firstBands(2),
            glm::vec4(brightness(h[4]), brightness(h[5]), brightness(h[6]), brightness(h[7])),
            glm::vec4(light.beam, brightness(h[8])),
            glm::vec4(light.toLamp, 0)};
}

ProbeTexels ambientCubeTexels(const ProbeLight& light) {
    ProbeTexels texels;
    for (int face = 0; face < 6; ++face) {
        glm::vec3 normal(0);
        normal[face / 2] = face % 2 == 0 ? 1 : -1;
        texels[face] = {lightOn(light, normal), 0};
    }
    return texels;
}

}  // namespace sconce::render
