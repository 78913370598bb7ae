#pragma once

#include <compare>

#include "render/materials/gpu_snippet.hpp"
#include "scene/reflections.hpp"

namespace sconce::render {

/// Whether any of it is drawn as glass.
inline bool isGlass(const Material& material) {
    const bool allMetal =
        material.shading == Shading::Pbr && material.metallic == 1 && !material.map(MapSlot::Metallic);
    return material.transmission > 0 && material.shading != Shading::Unlit && !allMetal;
}

/// Whether it is drawn after all that is opaque, from back to front.
inline bool blends(const Material& material) {
    return material.alphaMode == AlphaMode::Blend || isGlass(material);
}

/// What a material's own shader does to its meshes, beside colouring them.
struct Liveliness {
    float sway = 0;  ///< The furthest that a vertex moves.
    bool bends = false;
    bool shapesShadow = false;  ///< By moving vertices, or by cutting holes.
    bool readsTime = false;

    bool operator==(const Liveliness&) const = default;
};
Liveliness livelinessOf(const Material& material);

/// Whether the two put the same into every shadow map.
bool castSameShadow(const Material& a, const Material& b);

/// What instances must share to be drawn with the same programs and textures.
struct MaterialKey {
    int material = 0;
    int source = kRealTime;  ///< Of its light.
    int joints = 0;          ///< How many the shader has room for.
    int morphs = 0;          ///< The same for morph targets.
    // The optional attributes that the mesh has.
    bool tangents = false;
    bool secondUvs = false;
    bool colors = false;
    bool decal = false;

    auto operator<=>(const MaterialKey&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// A material as `mesh.vert` and `mesh.frag` take it in one mode, with only the maps and terms that show there.
class GpuMaterial {
public:
    /// Uploads the textures that are not yet on the GPU.
    GpuMaterial(const MaterialKey& key, Mode mode, const Context& context, GpuTextures& textures);

    bool isLit() const { return lit_; }
    /// Whether it takes a volume from `ProbeVolumes`, and cubemaps from `RoomCubemaps`.
    bool readsVolume() const { return readsVolume_; }
    bool mirrorsRooms() const { return gloss_.mirrors(); }
    const Gloss& gloss() const { return gloss_; }
    /// Whether it is glass that is not plain grey, and so needs a draw in `Mode::Tint` first.
    bool tints() const { return tints_; }
    /// Whether its maps leave no sampler for the lamps' profiles.
    bool isFull() const { return full_; }

    /// All but those of its light, which differ from draw to draw.
    const Features& features() const { return features_; }
    /// Where a pass keeps the program for a set of `ShaderFlags`. It starts as null.
    const gpu::Program*& programFor(int flags) { return programs_[flags]; }

    /// Sets the uniforms and textures of the program in use. `look` may be null.
    void bind(const gpu::Program& program, const world::Look* look = nullptr) const;

private:
    struct BoundMap {
        const char* sampler;
        const gpu::Texture* texture;
        gpu::Sampling sampling;
    };

    void addMaps(const MaterialKey& key, const Context& context, GpuTextures& textures);

    const Scene& scene_;
    Material material_;
    bool lit_;
    bool readsVolume_;
    Gloss gloss_;
    bool tints_;
    bool full_;
    Features features_;
    std::map<int, const gpu::Program*> programs_;
    std::vector<BoundMap> maps_;
    std::optional<GpuSnippet> snippet_;
    /// For each slot, and last for the maps that are placed alike.
    std::array<glm::mat3x2, kMapSlotCount + 1> uvTransforms_{};
};

}  // namespace sconce::render
