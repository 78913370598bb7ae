// Unpacks textures beside the page, so that no frame waits for that. unpacker.js starts it.

/** @import {Runtime} from './runtime.js' */
import startRuntime from './runtime.js';

/** @type {Promise<Runtime>} */
let runtime;

onmessage = async ({data: {wasmBinary, name, packed, support}, ports: [port]}) => {
    if (wasmBinary) return void (runtime = startRuntime({wasmBinary}));
    try {
        const bytes = (await runtime).unpack(name, packed, support);
        port.postMessage(bytes, [bytes.buffer]);
    } catch {
        port.postMessage(undefined);
    }
};
