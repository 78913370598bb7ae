// Babylon draws a mesh and all of its instances at once, so what differs between them must be an attribute.

/** @import {Mesh} from '@babylonjs/core/Meshes/mesh.js' */
import {Vector4} from '@babylonjs/core/Maths/math.vector.js';
import {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js';
import {InstancedMesh} from '@babylonjs/core/Meshes/instancedMesh.js';

/** Each copy's rectangle of the page. */
export const RECT_ATTRIBUTE = 'sconceRect';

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
