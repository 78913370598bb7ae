// The API's options as the command's flags. The command checks their values.

/** @typedef {(value: unknown) => string[]} Spelling */

/** @type {(flag: string) => Spelling} */
const valued = (flag) => (value) => [`--${flag}=${value}`];

/** @type {(ifTrue: string[], ifFalse: string[]) => Spelling} */
const toggled = (ifTrue, ifFalse) => (value) => {
    if (typeof value !== 'boolean') throw new TypeError(`an option that is true or false got a ${typeof value}`);
    return value ? ifTrue : ifFalse;
};

/** @type {Record<string, Spelling>} */
export const HEIGHTMAP_FLAGS = {
    terrainSize: valued('terrain-size'),
    terrainHeight: valued('terrain-height'),
    exaggerate: valued('exaggerate'),
    terrainRgb: toggled(['--terrain-rgb'], []),
    rawWidth: valued('raw-width'),
    smooth: toggled(['--smooth'], ['--no-smooth']),
    water: (height) => height === false ? ['--no-water'] : valued('water')(height),
};

/** @type {Record<string, Spelling>} */
export const GLTF_FLAGS = {plain: toggled(['--plain'], [])};

/** @type {Record<string, Spelling>} */
export const BAKE_FLAGS = {
    quality: valued('quality'),
    atlas: valued('atlas'),
    texelsPerMetre: valued('texels-per-metre'),
    detailTexelsPerMetre: valued('detail-texels-per-metre'),
    keepUvs: toggled(['--keep-uvs'], []),
    samples: valued('samples'),
    bounces: valued('bounces'),
    denoise: valued('denoise'),
    targets: (targets) => [targets].flat().flatMap(valued('target')),
    direction: toggled([], ['--no-direction']),
    threads: valued('threads'),
    seed: valued('seed'),
    cache: toggled([], ['--no-cache']),
    ...HEIGHTMAP_FLAGS,
};

/**
 * @param {object} options
 * @param {Record<string, Spelling>} spellings
 */
export function flagsFor(options, spellings) {
    return Object.entries(options).flatMap(([name, value]) => {
        if (value === undefined) return [];
        if (Object.hasOwn(spellings, name)) return spellings[name](value);
        const known = [...Object.keys(spellings), 'onWarning', 'signal'];
        throw new TypeError(`"${name}" is not an option here; there are ${known.join(', ')}`);
    });
}
