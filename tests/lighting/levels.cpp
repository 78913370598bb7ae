#include "levels.hpp"

#include <glm/ext/matrix_transform.hpp>

#include "sconce/shapes.hpp"

namespace sconce::test {

Material lambert(const glm::vec3& albedo) {
    return {.shading = Shading::Lambert, .color = albedo};
}

void addRoom(Scene& scene, const Bounds& box, const Material& material) {
    Mesh mesh = makeBox(box.min, box.max);
    flipFaces(mesh);
    addObject(scene, mesh, material);
}

Scene roomsInARow(int count) {
    Scene scene;
    addRoom(scene, {{0, 0, -2}, {kRoomLength * static_cast<float>(count), kRoomHeight, 2}});
    for (int room = 1; room < count; ++room) {
        const float x = kRoomLength * static_cast<float>(room);
        Mesh wall = makeBox({x - 0.1f, 0, -2}, {x + 0.1f, kRoomHeight, -0.6f});
        append(wall, makeBox({x - 0.1f, 0, 0.6f}, {x + 0.1f, kRoomHeight, 2}));
        append(wall, makeBox({x - 0.1f, 2.2f, -0.6f}, {x + 0.1f, kRoomHeight, 0.6f}));
        addObject(scene, wall, lambert(glm::vec3(0.6f)));
    }
    scene.camera = {.position = {1, 1.5f, 0}, .lookAt = {4, 1, 0}};
    return scene;
}

Actor& addDoor(Scene& scene, int afterRoom) {
    scene.prefabs.push_back(
        {.parts = {{static_cast<int>(scene.meshes.size()), static_cast<int>(scene.materials.size())}}});
    scene.meshes.push_back(makeBox({-0.03f, 0, -0.6f}, {0.03f, 2.2f, 0.6f}));
    scene.materials.push_back(lambert(glm::vec3(0.8f)));
    return scene.actors.emplace_back(
        Actor{.name = std::to_string(afterRoom),
              .prefab = static_cast<int>(scene.prefabs.size()) - 1,
              .worldFromPrefab = glm::translate(glm::mat4(1), {kRoomLength * static_cast<float>(afterRoom + 1), 0, 0}),
              .door = Door{.slide = {0, 2.2f, 0}}});
}

Light lampAt(const glm::vec3& position, float intensity) {
    return {.intensity = intensity, .position = position};
}

Scene baked(Scene scene, const BakeOptions& options) {
    return sceneFor(bake(std::move(scene), options));
}

glm::vec3 meanOf(const HdrImage& image) {
    glm::vec3 sum(0);
    for (const glm::vec4& pixel : image.pixels) sum += glm::vec3(pixel);
    return sum / static_cast<float>(image.pixels.size());
}

}  // namespace sconce::test
