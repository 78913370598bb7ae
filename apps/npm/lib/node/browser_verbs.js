// The two verbs that show something in a browser, since the package has no window of its own.

import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

import {serve} from './serve.js';

/** @typedef {(words: string[]) => Promise<number>} Sconce Runs the command, and gives its exit status. */

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
const BAD_USAGE = 2;

export const HELP = `In a browser:
  view INPUT [bake's options]  Walk through a baked folder, or bake anything else first
  page [-o FOLDER]             Open the page that bakes, or write it as a static site
`;

function printUsage() {
    process.stderr.write(HELP);
    return BAD_USAGE;
}

/**
 * Fills a temporary folder, and if that gives the status 0, serves its `site` until the signal comes.
 * @param {(site: string, scratch: string) => Promise<number>} fill
 * @param {AbortSignal} signal
 */
async function show(fill, signal) {
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'sconce-')), site = path.join(scratch, 'site');
    try {
        const status = await fill(site, scratch);
        if (status !== 0) return status;
        process.stdout.write(`Open ${await serve(site, signal)} in a browser. Ctrl-C stops.\n`);
        await once(signal, 'abort');
        return 0;
    } finally {
        fs.rmSync(scratch, {recursive: true});
    }
}

/** @type {(words: string[], sconce: Sconce, signal: AbortSignal) => Promise<number>} */
export async function view([input, ...options], sconce, signal) {
    if (input === undefined || input.startsWith('-')) return printUsage();
    const isBaked = fs.statSync(input, {throwIfNoEntry: false})?.isDirectory();
    if (isBaked && options.length > 0) return printUsage();
    return show(async (site, scratch) => {
        const level = isBaked ? input : path.join(scratch, 'baked', path.parse(input).name);
        const status = isBaked ? 0 : await sconce(['bake', input, '-o', level, '--no-cache', ...options]);
        return status || sconce(['export', level, '--web', '-o', site]);
    }, signal);
}

/** @param {string} site */
async function writePage(site) {
    fs.cpSync(path.join(PACKAGE, 'page'), path.join(site, 'page'), {recursive: true});
    fs.renameSync(path.join(site, 'page', 'index.html'), path.join(site, 'index.html'));
    for (const part of ['lib/module.js', 'wasm', 'player', 'LICENSE', 'NOTICES']) {
        fs.cpSync(path.join(PACKAGE, part), path.join(site, part), {recursive: true});
    }
    // The page exports sites too, and a static host lists no folders.
    const playerFiles = fs.readdirSync(path.join(PACKAGE, 'player'));
    fs.writeFileSync(path.join(site, 'page', 'player.json'), JSON.stringify(playerFiles));
    return 0;
}

/** @type {(words: string[], sconce: Sconce, signal: AbortSignal) => Promise<number>} */
export async function page(words, _, signal) {
    if (words.length === 0) return show(writePage, signal);
    const [flag, site] = words;
    if (words.length !== 2 || !['-o', '--output'].includes(flag)) return printUsage();
    if (fs.existsSync(site) && fs.readdirSync(site).length > 0) throw new Error(`${site}: is not empty`);
    return writePage(site);
}
