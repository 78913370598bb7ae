// Babylon draws a mesh and all of its instances at once, so what differs between them must be an attribute.

/** @import {Mesh} from '@babylonjs/core/Meshes/mesh.js' */
/** @import {IGLTF} from '@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces.js' */
/** @import {Lightmap} from '../light/schema.js' */
import {Vector4} from '@babylonjs/core/Maths/math.vector.js';
import {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js';
import {InstancedMesh} from '@babylonjs/core/Meshes/instancedMesh.js';

import {EXTENSION} from '../light/level_light.js';

/** Each copy's rectangle of the page. */
export const RECT_ATTRIBUTE = 'sconceRect';

/** @param {IGLTF} gltf Before it is loaded. Copies of a mesh that lie on other pages get a source of their own. */
export function splitByPage({nodes = [], meshes = []}) {
    /** @type {Map<string, number>} */
    const chosen = new Map();
    const taken = new Set();
    for (const node of nodes) {
        /** @type {Lightmap[]} */
        const lightmaps = node.extensions?.[EXTENSION]?.lightmaps ?? [];
        const {mesh} = node, key = JSON.stringify([mesh, lightmaps.map(({page}) => page)]);
        if (mesh === undefined) continue;
        if (!chosen.has(key)) chosen.set(key, taken.has(mesh) ? meshes.push(structuredClone(meshes[mesh])) - 1 : mesh);
        taken.add(mesh);
        node.mesh = chosen.get(key);
    }
}

/** @param {AbstractMesh} mesh The one that has its geometry and its material. */
export function sourceMeshOf(mesh) {
    return mesh instanceof InstancedMesh ? mesh.sourceMesh : /** @type {Mesh} */ (mesh);
}

/** @type {(mesh: AbstractMesh, rects: number[][]) => void} One for each of its thin instances, or else its own. */
export function giveRects(mesh, rects) {
    const source = sourceMeshOf(mesh);
    if (source.hasThinInstances) return source.thinInstanceSetBuffer(RECT_ATTRIBUTE, new Float32Array(rects.flat()), 4);
    if (!source.hasInstances) return;
    if (!source.instancedBuffers) source.registerInstancedBuffer(RECT_ATTRIBUTE, 4);
    mesh.instancedBuffers[RECT_ATTRIBUTE] = Vector4.FromArray(rects[0]);
}

/**
 * An instance whose light is in other textures than its source's needs a draw of its own. Babylon has no switch for
 * that, but does so for one that is mirrored. Returns what undoes it.
 * @type {(mesh: AbstractMesh, sharesLight: () => boolean) => () => void}
 */
export function drawAloneUnless(mesh, sharesLight) {
    if (!(mesh instanceof InstancedMesh)) return () => {};
    mesh._activate = (...parameters) => {
        if (sharesLight()) return InstancedMesh.prototype._activate.apply(mesh, parameters);
        AbstractMesh.prototype._activate.apply(mesh, parameters);
        return mesh._internalAbstractMeshDataInfo._actAsRegularMesh = true;
    };
    return () => Reflect.deleteProperty(mesh, '_activate');
}
