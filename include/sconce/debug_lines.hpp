#pragma once

#include <vector>

#include "sconce/bounds.hpp"
#include "sconce/collision.hpp"

namespace sconce {

struct LineStyle {
    glm::vec4 color{1};  ///< Linear, as it is displayed. No light, fog or exposure changes it.
    bool onTop = false;  ///< Otherwise what is in front hides it.
    float width = 1.5f;  ///< In pixels.
};

/// Lines in the world, to show paths, boxes and rays. Fill one for each frame, and name it in the `View`.
class DebugLines {
public:
    struct Line {
        glm::vec3 from{0}, to{0};
        LineStyle style;
    };

    void line(const glm::vec3& from, const glm::vec3& to, const LineStyle& style = {});
    void box(const Bounds& box, const LineStyle& style = {});
    void circle(const glm::vec3& center, const glm::vec3& normal, float radius, const LineStyle& style = {});
    void capsule(const Capsule& capsule, const LineStyle& style = {});
    /// X in red, Y in green and Z in blue.
    void axes(const glm::mat4& worldFromObject, float length = 0.2f);
    void clear() { lines_.clear(); }

    const std::vector<Line>& lines() const { return lines_; }

private:
    std::vector<Line> lines_;
};

}  // namespace sconce
