#include "bake/unwrap/kept/stored_mesh.hpp"

#include <numeric>

#include "assets/meshes/weld.hpp"
#include "bake/geometry/geometry.hpp"
#include "sconce/mesh_tools.hpp"

namespace sconce::baking {
namespace {

// `makeTangents` appends each vertex that it splits off, which differs from its original by the tangent alone.
Mesh withoutTangentSplits(Mesh mesh, int uvSet) {
    struct Key {
        glm::uvec3 position, normal;
        glm::uvec2 uv, lightmapUv;
    };
    std::vector<Key> keys(mesh.positions.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = {bitsOf(mesh.positions[i]), bitsOf(mesh.normals[i]), bitsOf(mesh.uvs[uvSet][i]),
                   bitsOf(mesh.lightmapUvs[i])};
    }
    const std::vector<Index> first = firstEqual(keys);
    std::size_t count = keys.size();
    while (count > 0 && mesh.tangents[count - 1] != mesh.tangents[first[count - 1]]) --count;

    for (Index& vertex : mesh.indices) vertex = vertex < count ? vertex : first[vertex];
    std::vector<Index> kept(count);
    std::iota(kept.begin(), kept.end(), 0);
    selectVertices(mesh, kept);
    mesh.tangents.clear();
    return mesh;
}

}  // namespace

Mesh storedWithKeptUvs(Mesh mesh, const Material& material) {
    mesh.lightmapUvs = keptUvsOf(mesh);
    const Map& normalMap = material.map(MapSlot::Normal);
    if (!normalMap || mesh.tangents.empty() || mesh.uvs[normalMap.uvSet].empty()) return mesh;
    Mesh joined = withoutTangentSplits(mesh, normalMap.uvSet);
    if (joined.positions.size() == mesh.positions.size()) return mesh;

    // Tangents that cannot be made again, bit for bit, came from the file.
    Mesh remade = joined;
    makeTangents(remade, normalMap.uvSet);
    if (remade.indices == mesh.indices && remade.tangents == mesh.tangents) return joined;
    return mesh;
}

}  // namespace sconce::baking
