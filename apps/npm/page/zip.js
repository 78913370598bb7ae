// Writes a zip of stored files, after PKWARE's APPNOTE.TXT. The files stay where the browser keeps them.

/** @import {Folder} from './dropped.js' */
import {Failure} from '../player/failure.js';

const SLICE_BYTES = 1 << 21;  // Summed in a few milliseconds, after which the page has its turn.
const VERSION = 20, MADE_ON_UNIX = 3 << 8, UTF8_NAME = 1 << 11, PLAIN_FILE = 0o100644;

const CRC_TABLE = Int32Array.from({length: 256}, (_, crc) => {
    for (let bit = 0; bit < 8; ++bit) crc = crc >>> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    return crc;
});

/** @type {(bytes: Uint8Array, before: number) => number} */
function crcOf(bytes, before) {
    let crc = ~before;
    for (let i = 0; i < bytes.length; ++i) crc = crc >>> 8 ^ CRC_TABLE[(crc ^ bytes[i]) & 255];
    return ~crc;
}

/** @type {(...values: number[]) => number[]} */
const u16 = (...values) => values.flatMap((value) => [value & 255, value >>> 8 & 255]);
/** @type {(...values: number[]) => number[]} */
const u32 = (...values) => values.flatMap((value) => u16(value, value >>> 16));

/** @param {Date} date */
const dosTimeOf = (date) => u16(date.getHours() << 11 | date.getMinutes() << 5 | date.getSeconds() >> 1,
    date.getFullYear() - 1980 << 9 | date.getMonth() + 1 << 5 | date.getDate());

/**
 * @param {Folder} folder
 * @param {AbortSignal} signal
 */
export async function zipOf(folder, signal) {
    const entries = /** @type {BlobPart[]} */ ([]), directory = /** @type {number[]} */ ([]);
    const time = dosTimeOf(new Date());
    let offset = 0;
    for (const [path, file] of folder) {
        let crc = 0;
        for (let at = 0; at < file.size; at += SLICE_BYTES) {
            crc = crcOf(new Uint8Array(await file.slice(at, at + SLICE_BYTES).arrayBuffer()), crc);
            signal.throwIfAborted();
        }
        const name = new TextEncoder().encode(path);
        const facts = [...u16(VERSION, UTF8_NAME, 0), ...time, ...u32(crc, file.size, file.size),
            ...u16(name.length, 0)];
        const header = Uint8Array.from([...u32(0x04034b50), ...facts, ...name]);
        directory.push(...u32(0x02014b50), ...u16(MADE_ON_UNIX | VERSION), ...facts, ...u16(0, 0, 0),
            ...u32(PLAIN_FILE << 16, offset), ...name);
        entries.push(header, file);
        offset += header.length + file.size;
    }
    if (offset >= 0xffffffff || folder.size >= 0xffff) {
        throw new Failure('This level is too large for a zip.', 'Bake it with the command: npx sconce bake');
    }
    const end = [...u32(0x06054b50), ...u16(0, 0, folder.size, folder.size), ...u32(directory.length, offset), 0, 0];
    return new Blob([...entries, Uint8Array.from(directory), Uint8Array.from(end)], {type: 'application/zip'});
}
