/** Fetches a site's files, and keeps count of their bytes for a loading bar. */
export class Downloads {
    #sizes;
    #bar;
    #expected = 0;
    #received = 0;

    /**
     * @param {Record<string, number>} sizes Of each file. A server that compresses them does not say.
     * @param {HTMLProgressElement} bar
     */
    constructor(sizes, bar) {
        this.#sizes = sizes;
        this.#bar = bar;
    }

    /**
     * Counts files in before they are fetched, so that the bar need not run back.
     * @param {number} bytes
     */
    expect(bytes) {
        this.#expected = this.#received + bytes;
    }

    /** @param {string} name */
    sizeOf(name) {
        return this.#sizes[name] ?? 0;
    }

    /**
     * @param {string} name
     * @returns {Promise<Uint8Array>}
     */
    async get(name) {
        const bytes = new Uint8Array(this.sizeOf(name));
        const reader = /** @type {ReadableStream<Uint8Array>} */ ((await request(name)).body).getReader();
        let length = 0;
        for (let part = await reader.read(); !part.done; part = await reader.read()) {
            if (length + part.value.length <= bytes.length) bytes.set(part.value, length);
            length += part.value.length;
            this.#received += part.value.length;
            if (this.#expected > 0) this.#bar.value = this.#received / this.#expected;
        }
        if (length === bytes.length) return bytes;
        throw new Error(`${name}: has ${length} bytes, but was exported with ${bytes.length}`);
    }
}

/**
 * A cached file is checked with the server, so that two exports are never mixed.
 * @param {string} name
 */
export async function request(name) {
    const response = await fetch(name.split('/').map(encodeURIComponent).join('/'), {cache: 'no-cache'});
    if (!response.ok) throw new Error(`${name}: the server answers ${response.status}`);
    return response;
}
