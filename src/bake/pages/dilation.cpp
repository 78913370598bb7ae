#include "bake/pages/dilation.hpp"

#include <cmath>

namespace sconce::baking {
namespace {

// Spreads known texels outwards a ring at a time, each new one the mean of those beside it on its chart.
class Dilation {
public:
    Dilation(const Page& page, HdrImage& image, Image<TexelState>& states)
        : page_(page), image_(image), states_(states) {}

    void spread(std::span<const glm::ivec2> cells, int rings) {
        std::vector<glm::ivec2> ring;
        for (const glm::ivec2& cell : cells) addBesideKnown(cell, ring);
        for (int i = 0; i < rings && !ring.empty(); ++i) {
            for (const glm::ivec2& texel : ring) average(texel);
            for (const glm::ivec2& texel : ring) state(texel) = TexelState::Known;
            if (i + 1 < rings) ring = ringAround(ring);
        }
    }

private:
    TexelState& state(const glm::ivec2& texel) { return states_.at(texel.x, texel.y); }

    template <class Visitor>
    void forEachBeside(const glm::ivec2& texel, const Visitor& visit) const {
        const Index owner = page_.ownerOf(texel);
        for (int i = 0; i < 9 && owner != kNone; ++i) {
            const glm::ivec2 other = texel + glm::ivec2(i % 3 - 1, i / 3 - 1);
            // The odd ones share an edge with it. Corners count for less, so that a shadow keeps its line.
            if (image_.contains(other.x, other.y) && page_.ownerOf(other) == owner)
                visit(other, i % 2 == 1 ? 1.0f : 0.1f);
        }
    }

    void addBesideKnown(const glm::ivec2& cell, std::vector<glm::ivec2>& ring) {
        forEachTexelOf(page_, cell, [&](int x, int y) {
            if (states_.at(x, y) == TexelState::Known) return;
            bool touches = false;
            forEachBeside({x, y}, [&](const glm::ivec2& other, float) {
                touches = touches || state(other) == TexelState::Known;
            });
            if (touches) ring.emplace_back(x, y);
        });
    }

    void average(const glm::ivec2& texel) {
        glm::vec4 sum(0);
        forEachBeside(texel, [&](const glm::ivec2& other, float weight) {
            if (state(other) == TexelState::Known) sum += glm::vec4(glm::vec3(image_.at(other.x, other.y)), 1) * weight;
        });
        glm::vec4& pixel = image_.at(texel.x, texel.y);
        pixel = glm::vec4(glm::vec3(sum) / sum.w, pixel.a);
    }

    std::vector<glm::ivec2> ringAround(const std::vector<glm::ivec2>& ring) {
        std::vector<glm::ivec2> next;
        for (const glm::ivec2& texel : ring) {
            forEachBeside(texel, [&](const glm::ivec2& other, float) {
                if (state(other) >= TexelState::Queued) return;
                state(other) = TexelState::Queued;
                next.push_back(other);
            });
        }
        return next;
    }

    const Page& page_;
    HdrImage& image_;
    Image<TexelState>& states_;
};

}  // namespace

void dilate(const Page& page, std::span<const glm::ivec2> cells, HdrImage& image, Image<TexelState>& states) {
    Dilation dilation(page, image, states);
    dilation.spread(cells, static_cast<int>(std::ceil(page.grid.reach())));
    // What is covered further in than filtering reaches keeps its own light.
    for (const glm::ivec2& cell : cells) {
        forEachTexelOf(page, cell, [&](int x, int y) {
            if (states.at(x, y) == TexelState::Covered) states.at(x, y) = TexelState::Known;
        });
    }
    dilation.spread(cells, page.side);
}

}  // namespace sconce::baking
