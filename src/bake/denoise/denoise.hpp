#pragma once

#include "bake/gather/gatherer.hpp"
#include "bake/texels/neighbors.hpp"

namespace sconce::baking {

/// Averages each texel with those near it in the world that face its way and differ from it by no more than noise.
/// `leniency` multiplies the difference that counts as noise.
void denoise(const Geometry& geometry, const TexelSet& set, std::span<const Neighbors> neighbors, int samples,
             std::vector<Estimate>& estimates, Workers& workers, float leniency = 1);

/// Open Image Denoise, once it is known to load.
struct OidnLibrary {
    std::filesystem::path path;
    int threads = 0;
    Bytes version;
};

template <>
struct Fields<OidnLibrary> {  // Neither where it lies nor its threads change the result.
    static void pass(Archive& archive, OidnLibrary& library) { archive(library.version); }
};

/// With no path, the system's loader looks for it. Throws `Error`, saying how to get it, if it cannot be loaded.
OidnLibrary loadOidn(const std::filesystem::path& path, int threads);

void denoiseWithOidn(const OidnLibrary& library, const Atlas& atlas, const TexelSet& set,
                     std::span<const Neighbors> neighbors, std::vector<Estimate>& estimates, Workers& workers);

}  // namespace sconce::baking
