#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string_view>

#include "sconce/bake_store.hpp"
#include "sconce/baked_level.hpp"
#include "sconce/error.hpp"

namespace sconce {

/// Chooses the samples and the atlas, where the options leave them open.
enum class Quality { Draft, Standard, Final };

enum class Denoiser {
    Off,
    Builtin,
    Oidn,  ///< Intel's Open Image Denoise 2, which is loaded as the bake starts.
};

/// Processes that bake one level together. Each calls `bake` with the same scene and options, and gets the same level
/// as it would alone.
class BakeTeam {
public:
    virtual ~BakeTeam() = default;

    virtual int rank() const = 0;  ///< This member's place, from 0.
    virtual int size() const = 0;

    /// Waits until every member has called it, and returns what each gave, by rank. Throws if one has failed.
    virtual std::vector<Bytes> exchange(Bytes own) = 0;
};

struct BakeProgress {
    std::string_view stage;
    float fraction = 0;  ///< Of the whole bake's time, as estimated. It never falls.
};

struct BakeOptions {
    Quality quality = Quality::Standard;
    std::optional<int> atlas;             ///< The side of a page, 16 to 4096. Without a density, one page is filled.
    std::optional<float> texelsPerMetre;  ///< Pages are added as this density needs.
    std::optional<float> detailTexelsPerMetre;  ///< Otherwise twice that of the static objects, within one page.
    std::optional<int> samples;                 ///< Rays gathered for each texel, on average.
    std::optional<int> bounces;                 ///< 0 is direct light alone. Otherwise, until the light settles.
    Denoiser denoiser = Denoiser::Builtin;
    std::filesystem::path oidnLibrary;  ///< Where the system's loader would not find it.
    bool directional = true;            ///< Also keeps the light's direction, where a material can show it.
    /// Bakes into each mesh's own second UV set, with a page for each placed model, and changes no vertex.
    bool keepUvs = false;
    std::vector<Target> targets{Target::Desktop};
    bool keepImages = true;  ///< Otherwise `BakedLevel::light` is empty without `Target::Float`, and the cache smaller.
    int threads = 0;         ///< 0 is all cores. The result is the same on any number.
    std::uint32_t seed = 0;

    /// Lets a later bake reuse what is unchanged. Below `Quality::Final`, that one keeps the layout where it can, and
    /// lights only the surroundings of what has moved, so its result is near that of a fresh bake but not the same.
    BakeStore* store = nullptr;
    BakeTeam* team = nullptr;  ///< Only the store of its first member is used.

    WarningSink warn = ignoreWarning;
    /// Called from any of the bake's threads, one call at a time.
    std::function<void(const BakeProgress&)> onProgress;
    /// Receives the level with its light so far, ready to draw, before the long final gather.
    std::function<void(Scene)> onPreview;
    /// Set this from any thread to make `bake` throw `BakeCancelled`.
    const std::atomic<bool>* cancel = nullptr;
};

class BakeCancelled : public Error {
public:
    BakeCancelled() : Error("the bake was cancelled") {}
};

/// Unwraps the scene's static objects and bakes their light. Throws `Error` for bad input.
BakedLevel bake(Scene scene, const BakeOptions& options = {});

}  // namespace sconce
