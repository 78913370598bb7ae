/** @import {HeadsetFrame, Player, Runtime} from './runtime.js' */

const MODE = 'immersive-vr';
const DEGREES_PER_TURN = 30;
const TILT_TO_TURN = 0.7, TILT_AT_REST = 0.3;
const LONGEST_STEP = 0.25;  // Seconds.

/** Whether the browser has a headset to offer. It has none on plain http. */
export async function hasHeadset() {
    return await navigator.xr?.isSessionSupported(MODE).catch(() => false) ?? false;
}

/** One visit in a headset, through WebXR. */
export class Headset {
    #session;
    /** @type {Set<XRInputSource>} Those whose trigger has been let go since the last frame. */
    #selected = new Set();
    #isTilted = false;

    /** Call it within a click. */
    static async open() {
        if (!navigator.xr) throw new Error('this browser has no WebXR');
        return new Headset(await navigator.xr.requestSession(MODE, {requiredFeatures: ['local-floor']}));
    }

    /** @param {XRSession} session */
    constructor(session) {
        this.#session = session;
        session.addEventListener('select', ({inputSource}) => this.#selected.add(inputSource));
    }

    /**
     * Draws the headset's frames until the visitor leaves it, or the signal says that the player has gone.
     * @param {{runtime: Runtime, player: Player, gl: WebGL2RenderingContext, signal: AbortSignal}} stage
     */
    async run({runtime, player, gl, signal}) {
        const session = this.#session, {framebuffers} = runtime.GL, slot = runtime.GL.getNewId(framebuffers);
        const ended = new Promise((resolve) => session.addEventListener('end', resolve));
        const end = () => session.end().catch(() => {});  // It may have ended already.
        signal.addEventListener('abort', end);
        try {
            await gl.makeXRCompatible();
            const layer = new XRWebGLLayer(session, gl, {antialias: false, depth: false});  // The renderer has its own.
            session.updateRenderState({baseLayer: layer});
            const room = await session.requestReferenceSpace('local-floor');
            /** @type {number | undefined} */
            let before;
            await Promise.race([ended, new Promise((resolve, reject) => {
                /** @type {XRFrameRequestCallback} */
                const onFrame = (now, frame) => {
                    const seconds = Math.min((now - (before ?? now)) / 1000, LONGEST_STEP);
                    before = now;
                    framebuffers[slot] = layer.framebuffer;
                    try {
                        const given = this.#read(frame, room, layer);
                        if (given && !signal.aborted) player.drawInHeadset({...given, seconds, framebuffer: slot});
                        session.requestAnimationFrame(onFrame);
                    } catch (error) {
                        reject(error);
                    }
                };
                session.requestAnimationFrame(onFrame);
            })]);
        } finally {
            signal.removeEventListener('abort', end);
            await end();
            framebuffers[slot] = null;
            if (!signal.aborted) player.leaveHeadset();
        }
    }

    /**
     * Nothing while the headset does not know where it is.
     * @param {XRFrame} frame
     * @param {XRReferenceSpace} room
     * @param {XRWebGLLayer} layer
     * @returns {Omit<HeadsetFrame, 'seconds' | 'framebuffer'> | undefined}
     */
    #read(frame, room, layer) {
        const head = frame.getViewerPose(room);
        if (!head) return undefined;
        // A hand's pinch or a glance is a source only while it selects, so it may have gone from the list.
        const sources = [...new Set([...this.#session.inputSources, ...this.#selected])];
        const pointers = sources.flatMap((source) => {
            const pose = frame.getPose(source.targetRaySpace, room);
            return pose ? [{pose: pose.transform.matrix, selects: this.#selected.has(source)}] : [];
        });
        this.#selected.clear();
        const eyes = head.views.flatMap((view) => {
            const {x = 0, y = 0, width = 0, height = 0} = layer.getViewport(view) ?? {};
            const matrices = {view: view.transform.inverse.matrix, projection: view.projectionMatrix};
            return width > 0 ? [{...matrices, corner: [x, y], size: [width, height]}] : [];
        });
        return {head: head.transform.matrix, turn: this.#turnBy(sources), pointers, eyes};
    }

    /**
     * One step for each push of a stick to the side. A smooth turn makes many people ill.
     * @param {XRInputSource[]} sources
     */
    #turnBy(sources) {
        const tilt = sources.reduce((sum, {gamepad}) => sum + (gamepad?.axes[2] ?? 0), 0);
        const wasTilted = this.#isTilted;
        this.#isTilted = Math.abs(tilt) > (wasTilted ? TILT_AT_REST : TILT_TO_TURN);
        return this.#isTilted && !wasTilted ? Math.sign(tilt) * DEGREES_PER_TURN : 0;
    }
}
