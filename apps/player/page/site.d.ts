// What start.js hands to main.js. An owner's page may hold an older start.js, so these only ever gain members.

/** A file with pieces of the level. Without a `target` or a `detail`, it is for every one. */
export interface Pack {
    path: string;
    /** The first picture waits for it. */
    first: boolean;
    target?: string;
    detail?: 'high' | 'low';
}

/** site.json. Paths are within the site. */
export interface Site {
    title: string;
    /** The folder of the scripts and the runtime, with its slash. */
    player: string;
    /** In the order in which they are fetched. */
    level: Pack[];
    /** By path. A server that compresses a file does not give its size. */
    sizes: Record<string, number>;
    checksums: Record<string, string>;
}

/** What covers the view until the level plays. */
export interface Cover {
    show(state: 'loading' | 'playing', message?: string): void;
    /** Offers to load the page again, and each of `links`, which are addresses by their labels. */
    fail(cause: string, advice: string, links?: Record<string, string>): void;
}
