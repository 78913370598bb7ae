#include "render/draw_scene/culler.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "render/draw_scene/draw_scene.hpp"
#include "world/particles/particle_system.hpp"

namespace sconce::render {
namespace {

// These bound the work. Stopping early only hides less.
constexpr float kLeastShareOfPicture = 1.0f / 4000;
constexpr int kMostCandidates = 3000;
constexpr std::size_t kMostCuts = 2000;

// Hidden triangles between two runs are drawn too, if there are fewer than are worth a call.
constexpr std::size_t kMostTrianglesInGap = 24;

bool isSameView(const Viewpoint& a, const Viewpoint& b) {
    return a.eye() == b.eye() && a.rows() == b.rows() && a.clipFromRelative() == b.clipFromRelative();
}

glm::dvec3 placeOf(const Viewpoint& viewpoint) {
    return viewpoint.eye() + glm::dvec3(viewpoint.lookingFrom());
}

// The width of a pixel at that distance. A wide view stretches its edges, and so gets less.
float pixelAt(const Viewpoint& viewpoint, float distance) {
    const float angle = 2 * viewpoint.halfExtent().y / static_cast<float>(viewpoint.rows());
    if (viewpoint.isOrthographic()) return angle;
    return distance * angle / std::max(glm::length(viewpoint.reach()), 1.0f);
}

}  // namespace

void Culler::beginFrame() {
    sights_.clear();
    outlook_ = {};
    if (std::exchange(lightsSeen_, world_.changes.lights.latest()) == world_.changes.lights.latest()) return;
    shadingLights_.clear();
    for (const Light& light : world_.scene.lights) {
        if (light.mode == LightMode::Dynamic && isLamp(light) && hasShadowMap(light) && light.level > 0)
            shadingLights_.push_back({.type = light.type, .position = light.position, .range = light.range});
    }
}

const std::vector<DrawItem>& Culler::cull(const Viewpoint& viewpoint, Casters casters, Seer seer) {
    for (const Sight& sight : sights_) {
        if (sight.casters == casters && sight.seer == seer && isSameView(sight.viewpoint, viewpoint))
            return sight.items;
    }
    Sight& sight = sights_.emplace_back(Sight{viewpoint, casters, seer});
    const bool keepsOutlook =
        seer == Seer::Eye && (world_.scene.water || !world::State::systemsOf(world_.particles).empty());
    Cover* cover = covers_.data();
    for (const Viewpoint& eye : viewpoint.eyes()) {
        cover->reset(eye);
        if (!eye.isOrthographic() && seer != Seer::LightInBulb) addOccluders({eye, casters, seer}, *cover);
        if (keepsOutlook) outlook_.add(eye, *cover);
        ++cover;
    }
    addItems(sight);
    return sight.items;
}

// From the largest in view to the smallest, and none from where the earlier ones hide.
void Culler::addOccluders(const Sight& sight, Cover& cover) {
    const Cover::Space world = cover.spaceOf(glm::dmat4(1));
    candidates_.clear();
    for (const BoxTree* tree : scene_.trees()) offer(sight, {.tree = tree});
    for (int count = 0; !candidates_.empty() && count < kMostCandidates && cover.size() < kMostCuts; ++count) {
        std::pop_heap(candidates_.begin(), candidates_.end());
        const auto [size, tree, index, owner] = candidates_.back();
        candidates_.pop_back();
        const BoxTree::Node& node = (*tree)[index];
        if (node.item >= 0 && owner != nullptr) {
            addOccluder(sight, *owner, node, cover);
        } else if (node.item >= 0) {
            const DrawInstance& instance = scene_.at(node.item);
            if (hidesThings(sight, instance))
                offer(sight, {.tree = &scene_.meshOf(instance).occluderTree(), .owner = &instance});
        } else if (node.box &&
                   !cover.hides(*node.box, owner != nullptr ? cover.spaceOf(owner->worldFromObject) : world)) {
            for (const int child : {index + 1, node.second}) offer(sight, {0, tree, child, owner});
        }
    }
}

void Culler::offer(const Sight& sight, Candidate candidate) {
    if (candidate.tree->empty()) return;
    const BoxTree::Node& node = (*candidate.tree)[candidate.node];
    if (!node.box || node.weight == 0) return;
    const DrawInstance* owner = candidate.owner;
    const Viewpoint& viewpoint = sight.viewpoint;
    const Box box = owner != nullptr ? owner->placed(*node.box) : *node.box;
    const float area = node.weight * (owner != nullptr ? square(owner->stretch) : 1);
    candidate.size = area / (square(box.distanceTo(placeOf(viewpoint))) + std::numeric_limits<float>::min());
    const float picture = 4 * viewpoint.halfExtent().x * viewpoint.halfExtent().y;
    // A light's picture may be far wider than anything in it.
    if (!(candidate.size > kLeastShareOfPicture * std::min(picture, 4.0f))) return;
    if (!viewpoint.sees(box) || viewpoint.isBehindMirror(box)) return;
    candidates_.push_back(candidate);
    std::push_heap(candidates_.begin(), candidates_.end());
}

bool Culler::hidesThings(const Sight& sight, const DrawInstance& instance) const {
    return instance.isAmong(sight.casters) && isOpaque(scene_.materialOf(instance)) && !instance.liveliness.bends &&
           (sight.seer == Seer::Eye ? !world_.isCutAway(instance.index) : instance.castsShadow);
}

void Culler::addOccluder(const Sight& sight, const DrawInstance& owner, const BoxTree::Node& leaf, Cover& cover) {
    const Occluder& occluder = scene_.meshOf(owner).occluders()[leaf.item];
    if (occluder.lostAt > 0 && sight.seer == Seer::Eye) {
        const Box box = owner.placed(leaf.box.value_or(Box()));
        const float farthest = glm::length(glm::vec3(glm::abs(box.center - placeOf(sight.viewpoint))) + box.halfSize);
        if (pixelAt(sight.viewpoint, farthest) >= occluder.lostAt * owner.stretch) return;
    }
    cover.add(occluder.corners, cover.spaceOf(owner.worldFromObject),
              sight.seer != Seer::Eye || scene_.materialOf(owner).doubleSided);
}

std::array<Cover::Space, 2> Culler::spacesOf(const Sight& sight, const glm::dmat4& worldFromObject) const {
    std::array<Cover::Space, 2> spaces{};
    for (std::size_t i = 0; i < sight.viewpoint.eyes().size(); ++i) spaces[i] = covers_[i].spaceOf(worldFromObject);
    return spaces;
}

bool Culler::anEyeSees(const Sight& sight, const Box& box, const Box& inSpace,
                       const std::array<Cover::Space, 2>& spaces) {
    const std::span<const Viewpoint> eyes = sight.viewpoint.eyes();
    for (std::size_t i = 0; i < eyes.size(); ++i) {
        if (eyes[i].sees(box) && !eyes[i].isBehindMirror(box) && !covers_[i].hides(inSpace, spaces[i])) return true;
    }
    return false;
}

void Culler::addItems(Sight& sight) {
    const std::array<Cover::Space, 2> world = spacesOf(sight, glm::dmat4(1));
    const auto shows = [&](const Box& box) { return anEyeSees(sight, box, box, world); };
    instances_.clear();
    std::map<int, int> placements;  // In view, by mesh.
    for (const BoxTree* tree : scene_.trees()) {
        tree->forEach(shows, [&](int index) {
            if (!scene_.at(index).isAmong(sight.casters) || (sight.seer == Seer::Eye && world_.isCutAway(index)))
                return;
            instances_.push_back(index);
            ++placements[scene_.at(index).mesh];
        });
    }
    std::sort(instances_.begin(), instances_.end());

    for (const int index : instances_) {
        DrawInstance& instance = scene_.at(index);
        const GpuMesh& mesh = scene_.meshOf(instance);
        constexpr int kFewPlacements = 4;
        if (!instance.panes.empty()) {
            for (const Pane& pane : instance.panes) {
                if (shows(pane.box)) sight.items.push_back({&instance, pane.range, pane.box});
            }
        } else if (mesh.clusters().size() == 1 || instance.liveliness.bends ||
                   placements[instance.mesh] > std::max(mesh.callsToDraw(), kFewPlacements)) {
            const std::size_t level = levelOf(sight, instance, mesh.whole(), instance.box);
            sight.items.push_back({&instance, mesh.whole().levels[level].range, instance.box});
        } else {
            addClusters(sight, instance);
        }
    }
}

// Neighbours at the same level of detail make one item.
void Culler::addClusters(Sight& sight, DrawInstance& instance) {
    const GpuMesh& mesh = scene_.meshOf(instance);
    const std::array<Cover::Space, 2> spaces = spacesOf(sight, instance.worldFromObject);
    const auto shows = [&](const Box& inMesh) { return anEyeSees(sight, instance.placed(inMesh), inMesh, spaces); };
    clusters_.clear();
    mesh.clusterTree().forEach(shows, [&](int cluster) { clusters_.push_back(cluster); });
    std::sort(clusters_.begin(), clusters_.end());

    std::optional<std::size_t> levelBefore;
    for (const int index : clusters_) {
        const Cluster& cluster = mesh.clusters()[index];
        const Box box = instance.placed(cluster.box);
        const std::size_t level = levelOf(sight, instance, cluster, box);
        const gpu::IndexRange& range = cluster.levels[level].range;
        if (std::exchange(levelBefore, level) == level) {
            DrawItem& last = sight.items.back();
            const std::size_t joined = range.first + range.count - last.range.first;
            if (joined <= 3 * kTrianglesPerCall && joined - range.count - last.range.count <= 3 * kMostTrianglesInGap) {
                last.range.count = joined;
                last.box = boxAround(last.box, box);
                continue;
            }
        }
        sight.items.push_back({&instance, range, box});
    }
}

std::size_t Culler::levelOf(const Sight& sight, const DrawInstance& instance, const Cluster& cluster,
                            const Box& box) const {
    if (cluster.levels.size() == 1 || sight.seer != Seer::Eye || instance.liveliness.bends) return 0;
    const float distance = box.distanceTo(placeOf(sight.viewpoint));
    float allowed = pixelAt(sight.viewpoint, distance);
    // A surface that sank by more than a texel of a shadow map would be shaded by its own full detail.
    constexpr float kShadowTexel = 1.0f / 1024;
    for (const Light& light : shadingLights_) {
        const bool sun = light.type == LightType::Directional;
        const float reach = sun ? (sight.viewpoint.isOrthographic() ? 0 : distance) : box.distanceTo(light.position);
        if (sun || light.range <= 0 || reach < light.range) allowed = std::min(allowed, kShadowTexel * reach);
    }
    std::size_t level = 0;
    while (level + 1 < cluster.levels.size() && cluster.levels[level + 1].error * instance.stretch <= allowed) ++level;
    return level;
}

}  // namespace sconce::render
