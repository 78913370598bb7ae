// The thread that holds one run of the baker. command.js starts it, and does for it whatever takes an event loop.

/** @import {Question, Report, Start} from './command.js' */
import fs from 'node:fs/promises';
import os from 'node:os';
import {fileURLToPath} from 'node:url';
import {parentPort, receiveMessageOnPort, workerData} from 'node:worker_threads';

import create from '../../wasm/threads.js';
import {runModule} from '../module.js';
import {mountDisk} from './disk.js';
import {pathsOn} from './paths.js';

const SMALLEST_STEP = 0.001;  // Of the progress that is passed on.

const {words, workingFolder, scratch, inTerminal, answers, answered} = /** @type {Start} */ (workerData);
const paths = pathsOn(process.platform, workingFolder);

/** @param {Report} report */
const tell = (report) => parentPort?.postMessage(report);

/** @param {Question} question */
function ask(question) {
    Atomics.store(answered, 0, 0);
    tell({question});
    Atomics.wait(answered, 0, 0);
    return receiveMessageOnPort(answers)?.message;
}

await fs.mkdir(scratch, {mode: 0o700}).catch(() => {});  // Only a .blend file needs it, and says if it is not there.

let last = {stage: '', fraction: 0};
const status = await runModule(create, {
    words,
    environment: {TMPDIR: paths.inward(scratch)},
    prepare: (files) => mountDisk(files, paths, workingFolder),
    write: (stream, text) => tell({output: [stream, stream === 'stderr' ? paths.shown(text) : text]}),
    host: {
        cores: os.availableParallelism,
        pathFromUser: paths.inward,
        errorsGoToTerminal: () => inTerminal,
        playerFolder: () => paths.inward(fileURLToPath(new URL('../../player', import.meta.url))),
        progress(stage, fraction) {
            if (stage === last.stage && fraction < last.fraction + SMALLEST_STEP) return;
            last = {stage, fraction};
            tell({progress: last});
        },
        hold: () => ask(['hold']),
        release: () => ask(['release']),
        isCancelled: () => ask(['isCancelled']),
        runBlender: (line, folder) => ask(['runBlender',
            line.map((word) => typeof word === 'string' ? word : paths.outward(word.path)), paths.outward(folder)]),
    },
});
tell({status});
