#pragma once

#include <chrono>
#include <mutex>

#include "sconce/bake.hpp"

namespace sconce::baking {

enum class Stage { Unwrap, Texels, Lamps, Bounces, Gather, Denoise, Probes, Layers, Stitch, Reflections, Compress };

/// A running bake's dealings with its caller: progress, cancellation, warnings and the report.
class Job {
public:
    explicit Job(const BakeOptions& options);

    /// The samples depend on the atlas, and the progress on the samples.
    void setSamples(int samples);

    /// Ends the stage in hand, and starts the next.
    void beginStage(Stage stage);
    void finish();

    /// Runs `body` for every index on all threads, as the stage's progress.
    void forEach(std::size_t count, const std::function<void(std::size_t)>& body);

    void checkCancelled() const;
    void warn(const std::string& message);
    BakeReport& report() { return report_; }
    BakeReport::Stage& stage() { return report_.stages.back(); }

private:
    void endStage();
    void advance(float shareOfStage);

    const BakeOptions& options_;
    BakeReport report_;
    float totalCost_ = 0;
    float finishedCost_ = 0;
    float stageCost_ = 0;
    float fraction_ = 0;
    std::chrono::steady_clock::time_point stageStart_;
    std::mutex progressMutex_;
};

/// Runs `body` for every index on all threads, for work too short to report.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace sconce::baking
