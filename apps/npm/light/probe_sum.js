// Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.

/** @import {Vector} from './schema.js' */

// A probe's light is nine RGB harmonics, an RGB beam, and the vector to the beam's lamp.
export const BEAM = 27, TO_LAMP = 30, PROBE_VALUES = 33;

const NO_OFFSET = [0, 0, 0];
const MOST_LAMP_GAIN = 6;  // A lamp's place is only an average, so its light may grow no more on the way towards it.

/**
 * Adds up the light at one point. All of it goes into the harmonics; as far as the lamps agree on a direction, their
 * part is then taken out again and kept as a beam, which does not ring.
 */
export class ProbeSum {
    #light = new Float32Array(PROBE_VALUES);
    #lamps = [0, 0, 0];
    // Each lamp counts by its brightness in these.
    #directions = [0, 0, 0];
    #nearness = 0;

    /**
     * `light` is what a surface that faces along the unit `direction` gets from there.
     * @type {(light: number[], direction: number[]) => void}
     */
    addGlow(light, [x, y, z]) {
        // The cosine's own harmonics, times each term at that direction.
        const terms = [1 / 4, x / 2, y / 2, z / 2, 15 / 16 * x * y, 15 / 16 * y * z, 15 / 16 * z * x,
            15 / 64 * (x * x - z * z), 5 / 64 * (3 * y * y - 1)];
        for (let i = 0; i < BEAM; ++i) this.#light[i] += light[i % 3] * terms[i / 3 | 0];
    }

    /**
     * Adds a probe's light as it is at `offset` from that probe: its lamp is nearer or further there.
     * @type {(probe: Float32Array, weight: Vector, offset?: number[]) => void}
     */
    add(probe, weight, offset = NO_OFFSET) {
        for (let i = 0; i < BEAM; ++i) this.#light[i] += probe[i] * weight[i % 3];
        if (probe[BEAM] === 0 && probe[BEAM + 1] === 0 && probe[BEAM + 2] === 0) return;
        const toLamp = offset.map((value, i) => probe[TO_LAMP + i] - value), distance = Math.hypot(...toLamp);
        if (!(distance > 0)) return;
        const gain = Math.min((Math.hypot(probe[TO_LAMP], probe[TO_LAMP + 1], probe[TO_LAMP + 2]) / distance) ** 2,
            MOST_LAMP_GAIN);
        const light = weight.map((value, i) => gain * value * probe[BEAM + i]);
        const direction = toLamp.map((value) => value / distance);
        const brightness = (light[0] + light[1] + light[2]) / 3;
        this.addGlow(light, direction);
        for (let i = 0; i < 3; ++i) {
            this.#lamps[i] += light[i];
            this.#directions[i] += direction[i] * brightness;
        }
        this.#nearness += brightness / distance;
    }

    /** Call it once, and last. */
    total() {
        // A layer's lamps may be negative, so as to take the beam from a probe that an open door shades.
        const brightness = (this.#lamps[0] + this.#lamps[1] + this.#lamps[2]) / 3;
        const mean = this.#directions.map((value) => value / brightness), focus = Math.hypot(...mean);
        if (!(brightness * this.#nearness > 0 && focus > 0)) return this.#light;
        // A wide source is smooth enough for the harmonics, and has no place to come nearer to.
        const direction = mean.map((value) => value / focus);
        const beam = this.#lamps.map((value) => value * Math.min(focus, 1) ** 4);
        this.addGlow(beam.map((value) => -value), direction);
        this.#light.set(beam, BEAM);
        this.#light.set(direction.map((value) => value * brightness / this.#nearness), TO_LAMP);
        return this.#light;
    }
}
