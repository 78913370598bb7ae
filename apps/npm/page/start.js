// Checks the browser, and starts main.js. It keeps to what old browsers can parse, so that it can tell them.

(function() {
    'use strict';

    const UPDATE = 'Use a current Chrome, Edge, Firefox or Safari.';
    // A module whose one function is `try end; i32.const 0; i8x16.splat; drop`.
    const PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 12, 1, 10, 0,
        6, 64, 11, 65, 0, 253, 15, 26, 11];

    /** @type {(state: string, message: string, advice: string) => void} */
    function say(state, message, advice) {
        document.body.dataset.state = state;
        /** @type {HTMLElement} */ (document.getElementById('message')).textContent = message;
        /** @type {HTMLElement} */ (document.getElementById('advice')).textContent = advice;
    }

    // Only a browser that has them asks for a worker's type. The answer stops it there.
    function hasModuleWorkers() {
        const asked = new Error();
        try {
            new Worker('', Object.defineProperty({}, 'type', {get() { throw asked; }})).terminate();
        } catch (error) {
            return error === asked;
        }
        return false;
    }

    if (location.protocol === 'file:') {
        return say('unfit', 'This page needs a web server: a browser will not run it from a file.',
            'Run "npx sconce page", or put this folder on any static host.');
    }
    if (typeof WebAssembly !== 'object' || !WebAssembly.validate(new Uint8Array(PROBE))) {
        return say('unfit', 'This browser has no WebAssembly with SIMD and exceptions, or has it switched off.',
            UPDATE);
    }
    if (!hasModuleWorkers()) return say('unfit', 'This browser has no module workers to bake in.', UPDATE);
    const gl = document.createElement('canvas').getContext('webgl2');
    if (!gl) {
        return say('unfit', 'This browser has no WebGL 2, or has it switched off.',
            'Switch on graphics acceleration in its settings. ' + UPDATE);
    }
    const extensions = gl.getSupportedExtensions() || [], loser = gl.getExtension('WEBGL_lose_context');
    if (loser) loser.loseContext();

    say('starting', 'Loading', '');
    import('./main.js').then((main) => main.start(extensions)).catch((error) => say('unfit',
        `This page could not load its scripts: ${error.message}`,
        'Load it again. Its host must have all of its folder, and serve .js as text/javascript.'));
})();
