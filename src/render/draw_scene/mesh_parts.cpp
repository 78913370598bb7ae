#include "render/draw_scene/mesh_parts.hpp"

#include "render/draw_scene/joint_buffers.hpp"
#include "render/draw_scene/movers.hpp"
#include "render/lighting/light_source.hpp"
#include "scene/contents.hpp"

namespace sconce::render {

MeshParts::MeshParts(const world::State& world) : world_(world), revisions_(world.revisions()) {
    takeNewContents();
    place(static_);
    place(dynamic_);
}

void MeshParts::update() {
    const world::State::Revisions before = std::exchange(revisions_, world_.revisions());
    const std::size_t staticCount = static_.members.size();
    const bool newContents = revisions_.contents != before.contents;
    if (newContents) takeNewContents();
    if (static_.members.size() != staticCount || revisions_.staticTransforms != before.staticTransforms) place(static_);
    if (newContents || revisions_.transforms != before.transforms) place(dynamic_);
}

void MeshParts::takeNewContents() {
    const Scene& scene = world_.scene;
    while (meshes_.size() < scene.meshes.size()) meshes_.emplace_back(scene.meshes, meshes_.size());
    // A dynamic instance may have been used again, for something else.
    for (Member& member : dynamic_.members) member.style = styleOf(member.instance);
    for (auto i = static_cast<int>(static_.members.size() + dynamic_.members.size());
         i < static_cast<int>(scene.instances.size()); ++i) {
        (scene.instances[i].kind == ObjectKind::Dynamic ? dynamic_ : static_).members.push_back({i, styleOf(i)});
    }
}

int MeshParts::styleOf(int index) {
    const Scene& scene = world_.scene;
    const Instance& instance = scene.instances[index];
    const Mesh& mesh = scene.meshes[instance.mesh];
    const Style style{.material = instance.material,
                      .source = lightSourceOf(scene, instance),
                      .joints = jointCapacityFor(world_.jointRows(index).size()),
                      .tangents = !mesh.tangents.empty(),
                      .secondUvs = !mesh.uvs[1].empty(),
                      .colors = !mesh.colors.empty()};
    const auto [known, isNew] = styleIndices_.try_emplace(style, styles_.size());
    if (isNew) styles_.push_back(style);
    return known->second;
}

void MeshParts::place(Group& group) {
    const Scene& scene = world_.scene;
    group.parts.clear();
    group.bounds.reset();
    for (const Member& member : group.members) {
        const Instance& instance = scene.instances[member.instance];
        if (!instance.visible) continue;
        const glm::dmat4 worldFromObject(instance.worldFromObject);
        Part part{.mesh = &meshes_[instance.mesh],
                  .instance = member.instance,
                  .style = member.style,
                  .mirrored = glm::determinant(glm::dmat3(worldFromObject)) < 0,
                  .moves = instance.kind == ObjectKind::Dynamic && !isDoor(scene, instance)};
        const bool skinned = styles_[member.style].joints > 0;
        for (const MeshPiece& piece : part.mesh->pieces()) {
            part.piece = &piece;
            part.box = boxAround(skinned ? world_.localBounds(member.instance) : piece.bounds, worldFromObject);
            group.parts.push_back(part);
            group.bounds = boxAround(group.bounds.value_or(part.box), part.box);
        }
    }
}

std::optional<Box> MeshParts::bounds() const {
    if (static_.bounds && dynamic_.bounds) return boxAround(*static_.bounds, *dynamic_.bounds);
    return static_.bounds ? static_.bounds : dynamic_.bounds;
}

}  // namespace sconce::render
