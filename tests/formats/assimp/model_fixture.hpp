#pragma once

#include "../import_fixture.hpp"
#include "assets/animation/rig.hpp"

namespace sconce::test {

/// The text of a file in tests/data/source, in which each of the first texts gives way to its second.
inline std::string editedSource(const std::string& name,
                                std::initializer_list<std::pair<std::string, std::string>> edits = {}) {
    std::string text = readText("tests/data/source/" + name);
    for (const auto& [old, fresh] : edits) text.replace(text.find(old), old.size(), fresh);
    return text;
}

/// The corners of all that stands still and has that name, or any name.
inline std::vector<glm::vec3> cornersOf(const Scene& scene, const std::string& name = {}) {
    std::vector<glm::vec3> corners;
    for (const Instance& instance : scene.instances) {
        if (!name.empty() && instance.name != name) continue;
        const Mesh mesh = transformed(scene.meshes[instance.mesh], instance.worldFromObject);
        for (const std::uint32_t index : mesh.indices) corners.push_back(mesh.positions[index]);
    }
    return corners;
}

/// Each part of the first actor, as its clip has it at that time.
inline std::vector<Mesh> posedParts(const Scene& scene, float time, int clip = 0) {
    const Prefab& prefab = scene.prefabs.at(scene.actors.at(0).prefab);
    std::vector<NodePose> poses;
    poses.reserve(prefab.nodes.size());
    for (const Node& node : prefab.nodes) poses.push_back(node.rest);
    sampleClip(prefab.clips.at(clip), time, poses);
    Posture posture;
    Rig(prefab, scene.meshes).pose(prefab, poses, posture);
    std::vector<Mesh> parts;
    for (const Prefab::Part& part : prefab.parts) {
        const Mesh& mesh = scene.meshes[part.mesh];
        parts.push_back(part.skin >= 0 ? skinned(mesh, posture.skins[part.skin])
                                       : transformed(mesh, matrixOf(posture.nodes[part.node]) * part.nodeFromMesh));
    }
    return parts;
}

inline testing::AssertionResult spans(const Bounds& bounds, const glm::vec3& min, const glm::vec3& max) {
    const testing::AssertionResult low = near(bounds.min, min, 1e-3f);
    return low ? near(bounds.max, max, 1e-3f) : low;
}

inline const Material& materialNamed(const Scene& scene, const std::string& name) {
    const auto found = std::find_if(scene.materials.begin(), scene.materials.end(),
                                    [&](const Material& material) { return material.name == name; });
    return scene.materials.at(found - scene.materials.begin());
}

class ModelFixture : public ImportFixture {
protected:
    /// Cuts the file off at many places before `end`. Each must be refused by name.
    void expectEveryCutRefused(const std::string& name, const std::string& content, std::size_t end) {
        for (std::size_t size = 1; size < end; size += 1 + end / 150)
            EXPECT_TRUE(mentions(errorOfText(name, content.substr(0, size)), {name})) << size << " bytes";
    }

    /// With a byte order mark, Windows' line ends, blank lines and tabs.
    static std::string asSavedOnWindows(const std::string& text) {
        std::string saved = "\xEF\xBB\xBF";
        for (const char letter : text) saved += letter == '\n' ? "\t\r\n\r\n" : std::string(1, letter);
        return saved;
    }
};

}  // namespace sconce::test
