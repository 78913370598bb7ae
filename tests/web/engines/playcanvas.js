// A stage, as stage.js describes it, in PlayCanvas.
import * as pc from 'playcanvas';
import {loadLevel} from 'sconce/playcanvas';

export async function open(url, canvas, {msaa, anisotropy}) {
    const {width, height} = canvas, app = new pc.Application(canvas), device = app.graphicsDevice;
    const colorBuffer = new pc.Texture(device, {width, height, format: pc.PIXELFORMAT_RGBA32F, mipmaps: false});
    const renderTarget = new pc.RenderTarget({colorBuffer, samples: msaa});
    const linear = {renderTarget, gammaCorrection: pc.GAMMA_NONE, toneMapping: pc.TONEMAP_NONE};
    const eye = new pc.Entity();
    eye.addComponent('camera', {...linear, clearColor: pc.Color.BLACK, nearClip: 0.05});
    app.root.addChild(eye);
    let level;
    const stage = {
        async load(address) {
            level = stage.level = await loadLevel(address, app);
            for (const {resource} of level.asset.resource.textures) {
                if (resource) resource.anisotropy = anisotropy;
            }
            Object.assign(level.camera.camera, linear);
            app.root.addChild(level.root);
        },
        unload: () => level.dispose(),
        set: (name, value) => level.set(name, value),
        tint: (name, color) => level.tint(name, color),
        placeLevel(position, turn, scale) {
            level.root.setLocalPosition(...position);
            level.root.setLocalEulerAngles(0, turn * pc.math.RAD_TO_DEG, 0);
            level.root.setLocalScale(scale, scale, scale);
        },
        addBall({radius, metallic, roughness}) {
            const material = new pc.StandardMaterial(), ball = new pc.Entity('ball');
            Object.assign(material, {useMetalness: true, metalness: metallic, gloss: 1 - roughness}).update();
            const shape = new pc.SphereGeometry({radius, latitudeBands: 24, longitudeBands: 48});
            const instance = new pc.MeshInstance(pc.Mesh.fromGeometry(device, shape), material);
            ball.addComponent('render', {meshInstances: [instance]});
            app.root.addChild(ball);
            level.light(ball);
            return (position) => ball.setPosition(...position);
        },
        addEnvironment() {
            const levels = [new Uint8Array(4 * 64 * 64).fill(255)];
            app.scene.envAtlas = new pc.Texture(device, {width: 64, height: 64, mipmaps: false, levels});
            app.scene.ambientLight = pc.Color.WHITE;
        },
        placeOf: (name) => level.root.findByName(name).getPosition().toArray(),
        async draw(view) {
            level.camera.camera.enabled = !view;
            eye.enabled = Boolean(view);
            if (view) {
                eye.camera.fov = view.fov;
                eye.setPosition(...view.eye);
                eye.lookAt(...view.at);
            }
            app.render();
            return colorBuffer.read(0, 0, width, height, {immediate: true});
        },
        app,
        pc,
    };
    await stage.load(url);
    return stage;
}
