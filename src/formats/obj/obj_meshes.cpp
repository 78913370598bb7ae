#include "formats/obj/obj_meshes.hpp"

#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "core/parallel.hpp"
#include "formats/obj/polygon.hpp"

namespace sconce {
namespace {

void gatherOutline(const ObjFile& file, const ObjFile::Face& face, std::vector<glm::vec3>& outline) {
    outline.clear();
    for (const ObjFile::Corner& corner : file.cornersOf(face)) outline.push_back(file.positions[corner.position]);
}

// Over the whole file, since a smoothing group may span materials.
void addMissingNormals(ObjFile& file) {
    struct Need {
        std::uint32_t corner;
        glm::vec3 faceNormal;
        float weight;
    };
    std::vector<Need> needs;
    std::vector<glm::uvec2> sharers;  // Corners with the same position and group share a normal.
    std::vector<glm::vec3> outline;
    const auto lacksNormal = [&](const ObjFile::Corner& c) {
        return c.normal < 0 || file.normals[c.normal] == glm::vec3(0);
    };
    for (const ObjFile::Part& part : file.parts) {
        for (const ObjFile::Face& face : part.faces) {
            const std::span<const ObjFile::Corner> corners = file.cornersOf(face);
            if (std::none_of(corners.begin(), corners.end(), lacksNormal)) continue;
            gatherOutline(file, face, outline);
            const glm::vec3 normal = polygonNormal(outline);
            for (std::uint32_t i = 0, count = face.cornerCount; i < count; ++i) {
                if (!lacksNormal(corners[i])) continue;
                const bool smooth = face.smoothingGroup != 0;
                const float weight = smooth ? angleBetween(outline[(i + 1) % count] - outline[i],
                                                           outline[(i + count - 1) % count] - outline[i])
                                            : 0;
                needs.push_back({face.firstCorner + i, normal, weight});
                sharers.emplace_back(smooth ? corners[i].position : face.firstCorner, face.smoothingGroup);
            }
        }
    }

    const std::vector<std::uint32_t> first = firstEqual(sharers);
    std::vector<glm::vec3> sums(needs.size(), glm::vec3(0));
    for (std::size_t i = 0; i < needs.size(); ++i) sums[first[i]] += needs[i].faceNormal * needs[i].weight;
    for (std::size_t i = 0; i < needs.size(); ++i) {
        file.corners[needs[i].corner].normal = static_cast<int>(file.normals.size());
        file.normals.push_back(normalizeOr(sums[first[i]], normalizeOr(needs[i].faceNormal, {0, 1, 0})));
    }
}

Mesh buildMesh(const ObjFile& file, const ObjFile::Part& part) {
    // By value, since many exporters write a normal and a UV anew for every corner.
    struct Key {
        int position;
        glm::uvec2 uv;
        glm::uvec3 normal;
    };
    std::vector<Key> keys;
    bool hasUvs = false;
    for (const ObjFile::Face& face : part.faces) {
        for (const ObjFile::Corner& corner : file.cornersOf(face)) {
            hasUvs = hasUvs || corner.uv >= 0;
            const glm::vec2 uv = corner.uv >= 0 ? file.uvs[corner.uv] : glm::vec2(0);
            keys.push_back({corner.position, bitsOf(uv), bitsOf(file.normals[corner.normal])});
        }
    }

    Mesh mesh{.name = part.name};
    std::vector<std::uint32_t> vertices = firstEqual(keys);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (vertices[i] != i) {
            vertices[i] = vertices[vertices[i]];
            continue;
        }
        vertices[i] = static_cast<std::uint32_t>(mesh.positions.size());
        mesh.positions.push_back(file.positions[keys[i].position]);
        mesh.normals.push_back(glm::uintBitsToFloat(keys[i].normal));
        if (hasUvs) mesh.uvs[0].push_back(glm::uintBitsToFloat(keys[i].uv));
        if (!file.colors.empty()) mesh.colors.push_back(file.colors[keys[i].position]);
    }

    std::vector<glm::vec3> outline;
    std::vector<std::uint32_t> triangles;
    std::size_t firstCorner = 0;
    for (const ObjFile::Face& face : part.faces) {
        gatherOutline(file, face, outline);
        triangulate(outline, triangles);
        for (const std::uint32_t corner : triangles) mesh.indices.push_back(vertices[firstCorner + corner]);
        firstCorner += face.cornerCount;
    }
    return mesh;
}

}  // namespace

std::vector<Mesh> buildMeshes(ObjFile& file) {
    addMissingNormals(file);
    std::vector<Mesh> meshes(file.parts.size());
    runJobs(meshes.size(), [&](std::size_t i) { meshes[i] = buildMesh(file, file.parts[i]); });
    return meshes;
}

}  // namespace sconce
