/** @import {Cover} from './site.js' */

export const REPAIR = 'If trying again does not help, the site\'s owner should export and upload all of it again.';
export const RECONNECT = 'Check your connection, and try again.';

/** An error that knows what the visitor can do about it. */
export class Failure extends Error {
    /**
     * @param {string} cause
     * @param {string} advice
     */
    constructor(cause, advice) {
        super(cause);
        this.advice = advice;
    }
}

/** @param {unknown} error */
export const messageOf = (error) => error instanceof Error ? error.message : String(error);

/**
 * Any other error is the runtime's or the GPU's, and asking less of them may get past it.
 * @param {Cover} cover
 * @param {unknown} error
 */
export function report(cover, error) {
    if (error instanceof Failure) return cover.fail(error.message, error.advice);
    const cause = `This level cannot be shown: ${messageOf(error)}`;
    const lighter = new URL(location.href);
    lighter.searchParams.set('detail', 'low');
    lighter.searchParams.set('msaa', '1');
    if (lighter.href === location.href) return cover.fail(cause, 'Close other tabs, or try another browser or device.');
    cover.fail(cause, 'Low detail asks less of this device.', {'Use low detail': lighter.href});
}
