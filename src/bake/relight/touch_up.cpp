#include "bake/relight/touch_up.hpp"

namespace sconce::baking {

// The new light reaches a little way into the cells around, and fades there.
std::vector<std::uint8_t> relightWeights(const Atlas& atlas, const Cells& cells, const Changes& changes) {
    std::vector<bool> touched(atlas.charts.size());
    for (std::size_t cell = 0; cell < changes.stale.size(); ++cell) {
        if (changes.stale[cell] > 0) touched[cells.set().patches[cell].chart] = true;
    }
    std::vector<std::uint8_t> weights(atlas.addressCount());
    forEachOwnedTexel(atlas, [&](Index /*page*/, const glm::ivec2& texel, Index address, Index chart) {
        if (!touched[chart]) return;
        const float stale = cells.filtered<float>(changes.stale, chart, texel).value_or(1);
        weights[address] = static_cast<std::uint8_t>(std::lround(255 * glm::smoothstep(0.03f, 0.25f, stale)));
    });
    return weights;
}

void addGains(const Atlas& atlas, const Cells& cells, const Changes& changes, Canvas& canvas) {
    constexpr float kMostChange = 0.25f;  // A cell may lie on both sides of a wall, and one of them be far darker.
    forEachOwnedTexel(atlas, [&](Index page, const glm::ivec2& texel, Index /*address*/, Index chart) {
        glm::vec4& light = canvas.light[page].at(texel.x, texel.y);
        const glm::vec3 gain = cells.filtered<glm::vec3>(changes.gain, chart, texel).value_or(glm::vec3(0));
        light += glm::vec4(glm::clamp(gain, -kMostChange * glm::vec3(light), kMostChange * glm::vec3(light)), 0);
    });
}

std::vector<glm::vec3> keptRadiance(const Atlas& atlas, const Sketch& sketch, std::span<const std::uint8_t> weights,
                                    const Canvas& canvas) {
    std::vector<glm::vec3> radiance(atlas.addressCount());
    forEachOwnedTexel(atlas, [&](Index page, const glm::ivec2& texel, Index address, Index /*chart*/) {
        const Index cell = sketch.solver().patchAt(address);
        if (cell == kNone || (!weights.empty() && weights[address] > 0)) return;
        const glm::vec3 sun = canvas.sun.empty() ? glm::vec4(0) : canvas.sun[page].at(texel.x, texel.y);
        radiance[address] =
            sketch.solver().patchAlbedo(cell) * (glm::vec3(canvas.light[page].at(texel.x, texel.y)) + sun);
    });
    return radiance;
}

std::vector<std::vector<Glimpse>> glimpsesOfCells(const Sketch& sketch, const SkySampler& sky, const TexelSet& set) {
    const std::vector<std::vector<Glimpse>> ofCell = sketch.solver().glimpses(sky);
    std::vector<std::vector<Glimpse>> ofPatch(set.patches.size());
    for (std::size_t patch = 0; patch < ofPatch.size(); ++patch) {
        const Index cell = sketch.solver().patchAt(set.texels[set.patches[patch].first].address);
        if (cell == kNone) continue;
        // Each takes another of the nearest cells, since a guide is made from many patches together.
        const Neighbors& near = sketch.neighbors()[cell];
        ofPatch[patch] = ofCell[near.patches[hash(static_cast<Index>(patch)) % std::min<Index>(near.count, 9)]];
    }
    return ofPatch;
}

void blendIn(const Atlas& atlas, std::span<const std::uint8_t> weights, const Canvas& relit, Canvas& canvas) {
    for (const auto images : {&Canvas::light, &Canvas::sun, &Canvas::sight, &Canvas::flow}) {
        for (std::size_t index = 0; index < (canvas.*images).size(); ++index) {
            const Page& page = atlas.pages[index];
            HdrImage& image = (canvas.*images)[index];
            const int step = images == &Canvas::flow ? 2 : 1;
            parallelFor(image.height, [&](std::size_t row) {
                for (glm::ivec2 texel(0, row); texel.x < image.width; ++texel.x) {
                    glm::vec4& pixel = image.at(texel.x, texel.y);
                    const float weight = static_cast<float>(weights[page.address(texel * step)]) / 255;
                    if (page.ownerOf(texel * step) == kNone) pixel = {};
                    if (weight == 0) continue;
                    const glm::vec4& fresh = (relit.*images)[index].at(texel.x, texel.y);
                    pixel = {glm::mix(glm::vec3(pixel), glm::vec3(fresh), weight), fresh.a};
                }
            });
        }
    }
}

}  // namespace sconce::baking
