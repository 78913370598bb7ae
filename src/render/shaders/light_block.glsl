// Here and in all shaders, "light" is irradiance / pi: what a white surface that faces it gives off.
layout(std140) uniform LightBlock {
    vec3 uAmbient;
    vec3 uSkyColor;  // With SKY_CUBES, it multiplies them.
    vec3 uTowardsSun;
    vec3 uSunLight;
    mat4 uSunFromRelative;
    vec4 uCascadeEnds;
    vec4 uCascades[4];  // The offset and scale that give UVs, and a texel's width.
    mat4 uSpotMapFromRelative[16];
};
