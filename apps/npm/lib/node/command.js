// Runs the `sconce` command in a thread of its own, so that the caller's stays free, and all its memory goes with it.

/** @import {MessagePort} from 'node:worker_threads' */
/** @import {Progress} from '../index.js' */
import {randomUUID} from 'node:crypto';
import {on} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {MessageChannel, Worker} from 'node:worker_threads';

import {runBlender} from './blender.js';
import {takeTurn} from './turns.js';

/**
 * @typedef {{words: string[], workingFolder: string, scratch: string, inTerminal: boolean, answers: MessagePort,
 *     answered: Int32Array}} Start
 * @typedef {['hold'] | ['release'] | ['isCancelled'] | ['runBlender', words: string[], scratch: string]} Question
 * @typedef {{question?: Question, output?: ['stdout' | 'stderr', string], progress?: Progress, status?: number}} Report
 */

/**
 * @typedef {object} Listeners
 * @property {(stream: 'stdout' | 'stderr', text: string) => void} write
 * @property {(progress: Progress) => void} [onProgress]
 * @property {AbortSignal} [signal]
 * @property {boolean} [inTerminal] Whether stderr is one.
 */

/**
 * Resolves to the exit status. An abort, or an error from a listener, ends the run at once, unless it is writing its
 * output: then it first finishes or undoes that. The promise is rejected once nothing more will be written.
 * @param {string[]} words
 * @param {Listeners} listeners
 * @returns {Promise<number>}
 */
export async function runCommand(words, {write, onProgress, signal, inTerminal = false}) {
    signal?.throwIfAborted();
    const {port1: answers, port2} = new MessageChannel(), answered = new Int32Array(new SharedArrayBuffer(4));
    // A thread that is ended cannot remove its temporary files.
    const scratch = path.resolve(os.tmpdir(), `sconce-${randomUUID()}`);
    /** @type {Start} */
    const workerData = {words, workingFolder: process.cwd(), scratch, inTerminal, answers: port2, answered};
    const worker = new Worker(new URL('worker.js', import.meta.url), {workerData, transferList: [port2], execArgv: []});

    const cancelling = new AbortController(), stopping = new AbortController();
    /** @type {(() => Promise<void>) | undefined} */
    let endTurn;
    /** @param {unknown} reason */
    const cancel = (reason) => {
        cancelling.abort(reason);
        if (!endTurn) stopping.abort();
    };
    const onAbort = () => cancel(signal?.reason);
    signal?.addEventListener('abort', onAbort);

    /** @param {Question} question */
    async function answer(question) {
        const [method] = question;
        if (method === 'runBlender') {
            return runBlender(question[1], question[2], cancelling.signal).catch((error) => ({error: error.message}));
        }
        if (method === 'isCancelled') return cancelling.signal.aborted;
        if (method === 'hold') endTurn = await takeTurn(cancelling.signal);
        if (method === 'release') {
            await endTurn?.();
            endTurn = undefined;
            cancelling.signal.throwIfAborted();
        }
    }

    try {
        for await (const [report] of on(worker, 'message', {signal: stopping.signal})) {
            const {question, output, progress, status} = /** @type {Report} */ (report);
            if (!endTurn) cancelling.signal.throwIfAborted();
            if (status !== undefined) return status;
            if (question) {
                answers.postMessage(await answer(question));
                Atomics.store(answered, 0, 1);
                Atomics.notify(answered, 0);
            } else if (!cancelling.signal.aborted) {
                try {
                    if (output) write(...output);
                    if (progress) onProgress?.(progress);
                } catch (error) {
                    cancel(error);
                }
            }
        }
        throw new Error('the baker ended with no result');
    } catch (error) {
        throw cancelling.signal.aborted ? cancelling.signal.reason : error;
    } finally {
        signal?.removeEventListener('abort', onAbort);
        await worker.terminate();
        await endTurn?.();
        answers.close();
        fs.rmSync(scratch, {recursive: true, force: true, maxRetries: 5});
    }
}
