// Two bakes into one place must take turns at writing. Node cannot lock a file, so the lock is a folder, which its
// holder keeps touching, and which is free to take once that has stopped.

import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';

const TOUCH_MS = 1000;
const ABANDONED_MS = 10_000;
const RETRY_MS = 50;

/**
 * Waits until no other run of this user's is writing, and resolves to the function that ends the turn.
 * @param {AbortSignal} signal
 * @returns {Promise<() => Promise<void>>}
 */
export async function takeTurn(signal) {
    const lock = path.join(os.tmpdir(), `sconce-${process.getuid?.() ?? 'user'}.lock`), ignore = () => {};
    for (;;) {
        const failure = await fs.mkdir(lock).catch((error) => error);
        if (!failure) break;
        if (failure.code !== 'EEXIST') return async () => {};  // With nowhere to lock, a lone bake must still work.
        const held = await fs.stat(lock).catch(ignore);
        if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_MS) {
            if (await fs.rmdir(lock).catch((error) => error.code !== 'ENOENT')) return async () => {};
        }
        await sleep(RETRY_MS, undefined, {signal});
    }
    const touching = setInterval(() => fs.utimes(lock, new Date(), new Date()).catch(ignore), TOUCH_MS);
    return () => {
        clearInterval(touching);
        return fs.rmdir(lock).catch(ignore);
    };
}
