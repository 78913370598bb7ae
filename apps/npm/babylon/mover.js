/** @import {AbstractMesh} from '@babylonjs/core/Meshes/abstractMesh.js' */
/** @import {TransformNode} from '@babylonjs/core/Meshes/transformNode.js' */
/** @import {Door} from '../light/door.js' */
/** @import {LevelLight} from '../light/level_light.js' */
import {Matrix, Vector3} from '@babylonjs/core/Maths/math.vector.js';

import {Volume} from '../light/volume.js';

const least = new Vector3(), most = new Vector3(), point = new Vector3();
const nodeFromWorld = new Matrix(), matrix = new Matrix();

/** A node whose meshes the probes light together. */
export class Mover {
    /** @type {Set<AbstractMesh>} */
    meshes = new Set();
    #node;
    #isDoor;
    #renderId = -1;

    /**
     * @param {TransformNode} node
     * @param {LevelLight} level
     * @param {Door} [door]
     */
    constructor(node, level, door) {
        this.volume = new Volume(level, door);
        this.#node = node;
        this.#isDoor = door !== undefined;
    }

    /** @param {Matrix} levelFromWorld Fits its volume to where it is now, once in each pass. */
    follow(levelFromWorld) {
        const renderId = this.#node.getScene().getRenderId();
        if (this.#renderId === renderId) return;
        this.#renderId = renderId;
        if (this.#isDoor) return this.volume.follow();
        const worldFromNode = this.#node.computeWorldMatrix();
        worldFromNode.invertToRef(nodeFromWorld);
        least.setAll(Infinity);
        most.setAll(-Infinity);
        for (const mesh of this.meshes) {
            if (!mesh.isVisible || !mesh.isEnabled() || mesh.getTotalVertices() === 0) continue;
            mesh.computeWorldMatrix().multiplyToRef(nodeFromWorld, matrix);
            for (const corner of mesh.getBoundingInfo().boundingBox.vectors) {
                Vector3.TransformCoordinatesToRef(corner, matrix, point);
                least.minimizeInPlace(point);
                most.maximizeInPlace(point);
            }
        }
        this.volume.follow(worldFromNode.multiplyToRef(levelFromWorld, matrix).m, least.asArray(), most.asArray());
    }
}
