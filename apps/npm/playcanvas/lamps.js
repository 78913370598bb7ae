// The file's dynamic lamps, as PlayCanvas's own lights.
//
// Its light falls as 16 / (distance^2 + 1), which is half the true light at a metre. The level's shaders use the true
// law for the level's lamps alone. All that the falloff is told of a lamp is its range, so that carries a mark.

import * as pc from 'playcanvas';

const FALLOFF_GAIN = 16;
const MARK_MASK = 0xfff, MARK = 0xa5b;  // In the lowest bits of a float.

/** @param {string} chunk PlayCanvas's `falloffInvSquaredPS`. */
export const falloffGlsl = (chunk) => /* glsl */ `
#define getFalloffInvSquared sconceEngineFalloff
${chunk}
#undef getFalloffInvSquared
float getFalloffInvSquared(float range, vec3 offset) {
    if ((floatBitsToUint(range) & ${MARK_MASK}u) != ${MARK}u) return sconceEngineFalloff(range, offset);
    float distanceSquared = max(dot(offset, offset), 1e-4);
    return ${FALLOFF_GAIN}.0 * saturate(1.0 - square(distanceSquared / square(range))) / distanceSquared;
}
`;

/** @param {number} range */
function marked(range) {
    const float = Float32Array.of(range), bits = new Uint32Array(float.buffer);
    bits[0] = bits[0] & ~MARK_MASK | MARK;
    return float[0];
}

/**
 * Switches on the light that the parser has put below a node, and returns what gives it an intensity in glTF's units.
 * @type {(node: pc.Entity) => (intensity: number) => void}
 */
export function makeLamp(node) {
    const light = /** @type {pc.LightComponent} */ (node.findComponent('light'));
    // The parser takes the linear colour for an sRGB one.
    Object.assign(light, {enabled: true, range: marked(light.range), color: new pc.Color().gamma(light.color)});
    const gain = Math.PI * (light.type === 'directional' ? 1 : FALLOFF_GAIN);
    return (intensity) => {
        // PlayCanvas raises an intensity below 1 to the power of 2.2.
        light.intensity = intensity < gain ? (intensity / gain) ** (1 / 2.2) : intensity / gain;
    };
}
