#pragma once

#include "bake/findings/survey.hpp"

// Each check gives all the faults of its kind, in an order that no thread can change.

namespace sconce::baking {

/// Objects with single-sided faces that show their backs. Each is named once.
std::vector<Fault> findReversedFaces(const Survey& survey);

/// Slits between two large surfaces, through which light enters a darker space.
std::vector<Fault> findGaps(const Survey& survey);

/// What the instances of one name have of the pages that are stored. The terrain is none of them.
struct ObjectTexels {
    std::string name;
    Index firstInstance = 0;
    int copies = 0;                ///< The places that it stands in.
    std::vector<Index> seenFaces;  ///< Those of charts that can be seen.
    std::vector<Index> unseenFaces;
    double seenArea = 0;
    double seenTexels = 0;  ///< Those that its seen faces cover.
    double unseenTexels = 0;
    double heldTexels = 0;  ///< Those that no other chart can have, gutters included.

    double density() const { return std::sqrt(seenTexels / seenArea); }
};

std::vector<ObjectTexels> countTexelsByObject(const Survey& survey);

void warnOfHiddenObjects(const Survey& survey, std::span<const ObjectTexels> objects, const WarningSink& warn);
std::vector<Fault> findStarvedObjects(const Survey& survey, std::span<const ObjectTexels> objects);
std::vector<Fault> findWastefulObjects(const Survey& survey, std::span<const ObjectTexels> objects);

}  // namespace sconce::baking
