// A site's level, as the stage wants it: the files of a baked folder. docs/site-format.md says how they are packed.

/** @import {Player, Runtime, TextureSupport} from './runtime.js' */
/** @import {Cover, Pack, Site} from './site.js' */
/** @import {Watcher} from './stage.js' */
import {Downloads} from './download.js';
import {Failure, messageOf, REPAIR} from './failure.js';
import {MANIFEST, runtimeFrom} from './stage.js';
import {Unpacker} from './unpacker.js';

/**
 * Fetches the runtime, and all of the first picture that is the same for every GPU.
 * @param {Site} site
 * @param {Cover} cover
 * @param {{lowDetail: boolean, bar: HTMLProgressElement | null}} options
 */
export async function openSite(site, cover, {lowDetail, bar}) {
    if (!Array.isArray(site.level) || !site.level.every((pack) => pack?.path in site.sizes)) {
        throw new Failure('site.json is damaged: it does not list the level\'s files.', REPAIR);
    }
    const packs = site.level.filter(({detail}) => !detail || detail === (lowDetail ? 'low' : 'high'));
    const inflates = typeof DecompressionStream === 'function';
    const paths = [`${site.player}runtime.wasm${inflates ? '.bin' : ''}`,
        ...packs.filter(({first, target}) => first && !target).map(({path}) => path)];

    const downloads = new Downloads(site, cover, bar), anyTarget = packs.find(({target}) => target)?.target;
    downloads.expect([...paths, ...firstPathsOf(packs, anyTarget)]);
    const [wasm, ...common] = await downloads.get(paths);
    const wasmBinary = inflates ? await inflated(wasm) : wasm, runtime = await runtimeFrom(wasmBinary);
    return {runtime, level: new SiteLevel({site, packs, downloads, runtime, wasmBinary}, common)};
}

/** @type {(packs: Pack[], target: string | undefined) => string[]} */
const firstPathsOf = (packs, target) =>
    packs.filter((pack) => pack.first && target && pack.target === target).map(({path}) => path);

/** @param {Uint8Array} bytes */
async function inflated(bytes) {
    const stream = new Blob([/** @type {BlobPart} */ (bytes)]).stream().pipeThrough(new DecompressionStream('deflate'));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

class SiteLevel {
    #source;
    /** @type {Map<string, Uint8Array>} As much of each packed file as has come. */
    #files = new Map();
    /** @type {Set<string>} */
    #targets = new Set();
    /** @type {string | undefined} The last that was read. */
    #target;
    /** @type {TextureSupport} */
    #support = {s3tc: false, s3tcSrgb: false, rgtc: false, astc: false, etc2: false};

    /**
     * @param {{site: Site, packs: Pack[], downloads: Downloads, runtime: Runtime, wasmBinary: Uint8Array}} source
     * @param {Uint8Array[]} common The first packs that are for no one target.
     */
    constructor(source, common) {
        this.#source = source;
        for (const pack of common) this.#add(pack);
        this.manifest = this.#unpack(MANIFEST);
    }

    /**
     * Gives files that suit the context which is open, with their textures as fine as the first picture has them.
     * @param {string[]} names
     */
    read = async (names) => {
        const {packs, downloads, runtime} = this.#source;
        if (names.length > 0) this.#support = runtime.textureSupport();
        const target = packs.find((pack) => names.some((name) => name.startsWith(`${pack.target}/`)))?.target;
        this.#target = target ?? this.#target;
        if (target && !this.#targets.has(target)) {
            for (const pack of await downloads.get(firstPathsOf(packs, target))) this.#add(pack);
            this.#targets.add(target);
        }
        return names.map((name) => this.#unpack(name));
    };

    /**
     * Brings the finer mips while the level plays. It ends when the picture is final, or the visitor has been told
     * why it will not be.
     * @param {Player} player
     * @param {Watcher} watcher
     */
    async refine(player, {signal: playing, changed, tell}) {
        const {site, runtime, wasmBinary} = this.#source;
        const packs = this.#source.packs.filter(({first, target}) => !first && (!target || target === this.#target));
        const unpackers = Array.from({length: Math.min(Unpacker.count, packs.length)},
            () => new Unpacker(runtime, wasmBinary));
        const abort = new AbortController(), {signal} = abort;
        playing.addEventListener('abort', () => abort.abort());
        if (playing.aborted) abort.abort();
        const fail = (/** @type {string} */ cause) => tell(`${cause} The level sharpens if it goes on.`);
        const notices = {show() {}, fail};

        // Packs download side by side, but a file's pieces must be joined in their order.
        let joined = Promise.resolve(/** @type {[string, Uint8Array][]} */ ([]));
        const fetchNext = () => {
            const pack = packs.shift();
            if (!pack) return;
            const arrival = new Downloads(site, notices, null).get([pack.path], signal);
            return joined = Promise.all([joined, arrival]).then(([, [bytes]]) => this.#add(bytes));
        };
        /** @type {Map<string, number>} How much of each file the level has. One worker may overtake another. */
        const shown = new Map();
        /** @param {Unpacker} unpacker */
        const work = async (unpacker) => {
            for (let next; (next = fetchNext());) {
                for (const [name, packed] of await next) {
                    const bytes = await unpacker.unpack(name, packed, this.#support, signal);
                    if (signal.aborted || packed.length < (shown.get(name) ?? 0)) continue;
                    shown.set(name, packed.length);
                    runtime.refine(player, name, bytes);
                    changed();
                }
            }
        };
        try {
            // Two packs to each worker, so that one downloads while the other is unpacked.
            await Promise.all([...unpackers, ...unpackers].map(work));
        } catch (error) {
            const advice = error instanceof Failure ? error.advice : 'Reload the page to try again.';
            if (!playing.aborted) tell(`Some of the level stays blurred. ${messageOf(error)} ${advice}`);
        } finally {
            abort.abort();
            for (const unpacker of unpackers) unpacker.close();
            this.#files.clear();
        }
    }

    /**
     * Gives the files that have grown.
     * @param {Uint8Array} pack
     * @returns {[string, Uint8Array][]}
     */
    #add(pack) {
        let at = pack.indexOf('\n'.charCodeAt(0)) + 1;
        /** @type {[string, number][]} */
        const contents = JSON.parse(new TextDecoder().decode(pack.subarray(0, at)));
        return contents.map(([name, length]) => {
            const before = this.#files.get(name) ?? [], file = new Uint8Array(before.length + length);
            file.set(before);
            file.set(pack.subarray(at, at += length), before.length);
            this.#files.set(name, file);
            return [name, file];
        });
    }

    /** @param {string} name */
    #unpack(name) {
        const packed = this.#files.get(name);
        if (!packed) throw new Failure(`site.json does not list the level's ${name}.`, REPAIR);
        return this.#source.runtime.unpack(name, packed, this.#support);
    }
}
