/** @import {Player, Settings} from './runtime.js' */
import {messageOf} from './failure.js';

const LARGEST = 1e9;

/**
 * The options of `sconce render` in the page's address, as in ?eye=0,2,5&at=0,1,0&set=gate=1. A link outlives the level
 * that it was made for, so a bad option is only left out.
 */
export class Address {
    #query = new URLSearchParams(location.search);
    paused = this.#query.has('paused');
    /** @type {string[]} A line for each option that was left out. */
    faults = [];

    /** @returns {Settings} */
    settings() {
        const detail = this.#query.get('detail')?.toLowerCase() ?? 'high';
        if (detail !== 'high' && detail !== 'low') this.#ignore('detail', 'it must be high or low');
        return {
            lowDetail: detail === 'low',
            msaa: this.#number('msaa', 1, 32),
            anisotropy: this.#number('anisotropy', 1, 16),
        };
    }

    /** @param {Player} player */
    applyTo(player) {
        this.#look(player);
        for (const setting of this.#query.getAll('set')) {
            const equals = setting.lastIndexOf('=');  // A name may hold others.
            const value = numberIn(setting.slice(equals + 1), 0, 1);
            try {
                if (equals < 1 || value === undefined) throw new Error('it must be NAME=VALUE, with a value of 0 to 1');
                player.set(setting.slice(0, equals), value);
            } catch (error) {
                this.#ignore('set', messageOf(error), setting);
            }
        }
        player.skip(this.#number('time', -LARGEST, LARGEST) ?? 0);
        if (this.paused) player.pause();
    }

    /** @param {Player} player */
    #look(player) {
        const own = player.camera();
        const eye = this.#point('eye'), at = this.#point('at'), fov = this.#number('fov', 0.01, 179);
        const camera = {eye: eye ?? own.eye, at: at ?? own.at, fov: fov ?? own.fov};
        if (camera.eye.every((value, i) => Math.fround(value) === Math.fround(camera.at[i]))) {
            this.#ignore(eye ? 'eye' : 'at', 'eye and at are the same point');
            Object.assign(camera, {eye: own.eye, at: own.at});
        }
        if (eye || at || fov) player.lookFrom(camera);
    }

    /** @type {(name: string, least: number, most: number) => number | undefined} */
    #number(name, least, most) {
        const text = this.#query.get(name);
        if (text === null) return undefined;
        return numberIn(text, least, most) ?? this.#ignore(name, `it must be a number from ${least} to ${most}`);
    }

    /** @param {string} name */
    #point(name) {
        const texts = this.#query.get(name)?.split(',');
        if (!texts) return undefined;
        const values = texts.flatMap((text) => numberIn(text, -LARGEST, LARGEST) ?? []);
        return texts.length === 3 && values.length === 3 ? values : this.#ignore(name, 'it must be X,Y,Z');
    }

    /** @type {(name: string, cause: string, text?: string | null) => undefined} */
    #ignore(name, cause, text = this.#query.get(name)) {
        this.faults.push(`${name}=${text} in the address is ignored: ${cause}.`);
    }
}

/** @type {(text: string, least: number, most: number) => number | undefined} */
function numberIn(text, least, most) {
    const value = text.trim() === '' ? NaN : Number(text);
    return value >= least && value <= most ? value : undefined;
}
