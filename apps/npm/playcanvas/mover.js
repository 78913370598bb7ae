/** @import {Door} from '../light/door.js' */
/** @import {LevelLight} from '../light/level_light.js' */
import * as pc from 'playcanvas';

import {vector} from '../light/matrix.js';
import {Volume} from '../light/volume.js';

const bounds = new pc.BoundingBox(), part = new pc.BoundingBox();
const objectFromWorld = new pc.Mat4(), matrix = new pc.Mat4();

/** An entity, with meshes below it that the probes light together. */
export class Mover {
    /** @type {Set<pc.MeshInstance>} */
    instances = new Set();
    #entity;
    #isDoor;
    #frame = -1;

    /**
     * @param {pc.Entity} entity
     * @param {LevelLight} level
     * @param {Door} [door]
     */
    constructor(entity, level, door) {
        this.#entity = entity;
        this.#isDoor = door !== undefined;
        this.volume = new Volume(level, door);
    }

    /** @type {(frame: number, levelFromWorld: pc.Mat4) => void} Fits its volume to where it is now, once in a frame. */
    follow(frame, levelFromWorld) {
        if (this.#frame === frame) return;
        this.#frame = frame;
        if (this.#isDoor) return this.volume.follow();
        const shown = [...this.instances].filter(({mesh, visible, node}) => mesh && visible && node.enabled);
        if (shown.length === 0) return;
        // Of a mesh that bends or has copies, PlayCanvas has only a box along the world's axes.
        const isRigid = !shown.some((each) => each.skinInstance || each.morphInstance || each.instancingData);
        const worldFromObject = isRigid ? this.#entity.getWorldTransform() : pc.Mat4.IDENTITY;
        objectFromWorld.invert(worldFromObject);
        shown.forEach((instance, i) => {
            matrix.mul2(objectFromWorld, instance.node.getWorldTransform());
            if (isRigid) part.setFromTransformedAabb(/** @type {pc.Mesh} */ (instance.mesh).aabb, matrix);
            else part.copy(instance.aabb);
            if (i === 0) bounds.copy(part); else bounds.add(part);
        });
        const [least, most] = [bounds.getMin(), bounds.getMax()].map(({x, y, z}) => vector((i) => [x, y, z][i]));
        this.volume.follow(matrix.mul2(levelFromWorld, worldFromObject).data, least, most);
    }
}
