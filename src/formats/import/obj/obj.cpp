#include "formats/import/obj/obj.hpp"

#include <algorithm>

#include "assets/meshes/triangle.hpp"
#include "assets/meshes/weld.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "formats/common/files.hpp"
#include "formats/import/common/polygon.hpp"

namespace sconce {
namespace {

void gatherOutline(const ObjFile& file, const ObjFile::Face& face, std::vector<glm::vec3>& outline) {
    outline.clear();
    for (const ObjFile::Corner& corner : file.cornersOf(face)) outline.push_back(file.positions[corner.position]);
}

// A corner without a normal gets that of its smoothing group, which may span materials, or else that of its face.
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

// Corners share a vertex wherever all their attributes agree.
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

// A `mtllib` lists files with spaces between them, but names hold spaces too, escaped or not. So a name ends at ".mtl".
std::vector<std::string> libraryNames(const std::string& list) {
    std::vector<std::string> names(1);
    for (std::size_t i = 0; i < list.size(); ++i) {
        std::string& name = names.back();
        const bool blank = list[i] == ' ' || list[i] == '\t';
        if (list[i] == '"' || list.compare(i, 2, "\\ ") == 0 || (blank && name.empty())) continue;
        if (blank && name.size() > 4 && lowerCase(name.substr(name.size() - 4)) == ".mtl") {
            names.emplace_back();
        } else {
            name += list[i];
        }
    }
    if (names.back().empty()) names.pop_back();
    return names;
}

struct Libraries {
    std::vector<std::filesystem::path> paths;
    bool complete = true;
};

Libraries findLibraries(const ObjFile& file, const std::filesystem::path& path, const WarningSink& warn) {
    Libraries libraries;
    std::set<std::string> seen;
    for (const std::string& list : file.libraries) {
        for (const std::string& name : libraryNames(list)) {
            if (!seen.insert(name).second) continue;
            if (const auto found = findMovedFile(path.parent_path(), name)) {
                libraries.paths.push_back(*found);
            } else {
                warn(utf8Of(path) + ": the material file " + inQuotes(name) + " is missing" + faultInFileName(name));
                libraries.complete = false;
            }
        }
    }
    // A pair of files that was renamed still names its old self.
    if (libraries.paths.empty()) {
        if (const auto twin = findFile(path.parent_path(), utf8Of(path.stem()) + ".mtl"))
            libraries.paths.push_back(*twin);
    }
    return libraries;
}

}  // namespace

Model readObj(const std::filesystem::path& path, const WarningSink& warn) {
    ObjFile file = parseObj(path, warn);
    if (file.parts.empty()) {
        throw Error(utf8Of(path), file.positions.empty()
                                      ? "is not an OBJ model: it has no vertices or faces"
                                      : "has vertices but no faces: it is cut off, or holds only points or curves");
    }
    std::set<std::string> wanted;
    for (const ObjFile::Part& part : file.parts) wanted.insert(foldedName(part.material));
    const Libraries libraries = findLibraries(file, path, warn);
    Scene scene = readMtlFiles(libraries.paths, wanted, warn);
    addMissingNormals(file);
    scene.meshes.resize(file.parts.size());
    runJobs(file.parts.size(), [&](std::size_t i) { scene.meshes[i] = buildMesh(file, file.parts[i]); });

    std::map<std::string, int> byName, byFoldedName;
    for (int i = 0; i < static_cast<int>(scene.materials.size()); ++i) {
        byName.try_emplace(scene.materials[i].name, i);
        byFoldedName.try_emplace(foldedName(scene.materials[i].name), i);
    }
    const auto materialNamed = [&](const std::string& name) {
        if (byName.contains(name)) return byName[name];
        const auto [entry, added] =
            byFoldedName.try_emplace(foldedName(name), static_cast<int>(scene.materials.size()));
        if (!added) return entry->second;
        if (libraries.complete && !name.empty() && name != "(null)" && name != "None") {
            warn(utf8Of(path) + ": no material file defines " + inQuotes(name) + ", so it is plain grey");
        }
        scene.materials.push_back(
            {.name = name.empty() ? "default" : name, .color = file.colors.empty() ? kDefaultObjColor : glm::vec3(1)});
        return entry->second;
    };
    for (const ObjFile::Part& part : file.parts) {
        const int mesh = static_cast<int>(scene.instances.size());
        scene.instances.push_back({.name = part.name, .mesh = mesh, .material = materialNamed(part.material)});
        // ZBrush makes its texture from the paint, and exports both.
        if (file.polypainted && scene.materials[scene.instances.back().material].map(MapSlot::Color))
            scene.meshes[mesh].colors.clear();
    }
    return {std::move(scene)};
}

}  // namespace sconce
