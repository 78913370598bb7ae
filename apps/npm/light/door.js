/** @import * as Schema from './schema.js' */
/** @import {Vector} from './schema.js' */
import {invert, multiply, transform, turnAndShift, vector} from './matrix.js';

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
        return crossesLeaf(transform(this.leafFromLevel.now, from), transform(this.leafFromLevel.now, to));
    }

    /**
     * How far a probe counts for a point, as far as this door goes.
     * @type {(point: Vector, probe: Vector, takenAsShut: boolean) => number}
     */
    passes(point, probe, takenAsShut) {
        const {shut, before, after} = this.leafFromLevel, openness = takenAsShut ? 0 : this.openness;
        const share = crossesLeaf(transform(shut, point), transform(shut, probe)) ? openness : 1;
        if (openness === 0) return share;
        // A probe that the leaf passes between two baked poses holds a blend of the light on its two sides.
        return this.blocks(point, probe) || crossesLeaf(transform(before, probe), transform(after, probe)) ? 0 : share;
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

/** @type {(a: Vector, b: Vector) => boolean} */
function crossesLeaf(a, b) {
    const WITH_GAP = 1.1;  // So that nothing is seen through the gap around it.
    if (!(a[2] < 0 !== b[2] < 0)) return false;
    const share = a[2] / (a[2] - b[2]);
    return Math.abs(a[0] + (b[0] - a[0]) * share) <= WITH_GAP && Math.abs(a[1] + (b[1] - a[1]) * share) <= WITH_GAP;
}
