// The encodings are those of sconce/lightmap.hpp.
#ifdef BAKED
uniform sampler2D uLightmap;
uniform sampler2D uLightChroma;
uniform sampler2D uLightDirection;
uniform vec3 uLightDecoding;  // Scale, range and bias.

vec3 bakedLight(vec2 uv) {
    vec3 texel = texture(uLightmap, uv).rgb;
#if defined(LIGHT_LOG_RGB)
    return uLightDecoding.x * max(exp2(uLightDecoding.y * texel + uLightDecoding.z) - 1.0, 0.0);
#elif defined(LIGHT_LOG_BRIGHTNESS)
    vec3 light = vec3(uLightDecoding.x * max(exp2(uLightDecoding.y * texel.r + uLightDecoding.z) - 1.0, 0.0));
#ifdef LIGHT_CHROMA
    vec2 chroma = texture(uLightChroma, uv).rg;
    light *= 3.0 * vec3(chroma.r, max(1.0 - chroma.r - chroma.g, 0.0), chroma.g);
#endif
    return light;
#else
    return uLightDecoding.x * texel;
#endif
}
#endif
