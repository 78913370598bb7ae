#pragma once

#include "render/common/context.hpp"
#include "render/lighting/light_in_air.hpp"

namespace sconce::render {

/// Keeps automatic exposure from turning night into day. Light has no fixed unit, so "dark" can only mean dark beside
/// what the level's own lights give when they are on.
class ExposureLimit {
public:
    explicit ExposureLimit(const world::State& world) : world_(world), air_(world) {}

    /// Takes the radiance that a meter would show as white, and raises it as far as the view should look dark.
    /// The points lie in that view, and `probes` may be null.
    float raiseWhite(float white, std::span<const glm::vec3> points, const world::ProbeField* probes);

private:
    float withLightsOn(float white, std::span<const glm::vec3> points, const world::ProbeField* probes);

    const world::State& world_;
    LightInAir air_;
    std::optional<float> leastWhite_;
};

/// Chooses the exposure, and how far to compress the highlights, from a tiny picture of the view.
class ExposureMeter {
public:
    explicit ExposureMeter(const world::State& world) : world_(world), limit_(world) {}

    /// Whether it is time for another reading.
    bool isDue() const;
    /// For a reading, draw the view into this in `Mode::Meter`, and then call `read`.
    void bindTarget();
    /// Unless it is to `settle` or is the first, the reading arrives in a later frame. `probes` may be null.
    void read(const Viewpoint& viewpoint, const world::ProbeField* probes, bool settle);

    /// With `settle`, the answer is for the last reading alone. Otherwise it drifts there as the world's time passes.
    Display adapt(const Post& post, const world::ProbeField* probes, bool settle);

    /// Says that the view is no longer the one of the last reading.
    void outdate() { outdated_ = true; }
    /// Whether more time and more frames would leave the answer as it is.
    bool hasSettled() const { return !outdated_ && !pending_ && setting_ == wanted_; }

private:
    struct Setting {
        float stops = 0;
        float compression = 0;

        bool operator==(const Setting&) const = default;
    };
    struct Pending {
        gpu::Readback picture;
        Viewpoint viewpoint;
    };

    void judge(const ByteImage& picture, const Viewpoint& viewpoint, const world::ProbeField* probes);

    const world::State& world_;
    ExposureLimit limit_;
    std::optional<gpu::Target> target_;
    std::optional<Pending> pending_;
    bool outdated_ = false;
    double measuredAt_ = 0;
    std::optional<double> adaptedAt_;
    Setting wanted_;
    Setting setting_;
};

}  // namespace sconce::render
