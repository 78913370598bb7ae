#include "bake/gather/translucence.hpp"

#include <algorithm>
#include <map>

namespace sconce::baking {
namespace {

// For each translucent instance, what multiplies the light from behind. Its own colour will multiply that again.
std::map<Index, glm::vec3> gainsOf(const Geometry& geometry, const TexelSet& set) {
    constexpr float kDarkest = 0.02f;
    std::map<Index, glm::vec4> sums;
    for (const Patch& patch : set.patches) {
        const FacePoint point = set.texels[patch.first].sites[0].point();
        const Face& face = geometry.faces[point.face];
        if (geometry.materialOf(face).translucency > 0)
            sums[face.instance] += glm::vec4(albedoAt(geometry, point), 1) * (opacityAt(geometry, point) + 1e-3f);
    }
    std::map<Index, glm::vec3> gains;
    for (const auto& [instance, sum] : sums) {
        const Material& material = geometry.scene->materials[geometry.scene->instances[instance].material];
        const glm::vec3 albedo = glm::max(glm::vec3(sum) / sum.w, kDarkest);
        gains[instance] = material.translucency * material.translucentColor.value_or(albedo) / albedo;
    }
    return gains;
}

}  // namespace

Translucence::Translucence(const Geometry& geometry, const Atlas& atlas, const TexelSet& set,
                           const std::function<Index(Index)>& patchAt) {
    const std::map<Index, glm::vec3> gains = gainsOf(geometry, set);
    // The patch and the texel that lie behind one.
    const auto behind = [&](const Texel& texel) -> std::pair<Index, Index> {
        const FacePoint point = texel.sites[0].point();
        const Index twin = geometry.faces[point.face].twin;
        if (twin == kNone) return {kNone, kNone};
        const Page& page = atlas.pages[atlas.charts[geometry.faces[twin].chart].page];
        const glm::ivec2 place = uvAt(geometry.faces[twin], {point.weights.y, point.weights.x});
        const Index address = page.address(glm::clamp(place, 0, page.side - 1)), patch = patchAt(address);
        if (patch == kNone) return {kNone, kNone};
        const std::span<const Texel> texels = set.texelsOf(set.patches[patch]);
        const auto found = static_cast<Index>(std::ranges::find(texels, address, &Texel::address) - texels.begin());
        return {patch, set.patches[patch].first + found % texels.size()};
    };
    for (Index index = 0; index < set.patches.size() && !gains.empty(); ++index) {
        const Patch& patch = set.patches[index];
        const Face& face = geometry.faces[set.texels[patch.first].sites[0].point().face];
        const auto gain = gains.find(face.instance);
        if (gain == gains.end()) continue;
        const float kept = 1 - geometry.materialOf(face).translucency;
        patches_.push_back({index, behind(set.texels[patch.first]).first, kept, gain->second});
        for (Index texel = patch.first; texel < patch.first + patch.count; ++texel)
            texels_.push_back({texel, behind(set.texels[texel]).second, kept, gain->second});
    }
}

// What comes from behind has no one direction left.
void Translucence::mixTexels(std::span<Incoming> light) const {
    std::vector<Incoming> results;
    for (const Side& side : texels_) {
        Incoming& mixed = results.emplace_back(light[side.own] * side.kept);
        if (side.behind != kNone) mixed.color += light[side.behind].color * side.passed;
    }
    for (std::size_t i = 0; i < results.size(); ++i) light[texels_[i].own] = results[i];
}

void Translucence::mixPatches(std::span<glm::vec3> light) const {
    std::vector<glm::vec3> results;
    for (const Side& side : patches_) results.push_back(mixedAt(side.own, [&](Index patch) { return light[patch]; }));
    for (std::size_t i = 0; i < results.size(); ++i) light[patches_[i].own] = results[i];
}

}  // namespace sconce::baking
