// The module that Emscripten writes, as far as Sconce uses it. single.js is the same without threads, or Node.

export interface FileNode {
    id: number;
    mode: number;
    /** The size of a file in memory, whose bytes are its `contents`. */
    usedBytes: number;
}

export interface Stream {
    stream_ops: {write(stream: Stream, heap: Int8Array, offset: number, length: number): number};
}

/** The files that the baker sees, with POSIX paths. They are in memory, unless something else is mounted. */
export interface FileSystem {
    root: FileNode | null;
    ignorePermissions: boolean;
    filesystems: {NODEFS: NodeFileSystem};
    mount(type: NodeFileSystem, options: {root: string}, place: string): void;
    getPath(node: FileNode): string;
    getStream(descriptor: number): Stream;
    chdir(path: string): void;
    mkdirTree(path: string): void;
    create(path: string): FileNode;
    readdir(path: string): string[];
    stat(path: string): {mode: number};
    isDir(mode: number): boolean;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    unlink(path: string): void;
}

export interface NodeFileSystem {
    realPath(node: FileNode): string;
    getMode(path: string): number;
    createNode(parent: FileNode, name: string, mode: number): FileNode;
    node_ops: {
        lookup(parent: FileNode, name: string): FileNode;
        getattr(node: FileNode): {ino: number | bigint};
        setattr(node: FileNode, attributes: {mode?: number}): void;
        readlink(node: FileNode): string;
    };
}

export interface Module {
    ENV: Record<string, string>;
    FS: FileSystem;
    callMain(words: string[]): void;
}

export default function create(settings: object): Promise<Module>;
