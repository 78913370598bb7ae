#pragma once

#include <algorithm>
#include <vector>

#include "render/draw_scene/cover.hpp"

namespace sconce::render {

/// The space that one frame looked into, directly or in a mirror, apart from what occluders hid.
class Outlook {
public:
    void add(const Viewpoint& eye, const Cover& cover) { eyes_.emplace_back(eye, cover); }

    /// Whether a thing in that box could have been in the picture.
    bool reaches(const Box& box, bool showsInMirrors = true) const {
        return std::any_of(eyes_.begin(), eyes_.end(), [&](auto& entry) {
            auto& [eye, cover] = entry;
            if (eye.isMirrored() && !showsInMirrors) return false;
            return eye.sees(box) && !eye.isBehindMirror(box) && !cover.hides(box, cover.spaceOf(glm::dmat4(1)));
        });
    }

private:
    mutable std::vector<std::pair<Viewpoint, Cover>> eyes_;  // A cover has scratch space.
};

}  // namespace sconce::render
