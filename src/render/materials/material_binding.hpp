#pragma once

#include <compare>

#include "render/draw_scene/material_textures.hpp"
#include "render/frame.hpp"
#include "render/lighting/light_source.hpp"

namespace sconce::render {

/// What instances must share to be drawn with the same programs and textures.
struct Style {
    int material = 0;
    int source = kRealTime;  ///< Of its light.
    int joints = 0;          ///< How many the shader has room for.
    // The optional attributes that the mesh has.
    bool tangents = false;
    bool secondUvs = false;
    bool colors = false;

    auto operator<=>(const Style&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// A material as `mesh.vert` and `mesh.frag` take it in one mode, with only the maps and terms that show there.
class MaterialBinding {
public:
    MaterialBinding(const Style& style, Mode mode, const Lighting& lighting, const Context& context,
                    MaterialTextures& textures);

    bool isLit() const { return lit_; }
    /// Whether it takes a volume from `ProbeVolumes`, and cubemaps from `Rooms`.
    bool readsVolume() const { return readsVolume_; }
    bool mirrorsRooms() const { return mirrorsRooms_; }
    /// Whether it is glass that is not plain grey, and so needs a draw in `Mode::Tint` first.
    bool tints() const { return tints_; }

    /// For a set of `LightNeeds`. Making it, the first time, changes the program in use.
    const gpu::Program& program(int needs, const Lighting& lighting);

    /// Sets the uniforms and textures of the program in use.
    void bind(const gpu::Program& program) const;

private:
    struct BoundMap {
        const char* sampler;
        const gpu::Texture* texture;
        gpu::Sampling sampling;
    };

    void addMaps(const Style& style, MaterialTextures& textures);

    const Context& context_;
    Material material_;
    int source_;
    bool lit_;
    bool readsVolume_;
    bool mirrorsRooms_;
    bool tints_;
    Features features_;
    std::array<const gpu::Program*, kLightNeedsCount> programs_{};
    std::vector<BoundMap> maps_;
    /// For each slot, and last for the maps that are placed alike.
    std::array<glm::mat3x2, kMapSlotCount + 1> uvTransforms_{};
};

}  // namespace sconce::render
