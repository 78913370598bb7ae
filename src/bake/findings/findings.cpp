#include "bake/findings/findings.hpp"

#include <algorithm>

#include "bake/findings/checks.hpp"

namespace sconce::baking {

std::vector<BakeReport::Finding> inspectLevel(const Tracer& tracer, const Atlas& atlas, std::span<const Light> lights,
                                              const WarningSink& warn) {
    constexpr std::size_t kMostOfAKind = 8;
    const Survey survey(tracer, atlas, lights);
    const std::vector<ObjectTexels> objects = countTexelsByObject(survey);
    warnOfHiddenObjects(survey, objects, warn);

    std::array kinds{findReversedFaces(survey), findGaps(survey), findStarvedObjects(survey, objects),
                     findWastefulObjects(survey, objects)};
    std::vector<BakeReport::Finding> findings;
    for (std::vector<Fault>& faults : kinds) {
        std::ranges::stable_sort(faults, std::greater(), &Fault::weight);
        faults.resize(std::min(faults.size(), kMostOfAKind));
        for (Fault& fault : faults) {
            const glm::vec3& origin = survey.geometry.origin;
            findings.push_back({fault.kind, std::move(fault.object), fault.position + origin,
                                survey.eyeFor(fault) + origin, std::move(fault.advice)});
        }
    }
    return findings;
}

}  // namespace sconce::baking
