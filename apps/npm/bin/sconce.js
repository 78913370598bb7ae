#!/usr/bin/env node
import os from 'node:os';

import {HELP, runInBrowser} from '../lib/node/browser_verbs.js';
import {runCommand} from '../lib/node/command.js';

const words = process.argv.slice(2), interrupted = new AbortController(), {signal} = interrupted;
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interrupted.abort(name));
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});  // As when `head` has had enough.

/** @param {string[]} line */
const sconce = (line) =>
    runCommand(line, {signal, inTerminal: process.stderr.isTTY, write: (stream, text) => process[stream].write(text)});

try {
    if (words[0] === 'view' || words[0] === 'page') {
        process.exitCode = await runInBrowser(words, sconce, signal);
    } else {
        process.exitCode = await sconce(words);
        if (words[0] === '-h' || words[0] === '--help') process.stdout.write(HELP);
    }
} catch (error) {
    if (!signal.aborted) process.stderr.write(`error: ${error instanceof Error ? error.message : error}\n`);
    process.exitCode = 1;
}

// A shell expects 128 and the signal's number.
if (signal.aborted) process.exitCode = 128 + os.constants.signals[/** @type {NodeJS.Signals} */ (signal.reason)];
