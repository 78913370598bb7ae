import {once} from 'node:events';
import fs from 'node:fs/promises';
import http from 'node:http';
import path from 'node:path';

/** @type {Record<string, string>} */
const TYPES = {
    '.css': 'text/css',
    '.html': 'text/html; charset=utf-8',
    '.js': 'text/javascript',
    '.json': 'application/json',
    '.wasm': 'application/wasm',
};

// With these, a browser lets a page use shared memory, and so all cores.
const ISOLATION = {'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp'};

/**
 * Serves a folder to this machine alone, and resolves to its address.
 * @param {string} folder
 * @param {number} port 0 is any that is free.
 * @param {AbortSignal} signal Stops the server.
 */
export async function serve(folder, port, signal) {
    const server = http.createServer(async (request, response) => {
        try {
            // Another site could reach this port through a name of its own.
            if (!/^(localhost|127\.0\.0\.1):\d+$/.test(request.headers.host ?? '')) throw new Error('a foreign host');
            const name = decodeURIComponent(new URL(request.url ?? '', 'http://localhost').pathname);
            const file = path.join(folder, name.endsWith('/') ? `${name}index.html` : name);
            if (path.relative(folder, file).split(path.sep)[0] === '..') throw new Error('outside the folder');
            const content = await fs.readFile(file), type = TYPES[path.extname(file)] ?? 'application/octet-stream';
            response.writeHead(200, {'Content-Type': type, ...ISOLATION}).end(content);
        } catch {
            response.writeHead(404).end();
        }
    });
    signal.addEventListener('abort', () => server.closeAllConnections());
    await once(server.listen({host: '127.0.0.1', port, signal}), 'listening', {signal});
    return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/`;
}
