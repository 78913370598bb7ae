// Checks the browser, and starts the player that site.json names. An export writes this into index.html, so that it is
// there to say what is wrong when nothing else arrives. It keeps to what old browsers can parse, to tell them so too.

/** @import {Cover, Site} from './site.js' */

(function() {
    'use strict';

    const STALL_SECONDS = 15;
    const REPAIR = 'If trying again does not help, the site\'s owner should export and upload all of it again.';
    const RECONNECT = 'Check your connection, and try again.';
    // A module whose one function is `try end`.
    const USES_EXCEPTIONS = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 7, 1, 5, 0, 6, 64, 11, 11];

    /**
     * The owner may have taken it out of the page.
     * @param {string} id
     * @returns {HTMLElement}
     */
    function part(id) {
        const found = document.getElementById(id);
        if (found) return found;
        const made = Object.assign(document.createElement(id === 'cover' ? 'div' : 'p'), {id});
        return (id === 'cover' ? document.body : part('cover')).appendChild(made);
    }

    /** @type {Cover} */
    const cover = {
        show(state, message = 'Loading') {
            document.body.dataset.state = state;
            part('message').textContent = message;
            part('advice').textContent = part('ways').textContent = '';
        },
        fail(cause, advice, links = {}) {
            /** @type {(label: string, act: () => void) => HTMLElement} */
            const button = (textContent, onclick) =>
                Object.assign(document.createElement('button'), {textContent, onclick});
            document.body.dataset.state = 'failed';
            part('message').textContent = cause;
            part('advice').textContent = advice;
            part('ways').textContent = '';
            part('ways').append(button('Try again', () => location.reload()));
            for (const label in links) part('ways').append(' ', button(label, () => location.assign(links[label])));
            if (document.exitPointerLock) document.exitPointerLock();
        },
    };

    /** @type {(cause: string, advice: string) => Error} */
    const failure = (cause, advice) => Object.assign(new Error(cause), {advice});

    function checkBrowser() {
        if (location.protocol === 'file:') {
            throw failure('This page needs a web server: a browser will not run it from a file.',
                'Run "python3 -m http.server" in its folder, and open http://localhost:8000.');
        }
        if (!document.createElement('canvas').getContext('webgl2')) {
            throw failure('This browser has no WebGL 2, or has it switched off.',
                'Switch on graphics acceleration in its settings, or use a current Chrome, Edge, Firefox or Safari.');
        }
        if (typeof WebAssembly !== 'object' || !WebAssembly.validate(new Uint8Array(USES_EXCEPTIONS))) {
            throw failure('This browser has no WebAssembly with exceptions, or has it switched off.',
                'Use a current Chrome, Edge, Firefox or Safari.');
        }
    }

    /** @type {Set<string>} */
    const awaited = new Set();
    let stallTimer = 0;

    /**
     * Names what is awaited if nothing comes for long. Should it come after all, loading goes on.
     * @template T
     * @param {string} path
     * @param {Promise<T>} arrival
     */
    async function watched(path, arrival) {
        const restart = () => {
            clearTimeout(stallTimer);
            if (awaited.size === 0) return;
            const stall = () => cover.fail(`The download of ${[...awaited][0]} has stalled.`, RECONNECT);
            stallTimer = setTimeout(stall, 1000 * STALL_SECONDS);
        };
        awaited.add(path);
        restart();
        try {
            return await arrival;
        } finally {
            awaited.delete(path);
            restart();
        }
    }

    /**
     * A cached copy is checked with the server.
     * @param {string} path
     */
    async function fetchFile(path) {
        const dropped = () => Promise.reject(failure(`The connection was lost while fetching ${path}.`, RECONNECT));
        const response = await watched(path, fetch(path, {cache: 'no-cache'}).catch(dropped));
        if (!response.ok) throw failure(`The server answers ${response.status} for ${path}.`, REPAIR);
        const type = response.headers.get('Content-Type') || 'no type';
        if (path.endsWith('.js') && !/(java|ecma)script/i.test(type)) {
            throw failure(`The server sends ${path} as ${type}.`, 'Its owner should serve .js as text/javascript.');
        }
        return watched(path, response.arrayBuffer().catch(dropped));
    }

    /** @returns {Promise<Site>} */
    async function fetchSite() {
        const damaged = () => Promise.reject(failure('site.json is damaged.', REPAIR));
        const site = await new Response(await fetchFile('site.json')).json().catch(damaged);
        return site && site.player && site.level && site.sizes && site.checksums ? site : damaged();
    }

    /**
     * `import` does not say which script failed or why, so each is fetched first. One that has changed is blamed only
     * if the player does not start, since an owner may edit it and a host may minify it.
     * @param {Site} site
     * @returns {Promise<(site: Site, cover: Cover) => Promise<void>>}
     */
    async function fetchPlayer(site) {
        let suspect = '';
        const paths = Object.keys(site.sizes)
            .filter((path) => path.startsWith(site.player) && /\.(js|css)$/.test(path));
        await Promise.all(paths.map(async (path) => {
            const bytes = await fetchFile(path);
            if (path.endsWith('.css')) {
                const textContent = new TextDecoder().decode(bytes);
                document.head.prepend(Object.assign(document.createElement('style'), {textContent}));
            } else if (bytes.byteLength !== site.sizes[path]) {
                suspect = `${path} is damaged: it has ${bytes.byteLength} bytes, but had ${site.sizes[path]}.`;
            }
        }));
        /** @param {unknown} error */
        const damaged = (error) => Promise.reject(failure(
            suspect || `A script in ${site.player} is damaged, or too new for this browser: ${error}`, REPAIR));
        const main = await watched(site.player, import(`./${site.player}main.js`)).catch(damaged);
        return main.default || damaged('main.js starts nothing');
    }

    async function start() {
        const greeting = part('message').textContent || undefined;
        cover.show('loading', greeting);
        try {
            checkBrowser();
            const site = await fetchSite(), play = await fetchPlayer(site);
            cover.show('loading', greeting);
            await play(site, cover);
        } catch (error) {
            awaited.clear();
            clearTimeout(stallTimer);
            const {message, advice = REPAIR} = /** @type {Error & {advice?: string}} */ (error);
            cover.fail(message, advice);
            tellEmbedder(message);
        }
    }

    /**
     * Until the player has a port to embed.js, this is all that tells it from a page that is no player.
     * @param {string} cause Empty while all is well.
     */
    function tellEmbedder(cause) {
        if (parent !== window) parent.postMessage({sconceFailure: cause}, '*');
    }

    tellEmbedder('');
    if (document.readyState === 'loading') document.addEventListener('readystatechange', start, {once: true});
    else start();
})();
