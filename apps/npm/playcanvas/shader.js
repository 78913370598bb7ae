// Puts a level's light into the shaders of PlayCanvas's own materials, in place of their ambient light and environment.

/** @import {Variant} from '../light/glsl.js' */
/** @import {LevelLight} from '../light/level_light.js' */
/** @import {Material} from '../light/schema.js' */
import * as pc from 'playcanvas';

import {LAMBERT, surfaceGlsl, uniformsGlsl, variantOf} from '../light/glsl.js';
import {EXTENSION} from '../light/level_light.js';
import {RECT_SEMANTIC} from './copies.js';
import {falloffGlsl} from './lamps.js';

const CHUNKS_VERSION = '2.24';  // The PlayCanvas that these are written for. Its debug build warns when they are stale.

// With multisampling, a pixel's centre may lie beyond its triangle, where the page has another chart.
const VERTEX_HEAD = /* glsl */ `
centroid varying vec2 vSconceUv;
#ifdef INSTANCING
attribute vec4 sconceRect;
#endif
`;

const VERTEX_BODY = /* glsl */ `
vSconceUv = vertex_texCoord1;
#ifdef INSTANCING
if (sconceRect.x > 0.0) vSconceUv = vSconceUv * sconceRect.xy + sconceRect.zw;
#endif
`;

/** @param {boolean} isBaked */
const reflectionGlsl = (isBaked) => /* glsl */ `
${isBaked ? 'centroid varying vec2 vSconceUv;' : 'const vec2 vSconceUv = vec2(0.0);'}
uniform float material_reflectivity;
SconceLight sconce;

SconceSurface sconceSurface(vec3 normal, float gloss) {
#ifdef LIT_METALNESS
    float metallic = litArgs_metalness;
#else
    float metallic = sconceMost(litArgs_specularity);
#endif
    return SconceSurface(vPositionW, dVertexNormalW, normal, dViewDirW, vSconceUv, sconceShare(1.0 - gloss),
                         metallic, litArgs_specularity);
}

// For a clear coat or a sheen.
vec3 calcReflection(vec3 direction, float gloss) {
    return sconceLight(sconceSurface(sconceUnit(direction + dViewDirW), gloss)).mirrored;
}

void addReflection(vec3 direction, float gloss) {
    dReflection += vec4(sconce.mirrored, material_reflectivity);
}
`;

// PlayCanvas multiplies a reflection by the head-on reflectance alone, and the diffuse light by the rest. That greys
// rough cloth and dulls a polished floor, so both are scaled for the angle and the roughness beforehand.
// Karis, "Physically Based Shading on Mobile", 2014, with the light that bounces among the microfacets put back.
const AMBIENT = /* glsl */ `
void addAmbient(vec3 normal) {
    SconceSurface s = sconceSurface(normal, litArgs_gloss);
    sconce = sconceLight(s);
#ifdef LIT_SPECULAR
    vec4 fit = s.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * abs(dot(s.normal, s.toEye)))) * fit.x + fit.y;
    vec2 even = vec2(-1.04, 1.04) * grazing + fit.zw;
    vec3 f0 = clamp(s.reflectance, 1e-3, 0.999);
    sconce.mirrored *= max(even.x + even.y / f0, 0.0) * (1.0 + f0 * (1.0 / (even.x + even.y) - 1.0));
    sconce.diffuse *= (SCONCE_PBR ? 1.0 - 0.04 * even.x - even.y : 1.0) / (1.0 - f0);
#endif
    dDiffuseLight += sconce.diffuse;
}
`;

const NO_AMBIENT = /* glsl */ `
void addAmbient(vec3 normal) { sconce = SconceLight(vec3(0.0), vec3(0.0), vec3(0.0)); }
`;

// Glass passes a picture that has been through the fog and the tone mapping already, so that is kept apart to the end.
const GLASS = /* glsl */ `
vec3 sconceDiffuse;
#define addRefraction sconceDiffuse = dDiffuseLight; dDiffuseLight = vec3(0.0); addRefraction
`;

const BEFORE_END = /* glsl */ `
#if defined(LIT_REFRACTION) && defined(LIT_DYNAMIC_REFRACTION)
vec3 sconceTint = litArgs_albedo * (1.0 - sconceSchlick(abs(dot(litArgs_worldNormal, dViewDirW))));
vec3 sconceBehind = sconceTint * dDiffuseLight;
vec3 sconcePassed = sconceTint * litArgs_transmission * (1.0 - litArgs_specularity);
dDiffuseLight = sconceDiffuse * (1.0 - litArgs_transmission);
#else
const vec3 sconceBehind = vec3(0.0), sconcePassed = vec3(0.0);
#endif
dSpecularLight += sconce.highlight;
litArgs_emission *= SCONCE_EMISSION_GAIN;
#define SCONCE_FOGGED(c) sconceThroughFog(c, vPositionW - view_position)
#define addFog(c) (addFog(SCONCE_FOGGED(c)) - sconcePassed * addFog(SCONCE_FOGGED(vec3(0.0))))
#define toneMap(c) (toneMap(c) + sconceBehind)
`;

/** @type {(material: pc.Material | null) => Material | undefined} */
export const keysOf = (material) => Object(material?.getParameter(EXTENSION)).data;

/**
 * Changes the options that one shader is about to be made from, and leaves the material alone.
 * @param {pc.StandardMaterialOptions} options
 * @param {pc.StandardMaterial} material
 * @param {{device: pc.GraphicsDevice, level: LevelLight, light: Variant['light']}} source
 */
export function addLight(options, material, {device, level, light}) {
    const {litOptions: lit, defines} = options;
    if (!defines.has('FORWARD_PASS') || defines.has('PCOUTLINE_PASS')) return;
    const isUnlit = !material.useLighting && !material.useSkybox, isBaked = light !== 'probes';
    const variant = variantOf(light, lit.useSpecular ? keysOf(material) : LAMBERT);

    const {glsl} = lit.shaderChunks = new pc.ShaderChunks().copy(material.shaderChunks);
    lit.shaderChunks.version = CHUNKS_VERSION;
    const engine = pc.ShaderChunks.get(device, pc.SHADERLANGUAGE_GLSL);
    const chunk = (/** @type {string} */ name) => glsl.get(name) ?? engine.get(name) ?? '';

    Object.assign(options, {lightMap: false, lightVertexColor: false, dirLightMap: false});
    Object.assign(lit, {lightMapEnabled: false, dirLightMapEnabled: false, reflectionSource: pc.REFLECTIONSRC_CUBEMAP});
    glsl.set('reflectionCubePS', uniformsGlsl(level) + surfaceGlsl(level, variant) + reflectionGlsl(isBaked));
    glsl.set('ambientPS', isUnlit ? NO_AMBIENT : AMBIENT);
    glsl.set('refractionDynamicPS', chunk('refractionDynamicPS') + GLASS);
    glsl.set('endPS', BEFORE_END + chunk('endPS'));
    if (level.keys.lights.some(({lamp}) => lamp))
        glsl.set('falloffInvSquaredPS', falloffGlsl(chunk('falloffInvSquaredPS')));
    if (!isBaked) return;

    // A lightmap holds the occlusion already.
    Object.assign(options, {forceUv1: true, aoMap: false, aoVertexColor: false, aoDetail: false, aoDetailMap: false});
    lit.useAo = lit.ssao;
    if (lit.useInstancing) lit.userAttributes = {...lit.userAttributes, [RECT_SEMANTIC]: 'sconceRect'};
    glsl.set('litUserDeclarationVS', chunk('litUserDeclarationVS') + VERTEX_HEAD);
    glsl.set('litUserMainEndVS', chunk('litUserMainEndVS') + VERTEX_BODY);
}
