#include "render/draw_scene/draw_instance.hpp"

#include <algorithm>

namespace sconce::render {

Box DrawInstance::placed(const Box& inMesh) const {
    if (bends()) return box;
    const glm::mat3 reach(glm::abs(worldFromObject[0]), glm::abs(worldFromObject[1]), glm::abs(worldFromObject[2]));
    return {glm::dmat4(worldFromObject) * glm::dvec4(inMesh.center, 1), reach * inMesh.halfSize + liveliness.sway};
}

glm::dmat4 DrawInstance::relativeFromObject(const glm::dvec3& eye) const {
    glm::dmat4 transform(worldFromObject);
    transform[3] -= glm::dvec4(eye, 0);
    return transform;
}

const Pane* paneOf(const DrawItem& item) {
    const std::vector<Pane>& panes = item.instance->panes;
    const auto found = std::find_if(panes.begin(), panes.end(), [&](const Pane& pane) {
        return pane.range.first == item.range.first && pane.range.count == item.range.count;
    });
    if (found != panes.end()) return &*found;
    const auto nearest = std::min_element(panes.begin(), panes.end(), [&](const Pane& a, const Pane& b) {
        return glm::distance(a.box.center, item.box.center) < glm::distance(b.box.center, item.box.center);
    });
    return nearest != panes.end() ? &*nearest : nullptr;
}

}  // namespace sconce::render
