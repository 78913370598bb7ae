// The types of embed.js, which puts Sconce's player in another page.

declare namespace Sconce {
    /** Y is up, and lengths are in metres. What is left out stays as it is. */
    interface View {
        /** [x, y, z] */
        eye?: number[];
        /** A point in the middle of the picture. */
        at?: number[];
        /** The vertical field of view in degrees, exactly. */
        fov?: number;
        /** The same, but an upright player widens it, as it does the level's own. */
        lens?: number;
    }

    type Mode = 'walk' | 'fly';

    interface Options extends View {
        /** Names the frame for screen readers. */
        title?: string;
        /** The name of a viewpoint to start from. */
        view?: string;
        mode?: Mode;
        /** By name, each door's openness or light's level, from 0 to 1. */
        set?: Record<string, number | boolean>;
        detail?: 'high' | 'low';
        msaa?: number;
        anisotropy?: number;
        /** Fixes the render scale, from 0.1 to 1. */
        scale?: number;
        /** Seconds since the level began. */
        time?: number;
        paused?: boolean;
    }

    interface State {
        /** Where the visitor is, or is gliding to. */
        eye: number[];
        at: number[];
        fov: number;
        mode: Mode;
        /** The one that the visitor is at, if any. */
        viewpoint: string | null;
        viewpoints: string[];
        switches: {name: string, isDoor: boolean, value: number}[];
    }

    interface Events {
        /** The view, the mode or a switch has changed. In motion it comes several times a second. */
        change: State;
        /** The level cannot be shown. The player says so too. */
        error: Error;
    }

    /** Each promise waits for the level. It is rejected for a wrong name or value, or if the level cannot be shown. */
    interface Player {
        readonly frame: HTMLIFrameElement;
        state(): Promise<State>;
        goTo(viewpoint: string): Promise<State>;
        lookFrom(view: View): Promise<State>;
        /** A number from 0 to 1 holds at once. True or false works it as its checkbox does, so a door swings. */
        set(name: string, value: number | boolean): Promise<State>;
        setMode(mode: Mode): Promise<State>;
        /** Goes back to the starting view. */
        reset(): Promise<State>;
        /** The address of the site, with the present view and switches. */
        link(): Promise<string>;
        /** Returns a function that stops the listening. */
        on<Name extends keyof Events>(event: Name, listener: (detail: Events[Name]) => void): () => void;
        /** Takes it out of the page, and frees all that it holds. */
        remove(): void;
    }

    /** Adds a player that is as wide as `container`. `site` is the address of an exported site, on any origin. */
    function embed(container: Element, site: string | URL, options?: Options): Player;
}
