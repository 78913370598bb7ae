// Puts Sconce's player in another page: Sconce.embed(element, 'https://example.com/site/'). embed.d.ts has the types.
// It is a plain script, since a browser takes a module from another origin only if the server has a setting for that.

(function() {
    'use strict';

    const GRACE_SECONDS = 3; // A player speaks before its frame has loaded, but may be heard just after.

    /** @type {(site: string | URL, options: Sconce.Options) => URL} */
    function addressOf(site, {set = {}, ...options}) {
        const address = new URL(site, document.baseURI);
        for (const [name, value] of Object.entries(options)) {
            if (name !== 'title' && value !== undefined && value !== false) address.searchParams.set(name, `${value}`);
        }
        for (const [name, value] of Object.entries(set)) address.searchParams.append('set', `${name}=${+value}`);
        return address;
    }

    /** @implements {Sconce.Player} */
    class Player {
        frame = document.createElement('iframe');
        #events = new EventTarget();
        #listening = new AbortController();
        /** @type {MessagePort | undefined} */
        #port;
        /** @type {Map<number, {request: object, resolve(result: any): void, reject(error: Error): void}>} */
        #calls = new Map();
        #lastId = 0;
        #failure = '';
        #hasSpoken = false;

        /**
         * @param {URL} address
         * @param {string} title
         */
        constructor(address, title) {
            const allow = 'fullscreen; clipboard-write; xr-spatial-tracking';
            Object.assign(this.frame, {src: address.href, title, allow});
            this.frame.style.cssText = 'display: block; width: 100%; height: 100%; aspect-ratio: 16 / 10; border: 0';
            const {signal} = this.#listening;
            addEventListener('message', ({source, origin, data, ports}) => {
                if (source !== this.frame.contentWindow || origin !== address.origin) return;
                if (data === 'sconce-player' && ports.length === 1) this.#connect(ports[0]);
                if (typeof data?.sconceFailure !== 'string' || this.#port) return;
                this.#hasSpoken = true;
                this.#report(data.sconceFailure);
            }, {signal});
            this.frame.addEventListener('load', () => setTimeout(() => {
                if (this.#hasSpoken || this.#port || signal.aborted) return;
                this.#report(`no player answers at ${address.origin}${address.pathname}`);
            }, 1000 * GRACE_SECONDS), {signal});
        }

        state = () => this.#call('state');
        goTo = (/** @type {string} */ viewpoint) => this.#call('goTo', viewpoint);
        lookFrom = (/** @type {Sconce.View} */ view) => this.#call('lookFrom', view);
        set = (/** @type {string} */ name, /** @type {number | boolean} */ value) => this.#call('set', name, value);
        setMode = (/** @type {Sconce.Mode} */ mode) => this.#call('setMode', mode);
        reset = () => this.#call('reset');
        link = () => this.#call('link');

        /** @type {Sconce.Player['on']} */
        on(event, listener) {
            /** @param {Event} sent */
            const relay = (sent) => listener(/** @type {CustomEvent} */ (sent).detail);
            this.#events.addEventListener(event, relay);
            return () => this.#events.removeEventListener(event, relay);
        }

        remove() {
            this.#listening.abort();
            this.#port?.close();
            this.frame.remove();
            this.#fail('the player has been removed');
        }

        /** @param {MessagePort} port There is a new one each time that the frame loads. */
        #connect(port) {
            this.#port?.close();
            this.#port = port;
            this.#failure = '';
            port.onmessage = ({data}) => this.#receive(data);
            for (const {request} of this.#calls.values()) port.postMessage(request);
        }

        /** @param {{id: number, result?: unknown, error?: string, state?: Sconce.State, failure?: string}} message */
        #receive({id, result, error, state, failure}) {
            if (state) this.#events.dispatchEvent(new CustomEvent('change', {detail: state}));
            if (failure !== undefined) this.#report(failure);
            if (error === undefined) this.#calls.get(id)?.resolve(result);
            else this.#calls.get(id)?.reject(new Error(error));
            this.#calls.delete(id);
        }

        /** @param {string} cause As for #fail. The host's listeners hear of it too. */
        #report(cause) {
            this.#fail(cause);
            if (cause) this.#events.dispatchEvent(new CustomEvent('error', {detail: new Error(cause)}));
        }

        /** @param {string} cause Empty once the player has recovered. */
        #fail(cause) {
            this.#failure = cause;
            if (!cause) return;
            for (const {reject} of this.#calls.values()) reject(new Error(cause));
            this.#calls.clear();
        }

        /** @type {(method: string, ...values: unknown[]) => Promise<any>} */
        #call(method, ...values) {
            return new Promise((resolve, reject) => {
                if (this.#failure) throw new Error(this.#failure);
                // JSON takes a framework's proxy of an array, which a port would refuse.
                const id = ++this.#lastId, request = JSON.parse(JSON.stringify({id, method, values}));
                this.#calls.set(id, {request, resolve, reject});
                this.#port?.postMessage(request);
            });
        }
    }

    /** @type {typeof Sconce.embed} */
    const embed = (container, site, options = {}) => {
        const player = new Player(addressOf(site, options), options.title ?? '3D view');
        container.append(player.frame);
        return player;
    };
    Object.assign(window, {Sconce: {embed}});
})();
