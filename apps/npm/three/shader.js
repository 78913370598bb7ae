// Puts a level's light into the shaders of three.js's own materials, in place of their lightmap and environment.

/** @import {WebGLProgramParametersWithUniforms} from 'three' */
/** @import {Variant} from '../light/glsl.js' */
/** @import {LevelLight} from '../light/level_light.js' */
import {surfaceGlsl, uniformsGlsl} from '../light/glsl.js';

/** For an InstancedMesh, each copy's rectangle of the page. */
export const RECT_ATTRIBUTE = 'sconceRect';

// With multisampling, a pixel's centre may lie beyond its triangle, where the page has another chart.
const VERTEX_HEAD = /* glsl */ `
centroid out vec2 vSconceUv;
#ifdef USE_INSTANCING
in vec4 ${RECT_ATTRIBUTE};
#endif`;

const VERTEX_BODY = /* glsl */ `
vSconceUv = uv1;
#ifdef USE_INSTANCING
if (${RECT_ATTRIBUTE}.x > 0.0) vSconceUv = uv1 * ${RECT_ATTRIBUTE}.xy + ${RECT_ATTRIBUTE}.zw;
#endif`;

/** @type {(uv: string) => string} */
const fragmentBody = (uv) => /* glsl */ `
SconceSurface sconceSurface =
    SconceSurface(geometryPosition, nonPerturbedNormal, geometryNormal, geometryViewDir, ${uv},
#ifdef STANDARD
    roughnessFactor, metalnessFactor, mix(material.specularColor, diffuseColor.rgb, metalnessFactor));
#else
    1.0, 0.0, vec3(0.0));
#endif
SconceLight sconce = sconceLight(sconceSurface);
reflectedLight.directSpecular += sconce.highlight;
totalEmissiveRadiance *= SCONCE_EMISSION_GAIN;
#ifdef STANDARD
if (!SCONCE_PBR) reflectedLight.indirectDiffuse += diffuseColor.rgb * sconce.diffuse;
else irradiance += PI * sconce.diffuse;
radiance += sconce.mirrored;
#else
irradiance += PI * sconce.diffuse;
#endif
#ifdef USE_CLEARCOAT
sconceSurface.normal = geometryClearcoatNormal;
sconceSurface.roughness = material.clearcoatRoughness;
sconceSurface.metallic = 0.0;
clearcoatRadiance += sconceLight(sconceSurface).mirrored;
#endif`;

/** @type {(source: string, chunk: string, change: (line: string) => string) => string} */
export function atChunk(source, chunk, change) {
    const line = `#include <${chunk}>`;
    if (!source.includes(line)) throw new Error(`Sconce cannot light a shader that has no ${line}`);
    return source.replace(line, () => change(line));
}

/** @type {(shader: WebGLProgramParametersWithUniforms, level: LevelLight, variant: Variant) => void} */
export function addLight(shader, level, variant) {
    const isBaked = variant.light !== 'probes';
    let fragment = atChunk(shader.fragmentShader, 'common', (line) => [line, uniformsGlsl(level),
        surfaceGlsl(level, variant), isBaked ? 'centroid in vec2 vSconceUv;' : ''].join('\n'));
    fragment = atChunk(fragment, 'lights_fragment_maps', () => fragmentBody(isBaked ? 'vSconceUv' : 'vec2(0.0)'));
    fragment = atChunk(fragment, 'opaque_fragment',
        (line) => `outgoingLight = sconceThroughFog(outgoingLight, vViewPosition);\n${line}`);
    // A lightmap holds the occlusion already.
    shader.fragmentShader = isBaked ? fragment.replace('#include <aomap_fragment>', '') : fragment;
    if (!isBaked) return;
    shader.vertexShader = atChunk(atChunk(shader.vertexShader, 'common', (line) => line + VERTEX_HEAD),
        'uv_vertex', (line) => line + VERTEX_BODY);
}
