// Gathers the files that a visitor drops or chooses. None is read here.

/** @typedef {Map<string, Blob>} Folder Files by their paths, with `/` between folders. */

import {Failure} from '../player/failure.js';

/**
 * Such as .git, or the ._room.obj that macOS leaves beside a file.
 * @param {string} name
 */
const isClutter = (name) => name.startsWith('.') || name === 'node_modules';

/**
 * @param {Iterable<File>} files From a file input, of either kind.
 * @returns {Folder}
 */
export function folderOfChoice(files) {
    return new Map([...files].filter((file) => !file.webkitRelativePath.split('/').slice(1).some(isClutter))
        .map((file) => [file.webkitRelativePath || file.name, file]));
}

/**
 * Call it during the event, after which the browser empties the list.
 * @param {DataTransferItemList} items
 */
export async function folderOfDrop(items) {
    /** @type {Folder} */
    const folder = new Map();
    await Promise.all([...items].map((item) => {
        const entry = item.webkitGetAsEntry(), file = item.getAsFile();
        if (entry?.isDirectory) return addEntry(folder, entry);
        return file && folder.set(file.name, file);
    }));
    return folder;
}

/**
 * @param {Folder} folder
 * @param {FileSystemEntry} entry
 */
async function addEntry(folder, entry) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) {
        // A broken link is left out. The baker says so if the model needs it.
        const file = await new Promise((resolve) =>
            /** @type {FileSystemFileEntry} */ (entry).file(resolve, () => resolve(undefined)));
        if (file) folder.set(path, file);
        return;
    }
    // The entries come a batch at a time.
    for (const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader(); ;) {
        /** @type {FileSystemEntry[]} */
        const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, () =>
            reject(new Failure(`The browser cannot read the folder ${path}.`, 'Try "Choose a folder" instead.'))));
        if (batch.length === 0) return;
        await Promise.all(batch.filter(({name}) => !isClutter(name)).map((inner) => addEntry(folder, inner)));
    }
}
