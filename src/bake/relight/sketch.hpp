#pragma once

#include "bake/gather/bounces.hpp"
#include "bake/gather/sun.hpp"
#include "bake/geometry/fingerprint.hpp"
#include "bake/relight/cells.hpp"

namespace sconce::baking {

/// What each cell of each chart gathered in a sketch.
struct SketchedLight {
    std::vector<Fingerprint> cells;  ///< In rising order.
    std::vector<glm::vec3> gathered;
    std::vector<float> direct;  ///< The brightness of the lamps.
};
SCONCE_FIELDS(SketchedLight, cells, gathered, direct);

/// The whole level's light, solved on its cells. A cell casts the same rays in every bake, so two sketches differ by
/// what has changed, with little of their noise. Chen, "Incremental Radiosity", 1990.
class Sketch {
public:
    Sketch(const Tracer& tracer, const Gatherer& gatherer, const Atlas& atlas, std::vector<Light> lights,
           Workers& workers);
    Sketch(const Sketch&) = delete;
    Sketch& operator=(const Sketch&) = delete;

    const Cells& cells() const { return cells_; }
    const std::vector<Neighbors>& neighbors() const { return neighbors_; }
    const BounceSolver& solver() const { return solver_; }

    SketchedLight light() const;

    /// For each cell: all of its light, and what it gathers beyond what it did. That is absent if its chart is new, or
    /// the lamps give it other light.
    const std::vector<Incoming>& totals() const { return totals_; }
    std::vector<std::optional<glm::vec3>> gainsSince(const SketchedLight& earlier) const;

private:
    Fingerprint printOf(Index cell) const;
    glm::vec3 gatheredBy(Index cell) const { return totals_[cell].color - direct_[cell].color; }

    Cells cells_;
    std::vector<Fingerprint> charts_;
    std::vector<Neighbors> neighbors_;
    std::vector<Incoming> direct_;
    BounceSolver solver_;
    std::vector<Incoming> totals_;
};

}  // namespace sconce::baking
