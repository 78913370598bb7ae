#pragma once

#include <deque>

#include "render/reflections/mirror_choice.hpp"

namespace sconce::render {

/// The picture in the mirrors of one plane, for `Instance::planarReflection`.
class PlanarMirror {
public:
    explicit PlanarMirror(const Context& context) : context_(context) {}

    /// The part of a view that the picture covers, and the same in the mirror.
    struct Views {
        Viewpoint direct, mirrored;
    };

    Views begin(const Viewpoint& viewpoint, const MirrorInView& mirror);
    /// Draw the depth of the direct view into the first of these, unless it `isPlain`. Then draw the mirrored view
    /// into the second.
    void bindDirectView() const { distances_->bind(); }
    void bindMirroredView() const { view_->bind(); }
    void finish(const Views& views);

    bool isPlain() const { return mirror_.plain; }
    bool serves(const FlatFace& face, const glm::dvec3& place) const { return mirror_.serves(face, place); }
    /// Needs the program in use.
    void bind(const gpu::Program& program) const;

private:
    const Context& context_;
    MirrorInView mirror_;
    std::optional<gpu::Target> view_;
    // These two are multiplied by their alpha, which is 0 where the mirror is hidden. See `mirror_mask.frag`.
    std::optional<gpu::Target> picture_;
    std::optional<gpu::Target> distances_;
    glm::mat4 clipFromRelative_{1};
    glm::vec4 scales_{0};
};

/// The pictures of one frame. Each keeps its targets for the next.
class PlanarMirrors {
public:
    explicit PlanarMirrors(const Context& context) : context_(context) {}

    void clear() { count_ = 0; }
    PlanarMirror& add();

    /// For an item that `isPlanarMirror`. Null if it has none in this frame.
    const PlanarMirror* pictureOf(const DrawItem& item) const;

private:
    const Context& context_;
    std::deque<PlanarMirror> pictures_;
    std::size_t count_ = 0;
};

}  // namespace sconce::render
