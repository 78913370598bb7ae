#include "formats/baked/glb_writer.hpp"

#include "formats/gltf/glb_meshes.hpp"
#include "formats/scene_file/scene_json.hpp"

namespace sconce {

bool belongsIn(BakedModelLayout layout, const Instance& instance) {
    return instance.actor < 0 && (instance.kind != ObjectKind::Dynamic) == layout.lightmapped;
}

void writeBakedModel(const Scene& scene, BakedModelLayout layout, const std::filesystem::path& path) {
    GlbBuilder glb;
    GlbMeshWriter meshes(glb, scene, layout);
    for (const Instance& instance : scene.instances) {
        if (!belongsIn(layout, instance) || scene.meshes[instance.mesh].indices.empty()) continue;
        Json node = meshes.nodeFor(instance.mesh, instance.material, instance.worldFromObject);
        node["name"] = instance.name;
        Json& extras = node["extras"]["sconce"] = bakeKeysJson(instance);
        if (instance.lightmap >= 0) extras["lightmap"] = instance.lightmap;
        if (!instance.visible) extras["visible"] = false;
        glb.add("nodes", std::move(node));
    }
    glb.save(path);
}

}  // namespace sconce
