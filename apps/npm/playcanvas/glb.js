/** @import {LoadOptions} from './index.js' */
import {MeshoptDecoder} from '../vendor/meshopt_decoder.js';

const MAGIC = 0x46546c67, JSON_START = 20, CHUNK_HEADER = 8;

/** A binary glTF file. PlayCanvas keeps neither its JSON nor its buffer views for us. */
export class Glb {
    #binary;

    /** @type {(url: string | URL, onProgress: LoadOptions['onProgress']) => Promise<Glb>} */
    static async fetch(url, onProgress) {
        const response = await fetch(url);
        if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
        const total = Number(response.headers.get('Content-Length'));
        let loaded = 0;
        const counter = new TransformStream({
            transform(chunk, controller) {
                loaded += chunk.length;
                onProgress?.(loaded, total);
                controller.enqueue(chunk);
            },
        });
        await MeshoptDecoder.ready;
        return new Glb(await new Response(response.body?.pipeThrough(counter)).arrayBuffer());
    }

    /** @param {ArrayBuffer} bytes */
    constructor(bytes) {
        const header = new DataView(bytes);
        // Development servers answer for a file that is missing with their page.
        if (bytes.byteLength < JSON_START || header.getUint32(0, true) !== MAGIC)
            throw new Error('what the server sent is not a .glb; is the file there?');
        if (bytes.byteLength < header.getUint32(8, true)) throw new Error('the file is cut short');
        const jsonLength = header.getUint32(12, true);
        this.bytes = bytes;
        /** @type {Record<string, any>} */
        this.json = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, JSON_START, jsonLength)));
        this.#binary = new Uint8Array(bytes).subarray(JSON_START + jsonLength + CHUNK_HEADER);
    }

    /** @param {number} index The bytes of that buffer view, decoded if they are compressed. */
    view(index) {
        const view = this.json.bufferViews[index], packed = view.extensions?.EXT_meshopt_compression;
        const {byteOffset = 0, byteLength} = packed ?? view;
        const stored = this.#binary.subarray(byteOffset, byteOffset + byteLength);
        if (!packed) return stored;
        const decoded = new Uint8Array(packed.count * packed.byteStride);
        MeshoptDecoder.decodeGltfBuffer(decoded, packed.count, packed.byteStride, stored, packed.mode, packed.filter);
        return decoded;
    }
}
