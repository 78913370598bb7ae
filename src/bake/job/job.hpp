#pragma once

#include <chrono>
#include <mutex>

#include "bake/store/memory.hpp"

namespace sconce::baking {

enum class Stage {
    Unwrap,
    Texels,
    Lamps,
    Bounces,
    Gather,
    Denoise,
    Probes,
    Layers,
    Stitch,
    Reflections,
    Compress,
    Materials
};

/// A running bake's dealings with its caller: progress, cancellation, warnings, the report, the store and the team.
class Job {
public:
    using Body = std::function<void(std::size_t index)>;
    /// Passes all that a `Body` sets for one index through the archive.
    using Outputs = std::function<void(std::size_t index, Archive&)>;

    explicit Job(const BakeOptions& options);

    /// The samples depend on the atlas, and the progress on the samples.
    void setSamples(int samples);

    /// Ends the stage in hand, and starts the next.
    void beginStage(Stage stage);
    /// Lists a stage whose result came with an earlier one's.
    void reuseStage(Stage stage);
    void finish();

    /// Runs `body` for every index on all threads, as the stage's progress.
    void forEach(std::size_t count, const Body& body);

    /// The same, but each member of a team runs only its share, and gets the other outputs from the rest.
    /// All of them must come here in the same order, so never from within another loop's body.
    void share(std::size_t count, const Body& body, const Outputs& outputs);

    /// The key of a result that depends on these inputs and no others.
    template <class... Inputs>
    Key key(const std::string& kind, const Inputs&... inputs) const {
        return memory_.hasStore() ? keyOf(kind, [&](Archive& archive) { archive(inputs...); }) : Key{};
    }

    /// Sets the results, and repeats the warnings, of an earlier bake with this key; or else calls `make` to set them.
    /// Returns whether they were reused. The stage counts as reused if the last such call was.
    template <class... Results>
    bool remember(const Key& key, const std::function<void()>& make, Results&... results) {
        return rememberListed(key, make, [&](Archive& archive) { archive(results...); });
    }

    void checkCancelled() const;
    void warn(const std::string& message);
    const BakeOptions& options() const { return options_; }
    BakeReport& report() { return report_; }
    BakeReport::Stage& stage() { return report_.stages.back(); }
    Memory& memory() { return memory_; }

private:
    bool rememberListed(const Key& key, const std::function<void()>& make, const Listing& results);
    void addUpRays();
    void endStage();
    void advance(float shareOfStage);

    const BakeOptions& options_;
    BakeReport report_;
    Memory memory_;
    float totalCost_ = 0;
    float finishedCost_ = 0;
    float stageCost_ = 0;
    float fraction_ = 0;
    std::chrono::steady_clock::time_point stageStart_;
    std::mutex progressMutex_;
};

/// Runs `body` for every index on all threads, for work too short to report.
void parallelFor(std::size_t count, const Job::Body& body);

}  // namespace sconce::baking
