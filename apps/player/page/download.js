/** @import {Cover, Site} from './site.js' */
import {checksumOf} from './checksum.js';
import {Failure, RECONNECT, REPAIR} from './failure.js';

const STALL_SECONDS = 15;

/** Fetches and checks a site's files, moves the loading bar, and says when nothing is coming. */
export class Downloads {
    #site;
    #cover;
    #bar;
    #expected = 0;
    #received = 0;
    #quietSeconds = 0;

    /**
     * @param {Site} site
     * @param {Cover} cover
     * @param {HTMLProgressElement | null} bar
     */
    constructor(site, cover, bar) {
        this.#site = site;
        this.#cover = cover;
        this.#bar = bar;
    }

    /**
     * The bar is full once these have come.
     * @param {string[]} paths
     */
    expect(paths) {
        this.#expected = paths.reduce((sum, path) => sum + this.#site.sizes[path], 0);
    }

    /**
     * Fetches files side by side. The first to fail stops the rest.
     * @param {string[]} paths
     * @param {AbortSignal} [signal]
     */
    async get(paths, signal) {
        signal?.throwIfAborted();
        const awaited = new Set(paths), abort = new AbortController();
        signal?.addEventListener('abort', () => abort.abort());
        // Seconds are counted and not measured, so that a busy or sleeping page is not taken for a silent server.
        const watch = setInterval(() => {
            if (++this.#quietSeconds !== STALL_SECONDS) return;
            this.#cover.fail(`The download of ${[...awaited][0]} has stalled.`, RECONNECT);
        }, 1000);
        try {
            return await Promise.all(paths.map(async (path) => {
                // The second try gets past a passing fault, and past a bad copy in the cache.
                const bytes = await this.#fetch(path, {signal: abort.signal})
                    .catch(() => this.#fetch(path, {signal: abort.signal, cache: 'reload'}));
                awaited.delete(path);
                return bytes;
            }));
        } finally {
            clearInterval(watch);
            abort.abort();
        }
    }

    /**
     * @param {string} path
     * @param {RequestInit} options
     */
    async #fetch(path, options) {
        const bytes = new Uint8Array(this.#site.sizes[path]);
        const dropped = () => Promise.reject(new Failure(`The connection was lost while fetching ${path}.`, RECONNECT));
        const response = await fetch(path.split('/').map(encodeURIComponent).join('/'), options).catch(dropped);
        if (!response.ok) throw new Failure(`The server answers ${response.status} for ${path}.`, REPAIR);
        let length = 0;
        for (const reader = response.body?.getReader(); reader;) {
            const {value: part} = await reader.read().catch(dropped);
            if (!part) break;
            if (length + part.length <= bytes.length) bytes.set(part, length);
            length += part.length;
            this.#count(part.length);
        }
        if (length !== bytes.length) {
            throw new Failure(`${path} is damaged: it has ${length} bytes, but had ${bytes.length}.`, REPAIR);
        }
        if (checksumOf(bytes) !== this.#site.checksums[path]) {
            throw new Failure(`${path} is damaged: it is not what was exported.`, REPAIR);
        }
        return bytes;
    }

    /** @param {number} bytes */
    #count(bytes) {
        if (this.#quietSeconds >= STALL_SECONDS) this.#cover.show('loading');
        this.#quietSeconds = 0;
        this.#received += bytes;
        if (this.#bar && this.#expected > 0) this.#bar.value = this.#received / this.#expected;
    }
}
