#pragma once

#include "bake/run/workers.hpp"
#include "bake/trace/tracer.hpp"
#include "core/color.hpp"

namespace sconce::baking {

/// A `FacePoint` in eight bytes.
class Site {
public:
    Site() = default;
    /// The point, moved in from its face's edges so that no ray starts in the plane of a wall that meets it there.
    Site(const Geometry& geometry, const FacePoint& point, float texelSize);

    explicit operator bool() const { return face_ != kNone; }
    bool operator==(const Site&) const = default;
    FacePoint point() const { return {face_, glm::vec2(weights_) / kScale}; }

private:
    static constexpr float kScale = 65535;

    Index face_ = kNone;
    glm::vec<2, std::uint16_t> weights_{0};
};

inline constexpr int kSitesPerTexel = 8;

/// In texels. Next to nothing shows of a surface that has another this close above it.
inline constexpr float kCoverHeight = 0.25f;

enum class Burial : std::uint8_t {
    None,
    Moved,    ///< Some sites were inside or under something, and now lie beside it.
    Covered,  ///< All of it is under something, so it takes the light of its neighbours.
};

/// A texel that a face touches, and the places where its light is measured.
struct Texel {
    Index address = 0;
    std::array<Site, kSitesPerTexel> sites;
    Burial burial = Burial::None;

    Index chartIn(const Geometry& geometry) const { return geometry.faces[sites[0].point().face].chart; }

    /// Fills the empty sites with copies of the others. False if there are none to copy.
    bool repeatSites();
    /// Takes the sites that are left of `changed`. If none is, the texel counts as covered.
    void replaceWith(Texel changed);
};

inline constexpr int kPatchSide = 4;
inline constexpr int kPatchTexels = kPatchSide * kPatchSide;

/// Up to 4x4 texels with no wall between them. Their rays are cast together, and light bounces from patch to patch.
struct Patch {
    Index first = 0;
    Index count = 0;
    Index chart = 0;
    SurfacePoint center;
    float texelSize = 0;
};

struct TexelSet {
    std::vector<Texel> texels;  ///< Patch by patch.
    std::vector<Patch> patches;
    std::vector<Index> patchOfAddress;  ///< Empty, unless each of its texels stands for many.

    std::span<const Texel> texelsOf(const Patch& patch) const { return {&texels[patch.first], patch.count}; }

    /// For a patch's random numbers. In a coarse set it outlasts a change to another part of the level.
    Index nameOf(std::size_t patch) const {
        return patchOfAddress.empty() ? static_cast<Index>(patch) : texels[patches[patch].first].address;
    }

    /// One patch's part of a list that has a value for each texel.
    template <class Values>
    auto partOf(Values& values, std::size_t patch) const {
        return std::span(values).subspan(patches[patch].first, patches[patch].count);
    }
};

SCONCE_FIELDS(TexelSet, texels, patches, patchOfAddress);

/// Finds every texel that a face touches, however thinly.
TexelSet placeTexels(const Tracer& tracer, const Atlas& atlas, Workers& workers);

/// The same, among the addresses whose weight is above 0.
TexelSet placeSomeTexels(const Tracer& tracer, const Atlas& atlas, std::span<const std::uint8_t> weights,
                         Workers& workers);

/// Calls `visit(page, texel, address, chart)` on all threads, for every texel in a chart's space.
template <class Visitor>
void forEachOwnedTexel(const Atlas& atlas, const Visitor& visit) {
    for (Index index = 0; index < atlas.pages.size(); ++index) {
        const Page& page = atlas.pages[index];
        parallelFor(page.side, [&](std::size_t row) {
            for (glm::ivec2 texel(0, row); texel.x < page.side; ++texel.x) {
                if (const Index chart = page.ownerOf(texel); chart != kNone)
                    visit(index, texel, page.address(texel), chart);
            }
        });
    }
}

/// The patch's sites, with the texels varying fastest: site `s` of texel `t` is at `s * patch.count + t`.
std::vector<SurfacePoint> sitesOf(const Geometry& geometry, const TexelSet& set, const Patch& patch);

/// Whether light can run just above the surface from one point to the other, with no wall between.
bool areJoined(const Tracer& tracer, const SurfacePoint& a, const SurfacePoint& b, float texelSize);

/// The light that arrives at a place.
struct Incoming {
    glm::vec3 color{0};  ///< Irradiance / pi.
    glm::vec3 flow{0};   ///< The directions that it comes from, each weighted by its brightness.

    void add(const glm::vec3& light, const glm::vec3& direction) {
        color += light;
        flow += direction * brightness(light);
    }

    Incoming& operator+=(const Incoming& other) {
        color += other.color;
        flow += other.flow;
        return *this;
    }

    Incoming operator*(float factor) const { return {color * factor, flow * factor}; }
};

}  // namespace sconce::baking
