#include "render/sky/sky_light.hpp"

#include "render/sky/sky_cubes.hpp"

namespace sconce::render {

bool SkyLight::prepare() {
    if (radiance_ || sky_.type == SkyType::Color) return false;
    const SkyCubes cubes = filterSky(sky_);
    radiance_ = gpu::Texture(cubes.radiance);
    irradiance_ = gpu::Texture(std::span(&cubes.irradiance, 1));
    harmonics_ = cubes.harmonics;
    scale_ = cubes.scale;
    return true;
}

void SkyLight::addHarmonics(Features& features) const {
    if (radiance_) features.add("SKY_HARMONICS").constant("HARMONICS", harmonics_);
}

void SkyLight::bind(const gpu::Program& program) const {
    program.set("uSkyRadiance", radiance_);
    program.set("uSkyIrradiance", irradiance_, {.mips = false});
}

}  // namespace sconce::render
