// The two verbs that show something in a browser, since the package has no window of its own.

import {once} from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

import {serve} from './serve.js';

/**
 * @typedef {(words: string[]) => Promise<number>} Sconce Runs the command, and gives its exit status.
 * @typedef {(site: string, scratch: string) => Promise<number>} Fill
 * @typedef {(fill: Fill) => Promise<number>} Show
 */

const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
const BAD_USAGE = 2;
const HIGHEST_PORT = 65535;

export const HELP = `This package cannot render. It shows a level in a browser, at an address that --port N may fix:
  view INPUT [bake's options]  Walk through a baked folder, or bake anything else first
  page [-o FOLDER]             Open the page that bakes, or write it as a static site
`;

/** @param {string} fault */
function badUsage(fault) {
    process.stderr.write(`error: ${fault}\n\n${HELP}`);
    return BAD_USAGE;
}

/**
 * Runs `view` or `page`, and resolves to its exit status.
 * @type {(words: string[], sconce: Sconce, signal: AbortSignal) => Promise<number>}
 */
export async function runInBrowser([verb, ...rest], sconce, signal) {
    if (rest.includes('-h') || rest.includes('--help')) {
        process.stdout.write(HELP);
        return 0;
    }
    const words = rest.flatMap((word) => /^--(port|output)=/.test(word) ? word.split(/=(.*)/s, 2) : word);
    const port = words.includes('--port') ? Number(words.splice(words.indexOf('--port'), 2)[1]) : 0;
    if (!Number.isInteger(port) || port < 0 || port > HIGHEST_PORT) return badUsage('--port takes a port\'s number');
    /** @type {Show} */
    const showAtPort = (fill) => show(fill, port, signal);
    return verb === 'view' ? view(words, sconce, showAtPort) : page(words, showAtPort);
}

/**
 * Fills a temporary folder, and if that gives the status 0, serves its `site` until the signal comes.
 * @param {Fill} fill
 * @param {number} port
 * @param {AbortSignal} signal
 */
async function show(fill, port, signal) {
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'sconce-')), site = path.join(scratch, 'site');
    try {
        const status = await fill(site, scratch);
        if (status !== 0) return status;
        process.stdout.write(`Open ${await serve(site, port, signal)} in a browser. Ctrl-C stops.\n`);
        await once(signal, 'abort');
        return 0;
    } finally {
        fs.rmSync(scratch, {recursive: true});
    }
}

/** @type {(words: string[], sconce: Sconce, show: Show) => Promise<number>} */
async function view([input, ...options], sconce, showSite) {
    if (input === undefined || input.startsWith('-')) return badUsage('view takes its input first');
    if (options.includes('--watch')) return badUsage('only the native sconce has --watch');
    const isBaked = fs.statSync(input, {throwIfNoEntry: false})?.isDirectory();
    if (isBaked && options.length > 0) return badUsage(`${input} is baked already, so it takes no ${options[0]}`);
    return showSite(async (site, scratch) => {
        const level = isBaked ? input : path.join(scratch, 'baked', path.parse(input).name);
        const status = isBaked ? 0 : await sconce(['bake', input, '-o', level, '--no-cache', ...options]);
        return status || sconce(['export', level, '--web', '-o', site]);
    });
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

/** @type {(words: string[], show: Show) => Promise<number>} */
async function page(words, showSite) {
    if (words.length === 0) return showSite(writePage);
    const [flag, site] = words;
    if (words.length !== 2 || !['-o', '--output'].includes(flag)) return badUsage(`page takes no ${words.join(' ')}`);
    if (fs.existsSync(site) && fs.readdirSync(site).length > 0) {
        throw new Error(`${site}: is not empty; remove it, or name another folder`);
    }
    return writePage(site);
}
