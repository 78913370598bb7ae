// Shows the level.glb in this folder, with a ball that circles in its light. Digit keys work its doors and switches.
import * as pc from 'playcanvas';
// @ts-expect-error PlayCanvas has no types for its scripts.
import {CameraControls} from 'playcanvas/scripts/esm/camera-controls.mjs';
import {loadLevel} from 'sconce/playcanvas';

const app = new pc.Application(document.body.appendChild(document.createElement('canvas')));
app.graphicsDevice.maxPixelRatio = devicePixelRatio;
app.setCanvasFillMode(pc.FILLMODE_FILL_WINDOW);
app.setCanvasResolution(pc.RESOLUTION_AUTO);
addEventListener('resize', () => app.resizeCanvas());

const level = await loadLevel('level.glb', app), {camera} = level;
app.root.addChild(level.root);
app.scene.exposure = level.exposure;
Object.assign(camera.camera, {enabled: true, toneMapping: pc.TONEMAP_NEUTRAL});

const ball = new pc.Entity('ball'), material = new pc.StandardMaterial();
Object.assign(material, {useMetalness: true, metalness: 0, gloss: 0.6}).update();
ball.addComponent('render', {type: 'sphere', material});
ball.setLocalScale(0.6, 0.6, 0.6);
app.root.addChild(ball);
level.light(ball);

const middle = camera.getPosition().clone().addScaled(camera.forward, 4);
camera.addComponent('script');
camera.script?.create(CameraControls, {properties: {focusPoint: middle}});
addEventListener('keydown', ({key}) => {
    const name = level.switches[Number(key) - 1]?.name;
    if (name !== undefined) level.set(name, level.get(name) > 0 ? 0 : 1);
});

app.on('update', () => {
    const time = performance.now() / 1000;
    ball.setPosition(middle.x + Math.cos(time), middle.y, middle.z + Math.sin(time));
});
app.start();
