/** @import {Visit} from './visit.js' */
import {messageOf} from './failure.js';

export const IS_EMBEDDED = window.parent !== window;

/**
 * The page that has this one in a frame; embed.js is the other end. The player hands its parent a port, and listens
 * to nothing else, so no other window can command it.
 */
export class Host {
    #port;
    /** @type {(visit: Visit) => void} */
    serve = () => {};
    /** @type {Promise<Visit>} */
    #visit = new Promise((resolve) => this.serve = resolve);

    /** @param {() => string} link */
    constructor(link) {
        const {port1, port2} = new MessageChannel();
        this.#port = port1;
        port1.onmessage = async ({data: {id, method, values}}) => {
            try {
                const visit = await this.#visit;
                port1.postMessage({id, result: method === 'link' ? link() : obey(visit, method, values)});
            } catch (error) {
                port1.postMessage({id, error: messageOf(error)});
            }
        };
        parent.postMessage('sconce-player', '*', [port2]);

        // The cover is the page's own, and shows every kind of failure.
        new MutationObserver(() => {
            const hasFailed = document.body.dataset.state === 'failed';
            port1.postMessage({failure: hasFailed ? document.getElementById('message')?.textContent : ''});
        }).observe(document.body, {attributeFilter: ['data-state']});
    }

    /** @param {Sconce.State} state */
    announce(state) {
        this.#port.postMessage({state});
    }
}

/** @type {(visit: Visit, method: string, values: any[]) => Sconce.State} */
function obey(visit, method, [first, second]) {
    if (method === 'goTo') visit.goTo(first);
    else if (method === 'lookFrom') visit.lookFrom(first ?? {});
    else if (method === 'set') visit.set(first, second);
    else if (method === 'setMode') visit.setMode(first);
    else if (method === 'reset') visit.reset();
    else if (method !== 'state') throw new Error(`this player has no "${method}"; export its site again`);
    return visit.state();
}
