/** @import {Door} from '../light/door.js' */
/** @import {LevelLight} from '../light/level_light.js' */
import * as THREE from 'three';

import {Volume} from '../light/volume.js';

const bounds = new THREE.Box3(), part = new THREE.Box3();
const objectFromWorld = new THREE.Matrix4(), matrix = new THREE.Matrix4();

/** An object, with all below it, that the probes light. */
export class Mover {
    #isDoor;
    #frame = -1;

    /**
     * @param {THREE.Object3D} object
     * @param {LevelLight} level
     * @param {Door} [door]
     */
    constructor(object, level, door) {
        this.object = object;
        this.volume = new Volume(level, door);
        this.#isDoor = door !== undefined;
    }

    /**
     * Fits its volume to where it is now, once in a frame.
     * @param {number} frame
     * @param {THREE.Matrix4} levelFromWorld
     * @param {(mesh: THREE.Mesh) => boolean} owns
     */
    follow(frame, levelFromWorld, owns) {
        if (this.#frame === frame) return;
        this.#frame = frame;
        if (this.#isDoor) return this.volume.follow();
        objectFromWorld.copy(this.object.matrixWorld).invert();
        bounds.makeEmpty();
        this.object.traverseVisible((mesh) => {
            if (!isMesh(mesh) || !owns(mesh)) return;
            // A skinned or an instanced mesh has a box of its own, which three.js keeps until it is set to null.
            const holder = 'boundingBox' in mesh ? /** @type {THREE.SkinnedMesh} */ (mesh) : mesh.geometry;
            if (!holder.boundingBox) holder.computeBoundingBox();
            part.copy(/** @type {THREE.Box3} */ (holder.boundingBox));
            bounds.union(part.applyMatrix4(matrix.multiplyMatrices(objectFromWorld, mesh.matrixWorld)));
        });
        matrix.multiplyMatrices(levelFromWorld, this.object.matrixWorld);
        this.volume.follow(matrix.elements, bounds.min.toArray(), bounds.max.toArray());
    }
}

/** @type {(object: THREE.Object3D) => object is THREE.Mesh} */
export const isMesh = (object) => 'isMesh' in object;
