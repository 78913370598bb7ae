// Exports a baked level as a site, plays it in Chromium, and prints as JSON how many bytes the server had sent by the
// first picture and in all, and how many codes the finished picture is from `sconce render`'s. bench/table runs it.
// Usage: node bench/download.js LEVEL

import path from 'node:path';

import {difference, exportSite, launchBrowser, picture, render, serve, sites, whenRefined}
    from '../tests/web/support.js';

const level = process.argv[2], viewport = {width: 640, height: 360};
exportSite(level, 'site');
let all = 0, first;
const address = await serve((name) => path.join(sites, name), (name, response, bytes) => {
    // The player asks for these once it has shown a frame.
    if (name.includes('/later.')) first ??= all;
    all += bytes?.length ?? 0;
    return false;
});

const browser = await launchBrowser(), page = await browser.newPage({viewport});
page.setDefaultTimeout(600_000);
await page.goto(`${address}/site/?paused&msaa=1&anisotropy=1&scale=1`);
await whenRefined(page);
const rendered = render(level, '--size', `${viewport.width}x${viewport.height}`, '--msaa', '1', '--anisotropy', '1');
console.log(JSON.stringify({first: first ?? all, all, codes: difference(await picture(page), rendered).mean}));
await browser.close();
