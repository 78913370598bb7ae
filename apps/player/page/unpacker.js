/** @import {Runtime, TextureSupport} from './runtime.js' */

const MOST_WORKERS = 3;  // Each holds a runtime of its own.

/** Unpacks files in a worker. Where the page may have none, or it fails, the page's own runtime does that. */
export class Unpacker {
    /** How many suit this device: one core is left for drawing. */
    static count = Math.max(Math.min((navigator.hardwareConcurrency ?? 2) - 1, MOST_WORKERS), 1);

    #runtime;
    /** @type {Worker | undefined} */
    #worker;
    /** @type {Promise<undefined>} */
    #ended;
    #end = () => {};

    /**
     * @param {Runtime} runtime
     * @param {Uint8Array} wasmBinary That runtime's.
     */
    constructor(runtime, wasmBinary) {
        this.#runtime = runtime;
        this.#ended = new Promise((resolve) => this.#end = () => resolve(undefined));
        try {
            this.#worker = new Worker(new URL('unpack_worker.js', import.meta.url), {type: 'module'});
            this.#worker.onerror = () => this.close();
            this.#worker.postMessage({wasmBinary});
        } catch {
            this.close();
        }
    }

    /**
     * @param {string} name
     * @param {Uint8Array} packed
     * @param {TextureSupport} support
     * @param {AbortSignal} signal
     * @returns {Promise<Uint8Array>}
     */
    async unpack(name, packed, support, signal) {
        const {port1, port2} = new MessageChannel();
        const answer = new Promise((resolve) => port1.onmessage = ({data}) => resolve(data));
        this.#worker?.postMessage({name, packed, support}, [port2]);
        const bytes = await Promise.race([answer, this.#ended]);
        port1.close();
        if (!bytes) await new Promise(requestAnimationFrame);
        signal.throwIfAborted();
        return bytes ?? this.#runtime.unpack(name, packed, support);
    }

    close() {
        this.#worker?.terminate();
        this.#worker = undefined;
        this.#end();
    }
}
