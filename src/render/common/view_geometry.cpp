#include "render/common/view_geometry.hpp"

#include "core/checks.hpp"

namespace sconce {

glm::ivec2 render::drawnSizeOf(const View& view) {
    return glm::max(glm::round(glm::vec2(view.size) * view.scale), 1.0f);
}

render::Viewpoint render::viewpointOf(const View& view) {
    if (view.size.x < 0 || view.size.y < 0) throw Error("a view's size must not be negative");
    require(view.scale > 0 && view.scale <= 1, "View::scale", "it must be above 0, and at most 1");
    const glm::vec2 size = glm::max(view.size, 1);
    Viewpoint viewpoint = view.matrices
                              ? Viewpoint::fromMatrices(view.matrices->viewFromWorld, view.matrices->clipFromView)
                              : Viewpoint::of(view.camera, size.x / size.y);
    viewpoint.setRows(drawnSizeOf(view).y);
    return viewpoint;
}

Ray rayThrough(const View& view, const glm::vec2& place) {
    const render::Viewpoint from = render::viewpointOf(view);
    const glm::vec2 inView = from.shift() + from.halfExtent() * glm::vec2(2 * place.x - 1, 1 - 2 * place.y);
    const glm::vec3 aside = from.worldFromView() * glm::vec3(inView, 0), eye = from.eye();
    if (from.isOrthographic()) return {.origin = eye + aside, .direction = from.forward(), .hitsHidden = false};
    return {.origin = eye, .direction = glm::normalize(from.forward() + aside), .hitsHidden = false};
}

std::optional<glm::vec2> placeInView(const View& view, const glm::vec3& point) {
    const render::Viewpoint from = render::viewpointOf(view);
    const glm::vec3 inView = glm::vec3(glm::dvec3(point) - from.eye()) * from.worldFromView();
    if (inView.z >= 0) return std::nullopt;
    const glm::vec2 clip =
        (glm::vec2(inView) / (from.isOrthographic() ? 1 : -inView.z) - from.shift()) / from.halfExtent();
    return 0.5f + glm::vec2(0.5f, -0.5f) * clip;
}

}  // namespace sconce
