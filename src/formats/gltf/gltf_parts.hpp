#pragma once

#include <functional>

#include "formats/gltf/gltf_file.hpp"
#include "formats/model/model.hpp"

// Each kind of thing that a glTF file holds, for the readers of models and of baked levels.

namespace sconce {

/// For each of a file's nodes, its index in a prefab, or -1 if it is not part of that.
using NodeNumbers = std::vector<int>;

/// Undoes a URI's percent escapes.
std::string decodeUri(std::string_view uri);

/// The nodes below `roots`, parents first. Throws where they do not form trees.
std::vector<int> walkNodes(const GltfFile& file, const std::vector<int>& roots);

std::vector<int> parentlessNodes(const GltfFile& file);

/// Where a node is within its parent.
glm::dmat4 localTransformOf(const GltfFile& file, int nodeIndex);
NodePose localPoseOf(const GltfFile& file, int nodeIndex);

/// The most that any of its primitives has.
std::size_t targetCountOf(const tinygltf::Mesh& mesh);

/// One for each morph target of the node's mesh: the node's own, or else the mesh's.
std::vector<float> startingWeightsOf(const GltfFile& file, int nodeIndex);

// With EXT_mesh_gpu_instancing, one node draws its mesh many times.

/// The accessor of each of the copies' attributes, by its name.
std::map<std::string, int> copyAttributesOf(const GltfFile& file, int node);

/// How many times the node draws its mesh, from the accessors' counts alone.
std::size_t copyCountOf(const GltfFile& file, int node);

/// Where each copy is within the node. One without the extension has a single copy, at its origin.
std::vector<glm::mat4> readCopies(const GltfFile& file, int node);

/// Each copy's value of an attribute, which is `otherwise` if the node lacks it.
template <class Value>
std::vector<Value> readCopyAttribute(const GltfFile& file, int node, const std::string& name, const Value& otherwise) {
    const std::map<std::string, int> accessors = copyAttributesOf(file, node);
    const std::size_t count = copyCountOf(file, node);
    return accessors.contains(name) ? readAccessor<Value>(file, accessors.at(name)) : std::vector(count, otherwise);
}

Skin readSkin(const GltfFile& file, int index, const NodeNumbers& numbers);

/// Leaves out the channels of other nodes, and those that animate anything but a node.
Clip readClip(const GltfFile& file, int index, const NodeNumbers& numbers);

struct PrimitiveOptions {
    std::array<int, 2> uvSets{0, 1};  ///< The `TEXCOORD_n` that become the mesh's two UV sets.
    int lightmapUvs = -1;             ///< The same for its lightmap UVs, if any.
    std::size_t jointCount = 0;       ///< Of its skin. Without one, its joints are not read.
};

/// The primitive's triangles, with no morph targets or as many as its mesh has. Points and lines give an empty mesh.
Mesh readPrimitive(const GltfFile& file, int meshIndex, const tinygltf::Primitive& primitive,
                   const PrimitiveOptions& options);

struct GltfMaterial {
    Material material;
    std::array<int, 2> uvSets{0, 1};  ///< The `TEXCOORD_n` that its maps mean by UV sets 0 and 1.
    bool hasTooManyUvSets = false;
    /// Its colour, specular and gloss and their maps are then KHR_materials_pbrSpecularGlossiness's, to be converted.
    bool isSpecularGlossiness = false;
    Map translucencyMap, translucentColorMap;  ///< Their means are yet to multiply the material's values.
};

/// -1 gives glTF's default material. `textureOf` is given the index of an image, and returns one into
/// `Scene::textures`.
GltfMaterial readGltfMaterial(const GltfFile& file, int index, const std::function<int(int)>& textureOf);

/// Makes those of the scene's materials metallic-roughness, with new textures where factors alone cannot do that.
/// Their textures must have been decoded.
void convertSpecularGlossiness(Scene& scene, const std::vector<int>& materials, const std::string& where);

/// Blender's exporter converts lamps from watts to lumens unless it is told not to, leaves emission in watts, and does
/// not say which it did.
LightUnits lightUnitsOf(const GltfFile& file);

Light readPunctualLight(const GltfFile& file, int index, const glm::mat4& worldFromLight);

}  // namespace sconce
