/** @import * as Schema from './schema.js' */
/** @import {Vector} from './schema.js' */
import {Door, DOOR_STEPS} from './door.js';
import {vector} from './matrix.js';

const LARGEST_STEP = 0.125;  // Of an animation.

/** A level's doors and lights as they stand, and what that makes of the weights of its layers. */
export class Switches {
    /** Rises whenever any of them changes. */
    version = 0;
    #hasJumped = false;
    /** @type {{read: () => number, show: (value: number) => void, shown: number}[]} */
    #watchers = [];

    /** @param {Schema.Level} keys */
    constructor(keys) {
        this.keys = keys;
        /** One for each light. */
        this.levels = keys.lights.map((light) => light.level);
        /** Likewise. Each multiplies that light's colour. */
        this.tints = keys.lights.map(() => vector(() => 1));
        /** One for each mover. */
        this.doors = keys.movers.map((mover) => mover.door && new Door(mover.door));
        /** @type {Map<string, {doors: Door[], lights: number[]}>} */
        this.byName = new Map();
        const entryOf = (/** @type {string} */ name) => {
            const entry = this.byName.get(name) ?? {doors: [], lights: []};
            this.byName.set(name, entry);
            return entry;
        };
        this.doors.forEach((door, i) => door && entryOf(keys.movers[i].name).doors.push(door));
        keys.lights.forEach(({name, mode}, i) => mode !== 'baked' && name !== '' && entryOf(name).lights.push(i));
    }

    /** @param {string} name */
    #named(name) {
        const entry = this.byName.get(name);
        if (entry) return entry;
        const names = [...this.byName.keys()].map((known) => JSON.stringify(known)).join(', ') || 'none';
        throw new Error(`there is no door or switchable light ${JSON.stringify(name)}; the level has ${names}`);
    }

    /** @param {string} name */
    get(name) {
        const {doors, lights} = this.#named(name);
        return doors.length > 0 ? doors[0].openness : this.levels[lights[0]];
    }

    /** @type {(name: string, value: number) => void} */
    set(name, value) {
        const {doors, lights} = this.#named(name);
        if (typeof value !== 'number' || !(value >= 0 && value <= 1))
            throw new RangeError(`${JSON.stringify(name)} takes a number from 0 to 1, and not ${String(value)}`);
        if (doors.every((door) => door.openness === value) && lights.every((i) => this.levels[i] === value)) return;
        this.#hasJumped ||= Math.abs(value - this.get(name)) > LARGEST_STEP;
        for (const door of doors) door.open(value);
        for (const i of lights) this.levels[i] = value;
        ++this.version;
        for (const watcher of this.#watchers) {
            if (watcher.shown !== watcher.read()) watcher.show(watcher.shown = watcher.read());
        }
    }

    /** @type {(name: string, color: readonly number[]) => void} */
    tint(name, color) {
        const lights = this.#named(name).lights.filter((i) => this.keys.lights[i].mode === 'switchable');
        if (lights.length === 0) throw new Error(`${JSON.stringify(name)} is no switchable light, so it takes no tint`);
        const tint = vector((i) => color?.[i]);
        if (!tint.every((value) => typeof value === 'number' && value >= 0 && value <= 1))
            throw new RangeError(`a tint is three numbers from 0 to 1, and not ${String(color)}`);
        const step = Math.max(...tint.map((value, i) => Math.abs(value - this.tints[lights[0]][i])));
        if (step === 0) return;
        this.#hasJumped ||= step > LARGEST_STEP;
        for (const i of lights) this.tints[i] = tint;
        ++this.version;
    }

    /**
     * Keeps an engine's door or lamp up to date.
     * @param {() => number} read
     * @param {(value: number) => void} show Called whenever `set` changes what `read` gives.
     */
    watch(read, show) {
        this.#watchers.push({read, show, shown: read()});
    }

    unwatchAll() {
        this.#watchers = [];
    }

    /** Whether any has been set far from where it was, since the last call. */
    takeJump() {
        const hasJumped = this.#hasJumped;
        this.#hasJumped = false;
        return hasJumped;
    }

    /** @type {(light?: number) => Vector} Its colour, intensity and level. What has no switch is always on. */
    strengthOf(light) {
        if (light === undefined) return [1, 1, 1];
        return vector((i) => this.keys.lights[light].color[i] * this.tints[light][i] * this.levels[light]);
    }

    /** @type {(layer: Schema.Layer) => Vector} All of its factors but its relay's light. */
    #gainOf({light, doors = []}) {
        let share = 1;
        for (const {mover, weights} of doors) {
            const steps = DOOR_STEPS * (this.doors[mover]?.openness ?? 0);
            const step = Math.min(Math.floor(steps), DOOR_STEPS - 1);
            const before = step > 0 ? weights[step - 1] : 0;
            share *= before + (weights[step] - before) * (steps - step);
        }
        const strength = this.strengthOf(light);
        return vector((i) => share * strength[i]);
    }

    /** What multiplies each layer. Relays feed each other, so each round takes the light through one more door. */
    weights() {
        const MOST_ROUNDS = 32;
        const {layers} = this.keys, gains = layers.map((layer) => this.#gainOf(layer));
        let relays = new Float32Array(3 * layers.length), weights = gains;
        for (let round = 0; round < MOST_ROUNDS; ++round) {
            const fed = new Float32Array(relays.length);
            weights = layers.map(({relay, feeds = []}, layer) => {
                const weight =
                    vector((i) => gains[layer][i] * (relay === undefined ? 1 : rounded(relays[3 * relay + i])));
                for (const feed of feeds)
                    weight.forEach((value, i) => fed[3 * feed.relay + i] += value * feed.light[i]);
                return weight;
            });
            if (fed.every((value, i) => value === relays[i])) break;
            relays = fed;
        }
        return weights;
    }

    /** For each layer, what it would add if it were not switched off. A lamp that is merely dimmed adds nothing. */
    weightsWhileOff() {
        const NEARLY_OFF = 0.2;
        return this.keys.layers.map(({light, doors}) => vector((i) => light === undefined || doors ? 0 :
            this.keys.lights[light].color[i] * this.tints[light][i] *
                Math.max(1 - this.levels[light] / NEARLY_OFF, 0) ** 2));
    }
}

/** @param {number} light To a 256th, so that a door's faint effect on far rooms does not have them summed again. */
function rounded(light) {
    const step = 2 ** (Math.floor(Math.log2(Math.abs(light))) - 7);
    return step > 0 ? Math.round(light / step) * step : 0;
}
