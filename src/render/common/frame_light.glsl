// Here and in all shaders, "light" is irradiance / pi: what a white surface that faces it gives off.
// `Lighting` sets these for every program.
uniform vec3 uAmbient;
uniform vec3 uSkyColor;         // With SKY_CUBES, it multiplies them.
uniform float uLightUnderOpenSky;  // With less than this, a spot cannot see all of the sky that it faces.
uniform vec4 uSkyHarmonics[9];  // See sky_light.hpp.
uniform vec3 uSunLight;
uniform float uSunSpread;  // The tangent of its radius.
uniform vec3 uSunRight, uSunUp, uTowardsSun;
uniform vec3 uShade;     // A guess at the baked light that is not the sun's, where moving things shade a lightmap.
uniform vec4 uPlaneUvs;  // A scale and an offset from X and Z.
