// Here and in all shaders, "light" is irradiance / pi: what a white surface that faces it gives off.

// See sun_shadows.hpp.
struct SunMaps {
    vec4 scale;
    vec4 x;
    vec4 y;
    vec4 depth;
};

// See lamp_shadows.hpp.
struct LampMap {
    mat4 fromRelative;
    vec4 texelWidth;
};

const int MOST_LAMP_MAPS = 16;

layout(std140) uniform LightBlock {
    vec3 uAmbient;
    vec3 uSkyColor;  // With SKY_CUBES, it multiplies them.
    vec3 uSunLight;
    float uSunSpread;  // The tangent of its radius.
    vec3 uShade;       // A guess at the baked light that is not the sun's, where moving things shade a lightmap.
    vec4 uPlaneUvs;    // A scale and an offset from X and Z.
    vec4 uSkyHarmonics[9];  // See sky_light.hpp.
    vec3 uSunRight;
    vec3 uSunUp;
    vec3 uTowardsSun;
    SunMaps uLevelMaps;
    SunMaps uMovingMaps;
    SunMaps uGlassMaps;
    LampMap uLampMaps[MOST_LAMP_MAPS];
};
