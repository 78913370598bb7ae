/** @import * as Schema from './schema.js' */
/** @import {Vector} from './schema.js' */
import {invert, mix, multiply, transform, turnAndShift, vector} from './matrix.js';

export const DOOR_STEPS = 4;

/** A door as it stands. For light, its leaf is a rectangle through the middle of its thickness. */
export class Door {
    openness = 0;
    /** @type {number[]} Takes the leaf from where it is shut to where it is now, in the level's space. */
    motion = [];
    /** @type {Record<'shut' | 'now' | 'before' | 'after', number[]>} The last two are the nearest baked poses. */
    leafFromLevel;

    /** @param {Schema.Door} keys */
    constructor(keys) {
        this.keys = keys;
        const shut = invert(keys.leaf);
        this.leafFromLevel = {shut, now: shut, before: shut, after: shut};
        this.open(0);
    }

    /** @param {number} openness */
    open(openness) {
        const {hinge, axis, angle, slide, leaf} = this.keys;
        const motionAt = (/** @type {number} */ share) =>
            turnAndShift(hinge, axis, angle * share, vector((i) => slide[i] * share));
        const poseAt = (/** @type {number} */ steps) => invert(multiply(motionAt(steps / DOOR_STEPS), leaf));
        const steps = openness * DOOR_STEPS;
        this.openness = openness;
        this.motion = motionAt(openness);
        Object.assign(this.leafFromLevel,
            {now: poseAt(steps), before: poseAt(Math.floor(steps)), after: poseAt(Math.ceil(steps))});
    }

    /** @type {(from: Vector, to: Vector) => boolean} */
    blocks(from, to) {
        return crossesLeaf(this.leafFromLevel.now, from, this.leafFromLevel.now, to);
    }

    /**
     * How far a probe counts for a point, as far as this door goes.
     * @type {(point: Vector, probe: Vector, takenAsShut: boolean) => number}
     */
    passes(point, probe, takenAsShut) {
        const {shut, before, after} = this.leafFromLevel, openness = takenAsShut ? 0 : this.openness;
        const share = crossesLeaf(shut, point, shut, probe) ? openness : 1;
        if (openness === 0) return share;
        // A probe that the leaf passes between two baked poses holds a blend of the light on its two sides.
        return this.blocks(point, probe) || crossesLeaf(before, probe, after, probe) ? 0 : share;
    }

    /** @type {(point: Vector, distance: number) => boolean} Whether its leaf can ever come that near. */
    isWithin(point, distance) {
        const {leaf, hinge, slide, angle} = this.keys;
        const center = vector((i) => leaf[12 + i]), halfSize = Math.hypot(...leaf.slice(0, 11));
        const swing = angle === 0 ? 0 : 2 * Math.hypot(...vector((i) => center[i] - hinge[i]));
        return Math.hypot(...vector((i) => point[i] - center[i])) < distance + 1.1 * halfSize + swing +
            Math.hypot(...slide);
    }
}

/** @type {(leafFromA: number[], a: Vector, leafFromB: number[], b: Vector) => boolean} */
function crossesLeaf(leafFromA, a, leafFromB, b) {
    const WITH_GAP = 1.1;  // So that nothing is seen through the gap around it.
    const before = depthIn(leafFromA, a), after = depthIn(leafFromB, b);
    if (before < 0 === after < 0) return false;
    const [x, y] = mix(transform(leafFromA, a), transform(leafFromB, b), before / (before - after));
    return Math.abs(x) <= WITH_GAP && Math.abs(y) <= WITH_GAP;
}

/** @type {(leafFromLevel: number[], point: Vector) => number} */
function depthIn(m, point) {
    return m[2] * point[0] + m[6] * point[1] + m[10] * point[2] + m[14];
}
