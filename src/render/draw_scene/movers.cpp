#include "render/draw_scene/movers.hpp"

#include "scene/contents.hpp"

namespace sconce::render {

Movers::Changes Movers::update() {
    const world::State::Revisions& now = world_.revisions();
    const bool all = !revisions_ || revisions_->materials != now.materials;
    Changes changes{.level = all || revisions_->staticTransforms != now.staticTransforms,
                    .movers = all || revisions_->transforms != now.transforms || revisions_->contents != now.contents};
    revisions_ = now;
    if (!changes.movers) return changes;

    const Scene& scene = world_.scene;
    for (; instancesSeen_ < scene.instances.size(); ++instancesSeen_) {
        if (scene.instances[instancesSeen_].kind == ObjectKind::Dynamic)
            dynamic_.push_back(static_cast<int>(instancesSeen_));
    }
    boxes_.clear();
    std::swap(doors_, doorsBefore_);
    doors_.clear();
    for (const int index : dynamic_) {
        const Instance& instance = scene.instances[index];
        const Bounds bounds = instance.visible ? world_.localBounds(index) : Bounds();
        if (bounds.empty()) continue;
        if (isDoor(scene, instance)) {
            doors_.push_back(instance.worldFromObject);
        } else {
            boxes_.push_back(boxAround(bounds, instance.worldFromObject));
        }
    }
    everAny_ |= !boxes_.empty();
    changes.level |= doors_ != doorsBefore_;
    return changes;
}

}  // namespace sconce::render
