/** @import {Player, Settings} from './runtime.js' */
/** @import {Visit} from './visit.js' */
import {messageOf} from './failure.js';
import {FOV_RANGE, isSameSight, LARGEST} from './visit.js';

// A browser keeps each address that a page has had, and Safari refuses more than three a second.
const SECONDS_AT_REST = 0.4;
const FOLLOWED = ['view', 'eye', 'at', 'fov', 'lens', 'mode', 'set'];

/**
 * The options in the page's address, as in ?eye=0,2,5&at=0,1,0&set=gate=1. A link outlives the level that it was made
 * for, so a bad option is only left out.
 */
export class Address {
    #query = new URLSearchParams(location.search);
    #timer = 0;
    /** @type {string[]} A line for each option that was left out. */
    faults = [];
    settings = this.#settings();

    /**
     * @param {Visit} visit
     * @param {Player} player
     */
    applyTo(visit, player) {
        for (const name of this.#query.getAll('view')) this.#attempt('view', name, () => visit.goTo(name));
        const eye = this.#point('eye'), at = this.#point('at');
        const fov = this.#number('fov', ...FOV_RANGE), lens = this.#number('lens', ...FOV_RANGE);
        this.#attempt(eye ? 'eye' : 'at', undefined, () => visit.lookFrom({eye, at}));
        visit.lookFrom({fov, lens});
        for (const mode of this.#query.getAll('mode')) this.#attempt('mode', mode, () => visit.setMode(mode));
        for (const setting of this.#query.getAll('set')) {
            const equals = setting.lastIndexOf('=');  // A name may hold others.
            const value = numberIn(setting.slice(equals + 1), 0, 1);
            if (equals > 0 && value !== undefined) {
                this.#attempt('set', setting, () => visit.set(setting.slice(0, equals), value));
            } else {
                this.#ignore('set', 'it must be NAME=VALUE, with a value of 0 to 1', setting);
            }
        }
        player.skip(this.#number('time', -LARGEST, LARGEST) ?? 0);
        if (this.#query.has('paused')) player.pause();
        // After a reload, the address is only where the visitor had got to.
        visit.home = history.state?.sconceHome ?? visit.place();
    }

    /**
     * This page's address, with the options that bring a visitor to the same picture. The others stay.
     * @param {Visit} visit
     */
    linkTo(visit) {
        const link = new URL(location.href);
        const others = link.search.slice(1).split('&').filter((pair) => pair && !FOLLOWED.includes(pair.split('=')[0]));
        link.search = [...others, ...optionsOf(visit)].join('&');
        return link.href;
    }

    /**
     * Makes it the address, once the visitor has come to rest.
     * @param {Visit} visit
     */
    follow(visit) {
        const link = this.linkTo(visit), state = {...history.state, sconceHome: visit.home};
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => history.replaceState(state, '', link), 1000 * SECONDS_AT_REST);
    }

    /** @returns {Settings} */
    #settings() {
        const detail = this.#query.get('detail')?.toLowerCase() ?? 'high';
        if (detail !== 'high' && detail !== 'low') this.#ignore('detail', 'it must be high or low');
        return {
            lowDetail: detail === 'low',
            msaa: this.#number('msaa', 1, 32),
            anisotropy: this.#number('anisotropy', 1, 16),
            scale: this.#query.get('scale') === 'auto' ? undefined : this.#number('scale', 0.1, 1),
        };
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

    /** @type {(name: string, text: string | undefined, apply: () => void) => void} */
    #attempt(name, text, apply) {
        try {
            apply();
        } catch (error) {
            this.#ignore(name, messageOf(error), text);
        }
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

/** @param {number} value A float. It is written in the fewest digits that give it back. */
function textOf(value) {
    for (let digits = 1; ; ++digits) {
        const rounded = Number(value.toPrecision(digits));
        if (digits === 9 || Math.fround(rounded) === value) return encodeURIComponent(rounded);
    }
}

/** @param {Visit} visit Only what differs from the level's start is written. */
function optionsOf(visit) {
    const {camera, walking, switches} = visit.place(), {start} = visit, options = [];
    const named = [{name: '', camera: start.camera}, ...visit.viewpoints].filter((view) =>
        isSameSight(view.camera, camera));
    const base = named.find((view) => view.camera.fov === camera.fov) ?? named[0];
    if (!base) options.push(`eye=${camera.eye.map(textOf)}`, `at=${camera.at.map(textOf)}`);
    else if (base.name) options.push(`view=${encodeURIComponent(base.name)}`);
    if (camera.exactFov) options.push(`fov=${textOf(camera.fov)}`);
    else if (camera.fov !== (base ?? start).camera.fov) options.push(`lens=${textOf(camera.fov)}`);
    if (walking !== start.walking) options.push(`mode=${walking ? 'walk' : 'fly'}`);
    switches.forEach(({name, value}, i) => {
        if (value !== start.switches[i].value) options.push(`set=${encodeURIComponent(name)}=${textOf(value)}`);
    });
    return options;
}
