// Joins the page's buttons, and what is dropped on it, to the workbench.

/** @import {Folder} from './dropped.js' */
import {element, leaveKeysWithView} from '../player/overlay.js';
import {CORES, SPARE_MEMORY} from './command.js';
import {crashedOn} from './crash_mark.js';
import {folderOfChoice, folderOfDrop} from './dropped.js';
import {inputsIn, levelNameOf} from './inputs.js';
import {fetchFolder} from './own_files.js';
import {showDialog} from './panel.js';
import {roughFlags} from './results.js';
import {report, Workbench} from './workbench.js';

const CORES_FOR_STANDARD = 6;  // With fewer, a building takes minutes.

/**
 * Returns a function that opens the model among some files. Of two calls that overlap, the later one wins.
 * @param {Workbench} bench
 */
function openerFor(bench) {
    let calls = 0;
    /** @param {Folder | Promise<Folder>} coming */
    return async (coming) => {
        const call = ++calls;
        try {
            const files = await coming, {paths, question} = await inputsIn(files);
            /** @param {string} path */
            const open = (path) => bench.open({name: levelNameOf(path), path, files});
            if (call !== calls) return;
            if (question) showDialog(question, '', paths, open);
            else open(paths[0]);
        } catch (error) {
            if (call === calls) report(error);
        }
    };
}

/** @param {(files: Promise<Folder>) => void} open */
function takeDrops(open) {
    addEventListener('dragover', (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        document.body.classList.add('dragging');
    });
    addEventListener('dragleave', () => document.body.classList.remove('dragging'));
    addEventListener('drop', (event) => {
        event.preventDefault();
        document.body.classList.remove('dragging');
        if (event.dataTransfer?.types.includes('Files')) open(folderOfDrop(event.dataTransfer.items));
    });
}

/** @param {string[]} extensions Those of the GPU's WebGL. */
export function start(extensions) {
    const quality = CORES >= CORES_FOR_STANDARD ? 'standard' : 'draft';
    const bench = new Workbench(roughFlags(extensions), quality), open = openerFor(bench);

    takeDrops(open);
    for (const button of document.querySelectorAll('button')) {
        const {opens, saves} = button.dataset;
        if (opens) button.addEventListener('click', () => element(opens).click());
        if (saves) button.addEventListener('click', () => bench.download(saves));
    }
    for (const input of document.querySelectorAll('input')) {
        if (input.type === 'radio') input.checked = input.value === quality;
        input.addEventListener('change', () => {
            if (input.type === 'radio') return bench.setQuality(input.value);
            open(folderOfChoice(input.files ?? []));
            input.value = '';  // So that the same file can be chosen again.
        });
    }
    element('sample').addEventListener('click', () => open(fetchFolder('page/sample', ['court.json', 'block.obj'])
        .then((files) => new Map([...files].map(([path, blob]) => [path.replace('page/', ''), blob])))));
    element('cancel').addEventListener('click', () => bench.cancel());
    element('resume').addEventListener('click', () => bench.bake());
    element('close').addEventListener('click', () => bench.close());
    leaveKeysWithView(element('panel'), element('view'));

    if (crashedOn) showDialog(`This tab was ended while it worked on ${crashedOn}, most likely for lack of memory.`,
        SPARE_MEMORY);
}
