// What passes between command.js and worker.js.

export interface Job {
    /** The build in wasm/, which `compiled` is made from. */
    build: 'threads' | 'single';
    compiled: WebAssembly.Module;
    cores: number;
    /** They run in /in, which holds `files`. What they write to /out comes back. */
    words: string[];
    files: Map<string, Blob>;
}

export type Report =
    | {kind: 'progress'; stage: string; fraction: number}
    | {kind: 'warning' | 'error' | 'usage' | 'crash'; message: string}
    | {kind: 'unreadable'; path: string}
    | {kind: 'file'; path: string; bytes: Uint8Array<ArrayBuffer>}
    | {kind: 'done'};

declare global {
    /** Only a worker has it, and TypeScript knows a page's globals or a worker's, never both. */
    class FileReaderSync {
        readAsArrayBuffer(blob: Blob): ArrayBuffer;
    }
}
