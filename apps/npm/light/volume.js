/** @import {Door} from './door.js' */
/** @import {LevelLight} from './level_light.js' */
/** @import {Picture} from './picture.js' */
/** @import {Vector} from './schema.js' */
import {axisLength, boxMatrix, clamp, invert, mix, multiply, rowsOf, transform, vector} from './matrix.js';
import {packHalf} from './picture.js';
import {BEAM, ProbeSum, TO_LAMP} from './probe_sum.js';

/** The most points along each side. Their texture is this wide and high, and six times as deep. */
export const VOLUME_SIDE = 4;
const COPIES = 6, POINTS = VOLUME_SIDE ** 3;
const THINNEST = 0.02;  // In probe spacings: a flat thing gets a volume this thick.

/** The probes' light around one moving thing, on a small grid of its own that a shader reads for each pixel. */
export class Volume {
    /** @type {Picture<Uint16Array>} */
    picture = {
        format: 'rgba16f',
        mips: [{width: VOLUME_SIDE, height: POINTS * COPIES / VOLUME_SIDE, data: new Uint16Array(4 * POINTS * COPIES)}],
        slices: VOLUME_SIDE * COPIES,
        unit: 1,
        version: 0,
    };
    /** The first four vectors of `sconceObject`. */
    uniforms = new Float32Array(16);
    #level;
    #door;
    /** @type {number[]} From the cube between -1 and 1. */
    #levelFromBox = [];
    #lightVersion = -1;

    /**
     * @param {LevelLight} level
     * @param {Door} [door] If the thing is its leaf.
     */
    constructor(level, door) {
        this.#level = level;
        this.#door = door;
    }

    /**
     * Lights it again, if it has moved or the level's light has changed. A door's leaf needs no arguments.
     * @param {ArrayLike<number>} [levelFromObject]
     * @param {Vector} [least] With `most`, its bounds in its own space.
     * @param {Vector} [most]
     */
    follow(levelFromObject = [], least = [0, 0, 0], most = least) {
        const {probes: {keys: {spacing}}, switches} = this.#level, door = this.#door;
        const halfSize =
            vector((i) => Math.max(most[i] - least[i], THINNEST * spacing / axisLength(levelFromObject, i)) / 2);
        const box = door ? multiply(door.motion, door.keys.leaf) :
            multiply(levelFromObject, boxMatrix(mix(least, most, 0.5), halfSize));
        const STILL = 0.01 * spacing;
        if (!box.every(Number.isFinite)) return;
        if (this.#lightVersion === switches.version &&
            box.every((value, i) => Math.abs(value - this.#levelFromBox[i]) < STILL)) return;
        this.#level.update();
        this.#lightVersion = switches.version;
        this.#levelFromBox = box;

        const counts = vector((i) => clamp(Math.ceil(2 * axisLength(box, i) / spacing) + 1, 2, VOLUME_SIDE));
        this.#write(this.#sample(counts));
        const last = vector((i) => (counts[i] - 1) / 2), cellFromLevel = multiply(boxMatrix(last, last), invert(box));
        this.uniforms.set(rowsOf(cellFromLevel));
        // A surface reads the light a little way off it, so that the two sides of a thin thing differ.
        this.uniforms.set([...counts, door ? 2 * axisLength(box, 2) : THINNEST * spacing], 12);
    }

    /** @param {Vector} counts */
    #sample(counts) {
        const SUN_REACH = 0.8;  // Of the way out to a point, which may lie on the floor.
        const {probes, suns, switches} = this.#level, box = this.#levelFromBox, door = this.#door;
        const center = transform(box, [0, 0, 0]), reach = Math.hypot(...box.slice(0, 11)) + 4 * probes.keys.spacing;
        const allDoors = switches.doors.filter((each) => each !== undefined);
        const doors = allDoors.filter((each) => each.isWithin(center, reach));
        const points = Array.from({length: counts[0] * counts[1] * counts[2]}, (_, index) => {
            const cell = vector((i) => Math.floor(index / [1, counts[0], counts[0] * counts[1]][i]) % counts[i]);
            const local = vector((i) => 2 * cell[i] / (counts[i] - 1) - 1);
            const point = transform(box, local), sum = new ProbeSum();
            // A box's corners may poke through a wall that the thing does not, so each is seen from further in.
            const inner = vector((i) => Math.sign(local[i]) * Math.max(Math.abs(local[i]) - 1 / (counts[i] - 1), 0));
            const from = door ? point : transform(box, inner);
            const seen = door ? this.#addDoorLight(sum, door, local, doors) :
                probes.addLightAt(sum, point, {from, doors});
            // The shader finds the level's own shadows in the first sun.
            const inSun = mix(from, point, SUN_REACH);
            const shares = suns.map((sun, i) => sun.isBehind(allDoors, inSun) ? 0 : i > 0 ? sun.shareAt(inSun) : 1);
            return {cell, point, sum, seen, shares};
        });
        // A point that sees no probe is inside something. It takes the light of the nearest that does, and on a leaf of
        // the nearest on its own side.
        const lit = points.filter(({seen}) => seen), depthCost = door ? 2 * VOLUME_SIDE : 1;
        if (lit.length === 0) points.forEach(({sum, point}) => probes.addLightAt(sum, point, {doors: [], blind: true}));
        const lights =
            new Map((lit.length > 0 ? lit : points).map((point) => [point, this.#totalOf(point.sum, point.shares)]));
        return points.map((point) => {
            const distanceTo = (/** @type {typeof point} */ {cell}) =>
                Math.hypot(cell[0] - point.cell[0], cell[1] - point.cell[1], depthCost * (cell[2] - point.cell[2]));
            const source = lights.has(point) ? point : lit.reduce((a, b) => distanceTo(b) < distanceTo(a) ? b : a);
            return {cell: point.cell, light: /** @type {Float32Array} */ (lights.get(source)),
                sun: source.shares[0] ?? 0};
        });
    }

    /** @type {(sum: ProbeSum, shares: number[]) => Float32Array} The shader adds the first sun. The rest are a glow. */
    #totalOf(sum, shares) {
        const {suns, switches} = this.#level;
        suns.forEach(({light, towards}, i) =>
            i > 0 && sum.addGlow(switches.strengthOf(light).map((value) => value * shares[i] / Math.PI), towards));
        return sum.total();
    }

    /**
     * A leaf that swings is lit where it stands. One that slides takes its light from the doorway, on the side that
     * each point has when shut: what is inside a wall has no light of its own to show.
     * @type {(sum: ProbeSum, door: Door, local: Vector, doors: Door[]) => boolean}
     */
    #addDoorLight(sum, door, local, doors) {
        const CLEAR_OF_FRAME = 0.8;
        const {probes} = this.#level, swings = door.keys.angle !== 0;
        const place = swings ? local : transform(door.leafFromLevel.shut, transform(this.#levelFromBox, local));
        const inDoorway = transform(door.keys.leaf,
            vector((i) => i < 2 ? clamp(place[i], -CLEAR_OF_FRAME, CLEAR_OF_FRAME) : local[2]));
        return swings && probes.addLightAt(sum, transform(door.motion, inDoorway), {doors}) ||
            probes.addLightAt(sum, inDoorway, {doors, shut: door});
    }

    /**
     * Each of a point's six texels is in a copy of the grid of its own, and the copies follow each other in depth.
     * @type {(points: {cell: Vector, light: Float32Array, sun: number}[]) => void}
     */
    #write(points) {
        const TOP = 1 << 12;  // Near that of a half float.
        const peak = points.reduce((most, {light}) => Math.max(most, ...light.subarray(0, TO_LAMP).map(Math.abs)), 0);
        const unit = peak > 0 ? peak / TOP : 1, {data} = this.picture.mips[0];
        for (const {cell: [x, y, z], light, sun} of points) {
            const term = (/** @type {number} */ i) => light[i] / unit;
            const grey = (/** @type {number} */ i) => (term(3 * i) + term(3 * i + 1) + term(3 * i + 2)) / 3;
            const texels = [...[0, 1, 2].flatMap((c) => [term(3 + c), term(6 + c), term(9 + c), term(c)]),
                grey(4), grey(5), grey(6), grey(7), term(BEAM), term(BEAM + 1), term(BEAM + 2), grey(8),
                ...light.subarray(TO_LAMP), sun];
            const first = 4 * ((z * VOLUME_SIDE + y) * VOLUME_SIDE + x);
            texels.forEach((value, i) => data[first + 4 * POINTS * (i >> 2) + i % 4] = packHalf(value));
        }
        this.picture.unit = unit;
        ++this.picture.version;
    }
}
