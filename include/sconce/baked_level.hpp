#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sconce/baked_light.hpp"

namespace sconce {

/// The hardware that a bake's textures are packed for.
enum class Target {
    Desktop,  ///< BC blocks.
    Mobile,   ///< ASTC 6x6 blocks.
    Float,    ///< Nothing is compressed.
};

/// The name used on the command line and in a baked folder.
inline const char* nameOf(Target target) {
    return target == Target::Desktop ? "desktop" : target == Target::Mobile ? "mobile" : "float";
}

/// The textures of a level, packed for one target.
struct TargetTextures {
    Target target = Target::Desktop;
    std::vector<Lightmap> lightmaps;
    /// One for each of `Scene::textures`, empty where no material uses it. `Target::Float` has none.
    std::vector<PackedTexture> materials;
};

/// An image with its mips, as docs/interchange.md packs it for other engines.
struct PackedCodes {
    int width = 0;
    int height = 0;
    int mips = 0;
    float scale = 1;  ///< Of an image of light.
    Bytes bytes;
};

/// A page of light for other engines. Its direction may be empty.
struct PortablePage {
    PackedCodes light;
    PackedCodes direction;
};

/// What a bake measured, for its user to read.
struct BakeReport {
    struct Stage {
        std::string name;
        double seconds = 0;
        std::uint64_t rays = 0;
        std::uint64_t bytes = 0;  ///< The size of what it made.
        bool reused = false;      ///< Its result came from an earlier bake.
    };
    struct Page {
        int width = 0;
        int height = 0;
        bool detail = false;
        int mips = 1;
        float coverage = 0;  ///< The share of the page that triangles cover.
    };
    struct Compression {
        Target target = Target::Desktop;
        float lightError = 0;  ///< Mean, relative to the uncompressed light.
        std::uint64_t lightBytes = 0;
        std::uint64_t materialBytes = 0;
        // Where the light is smooth, one texel in a hundred has a larger false step beside it than these, as a share.
        float brightnessBanding = 0;
        float colorBanding = 0;
    };

    /// Something in the level that its artist could mend.
    struct Finding {
        enum class Kind { ReversedFaces, Gap, StarvedTexels, WastedTexels };

        Kind kind = Kind::ReversedFaces;
        std::string object;
        glm::vec3 position{0};
        glm::vec3 eye{0};  ///< A place in the open from which it can be seen.
        std::string advice;
    };

    std::uint64_t triangles = 0;
    std::uint64_t charts = 0;
    std::uint64_t texels = 0;
    std::uint64_t buriedTexels = 0;
    std::uint64_t probes = 0;
    std::uint64_t cubemaps = 0;
    std::uint64_t layers = 0;
    std::uint64_t layerTexels = 0;  ///< Those that all the layers keep, in all mips.
    float texelsPerMetre = 0;
    float detailTexelsPerMetre = 0;
    int samples = 0;
    int bounces = 0;
    float noise = 0;                ///< Relative standard error of a texel, before denoising.
    float unstitchedSeamError = 0;  ///< Mean relative step across the seams.
    float seamError = 0;
    std::vector<Page> pages;
    std::vector<Compression> compression;
    std::vector<Stage> stages;
    std::vector<std::string> warnings;
    std::vector<Finding> findings;  ///< The worst of each kind come first.
    std::uint64_t layerBytes = 0;   ///< Of the layers' tiles and probes, which every target needs.
    /// The share of the texels that were lit. Below 1, the rest were taken from the bake before.
    float relitShare = 1;
};

/// All that a baked folder holds.
struct BakedLevel {
    /// Its static meshes have lightmap UVs, and each of their instances a rectangle of a page.
    Scene scene;
    /// Irradiance / pi for each page, with switchable lights on and doors shut. Alpha is 1 where charts cover it.
    std::vector<HdrImage> light;
    std::vector<TargetTextures> targets;
    BakeReport report;
    BakedLight common;  ///< What every target has alike, which is all but the lightmaps.
    std::vector<PortablePage> portablePages;
    bool keptUvs = false;  ///< As `BakeOptions::keepUvs`.
};

/// The level as it is drawn with the textures of `level.targets[targetIndex]`.
Scene sceneFor(BakedLevel level, std::size_t targetIndex = 0);

}  // namespace sconce
