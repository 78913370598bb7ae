#include "formats/obj/obj.hpp"

#include <algorithm>

#include "core/wording.hpp"
#include "formats/files/files.hpp"
#include "formats/files/names.hpp"
#include "formats/obj/mtl.hpp"
#include "formats/obj/obj_meshes.hpp"

namespace sconce {
namespace {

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
    scene.meshes = buildMeshes(file);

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
