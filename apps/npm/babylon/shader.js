// Puts a level's light into the shaders of Babylon's own materials. For a mesh that no level lights, it all falls away.

/** @import {Variant} from '../light/glsl.js' */
/** @import {LevelLight} from '../light/level_light.js' */
import {surfaceGlsl, uniformsGlsl} from '../light/glsl.js';
import {RECT_ATTRIBUTE} from './instances.js';

export const DEFINES = {SCONCE_VARIANT: 0, SCONCE_BAKED: false, SCONCE_RECTS: false};

/** @type {Map<string, number>} */
const numbers = new Map();

/** @param {string} glsl Babylon tells shaders apart by their defines alone, so each text needs a number. */
export function numberOf(glsl) {
    const number = numbers.get(glsl) ?? numbers.size + 1;
    numbers.set(glsl, number);
    return number;
}

/** @param {string} glsl Babylon breaks lines at semicolons, even within a comment. */
export const withoutComments = (glsl) => glsl.replace(/\/\/.*/g, '');

/** @type {(level: LevelLight, variant: Variant) => {number: number, definitions: string}} For `SCONCE_VARIANT`. */
export function shaderOf(level, variant) {
    const glsl = withoutComments(uniformsGlsl(level) + surfaceGlsl(level, variant)), number = numberOf(glsl);
    return {number, definitions: `#if SCONCE_VARIANT == ${number}\n${glsl}\n#endif\n`};
}

// With multisampling, a pixel's centre may lie beyond its triangle, where the page has another chart.
export const VERTEX = {
    CUSTOM_VERTEX_DEFINITIONS: /* glsl */ `
#ifdef SCONCE_BAKED
centroid out vec2 vSconceUv;
#endif
#ifdef SCONCE_RECTS
in vec4 ${RECT_ATTRIBUTE};
#endif`,
    CUSTOM_VERTEX_MAIN_END: /* glsl */ `
#ifdef SCONCE_RECTS
vSconceUv = uv2 * ${RECT_ATTRIBUTE}.xy + ${RECT_ATTRIBUTE}.zw;
#elif defined(SCONCE_BAKED)
vSconceUv = uv2;
#endif`,
};

const LIGHTMAP_UV = /* glsl */ `
#ifdef SCONCE_BAKED
centroid in vec2 vSconceUv;
#elif SCONCE_VARIANT > 0
const vec2 vSconceUv = vec2(0.0);
#endif`;

// The light is reflected as pbrBlockFinalLitComponents reflects the environment's.
const PBR_LIGHT = /* glsl */ `
#if SCONCE_VARIANT > 0 && !defined(UNLIT)
SconceSurface sconceSurface = SconceSurface(vPositionW, geometricNormalW, normalW, viewDirectionW, vSconceUv, roughness,
    0.0, specularEnvironmentR0);
#ifdef METALLICWORKFLOW
sconceSurface.metallic = reflectivityOut.metallic;
#endif
SconceLight sconce = sconceLight(sconceSurface);
vec3 sconceAlbedo = surfaceAlbedo, sconceClassic = baseColor, sconceGloss = colorSpecularEnvironmentReflectance;
#if defined(ENVIRONMENTBRDF) && defined(MS_BRDF_ENERGY_CONSERVATION)
sconceGloss *= coloredEnergyConservationFactor;
#endif
#ifndef LEGACY_SPECULAR_ENERGY_CONSERVATION
vec3 sconceSpecularShare = baseSpecularEnvironmentReflectance;
#if defined(ENVIRONMENTBRDF) && defined(MS_BRDF_ENERGY_CONSERVATION)
sconceSpecularShare *= baseSpecularEnergyConservationFactor;
#endif
sconceAlbedo *= saturate(1.0 - sconceSpecularShare);
#ifdef SS_REFRACTION
sconceAlbedo *= subSurfaceOut.refractionOpacity;
#endif
#endif
#ifdef SS_REFRACTION
sconceClassic *= subSurfaceOut.refractionOpacity;
#endif
vec3 sconceDiffuse = (SCONCE_PBR ? sconceAlbedo : sconceClassic) * sconce.diffuse;
vec3 sconceMirrored = sconceGloss * sconce.mirrored;
#ifdef CLEARCOAT
sconceSurface.normal = clearcoatOut.clearCoatNormalW;
sconceSurface.roughness = clearcoatOut.clearCoatRoughness;
sconceSurface.metallic = 0.0;
sconceDiffuse *= clearcoatOut.conservationFactor;
sconceMirrored += (1.0 - clearcoatOut.conservationFactor) * sconceLight(sconceSurface).mirrored;
#endif
finalDiffuse += sconceDiffuse * aoOut.ambientOcclusionColor;
finalAmbient += sconceMirrored * aoOut.ambientOcclusionColor + sconce.highlight;
finalEmissive *= SCONCE_EMISSION_GAIN;
#endif`;

const PBR_FOG = /* glsl */ `
#if SCONCE_VARIANT > 0
finalColor.rgb = sconceThroughFog(finalColor.rgb, vPositionW - vEyePosition.xyz);
#endif`;

// A standard material works in gamma space and clamps its light, so ours is added after that.
const STANDARD_LIGHT = /* glsl */ `
#if SCONCE_VARIANT > 0
#ifndef NORMAL
vec3 sconceNormal = normalW;
#elif defined(TWOSIDEDLIGHTING)
vec3 sconceNormal = normalize(gl_FrontFacing ? vNormalW : -vNormalW);
#else
vec3 sconceNormal = normalize(vNormalW);
#endif
SconceLight sconce = sconceLight(SconceSurface(vPositionW, sconceNormal, normalW, viewDirectionW, vSconceUv, 1.0, 0.0,
    vec3(0.0)));
vec3 sconceAlbedo = toLinearSpace(diffuseColor * baseColor.rgb * baseAmbientColor);
color.rgb = toLinearSpace(max(color.rgb, 0.0)) + sconceAlbedo * sconce.diffuse;
color.rgb = toGammaSpace(sconceThroughFog(color.rgb, vPositionW - vEyePosition.xyz));
#endif`;

/** @type {(isPbr: boolean, definitions: string[]) => Record<string, string>} */
export function fragmentCode(isPbr, definitions) {
    return {
        CUSTOM_FRAGMENT_DEFINITIONS: definitions.join('') + LIGHTMAP_UV,
        CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: isPbr ? PBR_LIGHT : '',
        CUSTOM_FRAGMENT_BEFORE_FOG: isPbr ? PBR_FOG : STANDARD_LIGHT,
    };
}
