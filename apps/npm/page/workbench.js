/** @import {Folder} from './dropped.js' */
/** @import {Model} from './results.js' */
import {Failure, messageOf} from '../player/failure.js';
import {MANIFEST, runtimeFrom, Stage} from '../player/stage.js';
import {markBusy} from './crash_mark.js';
import {madeOnce} from './own_files.js';
import {closeDialog, save, showCover, showDialog, showProgress, showWarnings, showWork, timeTaken, titleOf}
    from './panel.js';
import {bake, DOWNLOADS, fullFlags} from './results.js';

const ROUGH = 'rough';

const runtime = madeOnce('player/runtime.wasm', runtimeFrom);

/** @param {unknown} error */
export function report(error) {
    showDialog(messageOf(error), error instanceof Failure ? error.advice : 'Close other tabs, and try again.');
}

/** The open model, its best bake so far, and the one task that may be running. A new task ends the last. */
export class Workbench {
    #roughFlags;
    #quality;
    #stage = new Stage('', {show: showCover, fail: (cause, advice) => this.#failToShow(cause, advice)});
    /** @type {Model | undefined} */
    #model;
    /** @type {{quality: string, files: Folder, warnings: string[], seconds: number} | undefined} */
    #baked;
    /** @type {AbortController | undefined} */
    #task;

    /**
     * @param {string[]} roughFlags
     * @param {string} quality
     */
    constructor(roughFlags, quality) {
        this.#roughFlags = roughFlags;
        this.#quality = quality;
        this.close();
    }

    /** @param {Model} model */
    open(model) {
        this.close();
        closeDialog();
        this.#model = model;
        showCover('loading', 'A rough bake comes first. You can walk about in it while the rest arrives.');
        this.bake();
    }

    close() {
        this.#task?.abort();
        this.#stage.clear();
        this.#model = this.#baked = this.#task = undefined;
        document.exitPointerLock?.();
        showCover('empty');
        showWarnings([]);
        this.#showIdle();
    }

    /** Keeps the bake that is on show. */
    cancel() {
        if (!this.#baked) return this.close();
        this.#task?.abort();
        this.#task = undefined;
        this.#showIdle();
    }

    /** @param {string} quality */
    setQuality(quality) {
        this.#quality = quality;
        if (this.#baked?.quality === quality) this.cancel();
        else if (this.#baked) this.bake();  // Otherwise, the rough bake goes on.
    }

    bake() {
        const model = this.#model;
        if (!model) return;
        this.#run({status: '', canSave: false}, async (signal) => {
            if (!this.#baked) await this.#bakeAndShow(model, ROUGH, signal);
            await this.#bakeAndShow(model, this.#quality, signal);
        });
    }

    /** @param {string} kind A key of `DOWNLOADS`. */
    download(kind) {
        const model = this.#model, baked = this.#baked;
        if (!model || !baked) return;
        // Its buttons stay, or a double click would land on whatever took their place.
        this.#run({status: 'Writing the download', canSave: true}, async (signal) => {
            const file = await DOWNLOADS[kind](model.name, baked.files, {
                signal,
                onProgress() {},
                onWarning(message) {
                    if (!baked.warnings.includes(message)) baked.warnings.push(message);
                },
            });
            signal.throwIfAborted();
            showWarnings(baked.warnings);
            save(file);
        });
    }

    /**
     * @param {{status: string, canSave: boolean}} look The panel's, meanwhile.
     * @param {(signal: AbortSignal) => Promise<void>} work
     */
    async #run(look, work) {
        this.#task?.abort();
        const {signal} = this.#task = new AbortController();
        markBusy(this.#model?.path);
        showWork({name: this.#model?.path, isBusy: true, canBake: false, ...look});
        try {
            await work(signal);
            if (!signal.aborted) this.cancel();
        } catch (error) {
            if (signal.aborted) return;
            this.cancel();
            report(error);
        }
    }

    /**
     * @param {Model} model
     * @param {string} quality
     * @param {AbortSignal} signal
     */
    async #bakeAndShow(model, quality, signal) {
        const start = performance.now(), warnings = /** @type {string[]} */ ([]);
        const [files, player] = await Promise.all([
            bake(model, quality === ROUGH ? this.#roughFlags : fullFlags(quality), {
                signal,
                onProgress: (stage, fraction) => showProgress(`${titleOf(quality)} bake`, stage, fraction),
                onWarning: (message) => warnings.push(message),
            }),
            runtime(),
        ]);
        /** @type {(names: string[]) => Promise<Uint8Array[]>} */
        const read = (names) =>
            Promise.all(names.map(async (name) => new Uint8Array(await files.get(name)?.arrayBuffer() ?? [])));
        const [manifest] = await read([MANIFEST]);
        signal.throwIfAborted();

        this.#stage.play(player, {manifest, read}, this.#baked !== undefined).catch((error) => {
            this.#failToShow(`This level cannot be shown: ${messageOf(error)}`,
                'It can still be baked and downloaded. To see it, close other tabs or choose a lower quality.');
        });
        this.#baked = {quality, files, warnings, seconds: (performance.now() - start) / 1000};
        showWarnings(warnings);
    }

    #showIdle() {
        const {quality = ROUGH, seconds = 0} = this.#baked ?? {};
        markBusy(undefined);
        showWork({
            name: this.#model?.path,
            status: quality === ROUGH ? 'Rough bake only' : `${titleOf(quality)} bake, ${timeTaken(seconds)}`,
            isBusy: false,
            canBake: quality !== this.#quality,
            canSave: quality !== ROUGH,
        });
    }

    /** @type {(cause: string, advice: string) => void} */
    #failToShow(cause, advice) {
        if (!this.#model) return;
        document.exitPointerLock?.();
        showCover('failed', `${cause} ${advice}`);
    }
}
