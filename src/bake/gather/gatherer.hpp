#pragma once

#include "bake/gather/guide.hpp"
#include "bake/texels/texels.hpp"
#include "bake/trace/light_samplers.hpp"

namespace sconce::baking {

/// Where a ray ended, as an index into a table of radiance, and the tint that it took on the way.
struct Link {
    Index end = kNone;
    glm::vec3 tint{1};

    /// Black, if the table has no such entry.
    glm::vec3 radianceIn(std::span<const glm::vec3> table) const {
        return end < table.size() ? table[end] * tint : glm::vec3(0);
    }
};

/// One texel's measured light.
struct Estimate {
    Incoming light;
    float variance = 0;  ///< Of its brightness, pooled over its patch.
};

/// Measures the light from the sky, the emitters and other surfaces. A ray never goes on from what it hits:
/// it reads the light that leaves that texel from a table.
class Gatherer {
public:
    /// It sees the emitters that have this `emissionSwitch`.
    Gatherer(const Tracer& tracer, const Geometry& geometry, const Atlas& atlas, const Sky& sky,
             int emissionSwitch = -1);

    struct Request {
        int samples = 0;
        std::uint32_t seed = 0;
        float expected = 0;  ///< The patch's rough brightness, if known. Sources that add little to it get few rays.
        float rayLimit = std::numeric_limits<float>::infinity();  ///< The most brightness that one ray may bounce in.
        std::span<const glm::vec3> reflected;  ///< The radiance that each address reflects. Empty for none.
        std::vector<Link>* links = nullptr;    ///< Receives the address of each front that a ray hits.
        const Tracer* layerTracer = nullptr;   ///< If set, rays are cast with this, and bring only what is reflected.
        std::vector<glm::vec3>* escapes = nullptr;  ///< Receives the direction of each ray that hits nothing.
        const RayGuide* guide = nullptr;            ///< It aims `guidedSamples` more rays from each texel.
        int guidedSamples = 0;
    };

    /// Fills in one estimate for each texel of the patch. Returns the mean light that `rayLimit` held back.
    glm::vec3 gather(const TexelSet& set, const Patch& patch, const Request& request,
                     std::span<Estimate> estimates) const;

    /// The texel whose light leaves from a hit, if any.
    Index addressOf(const Hit& hit) const {
        if (!hit || hit.back || hit.onRim) return kNone;
        const Target& target = targets_[hit.face];
        const glm::ivec2 rounded = interpolate(target.uvs[0], target.uvs[1], target.uvs[2], hit.weights);
        const glm::ivec2 texel = glm::clamp(rounded, 0, target.pageSide - 1);  // Kept UVs run to the page's edge.
        return target.firstAddress + texel.y * target.pageSide + texel.x;
    }

    const EmitterTree& emitters() const { return emitters_; }
    const SkySampler& sky() const { return sky_; }

private:
    class PatchGather;

    // All that most hits need to know of a face, in half a cache line.
    struct alignas(32) Target {
        std::array<glm::vec2, 3> uvs;
        Index firstAddress;
        std::uint16_t pageSide;
        bool emits;
    };

    const Tracer& tracer_;
    EmitterTree emitters_;
    SkySampler sky_;
    std::vector<Target> targets_;
};

}  // namespace sconce::baking
