// What start.js hands to main.js. An owner's page may hold an older start.js, so these only ever gain members.

/** site.json. Paths are within the site. */
export interface Site {
    title: string;
    /** The folder of the scripts and the runtime, with its slash. */
    player: string;
    /** The path of each of the baked folder's files, by its name there. */
    level: Record<string, string>;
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
