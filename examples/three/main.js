// Shows the level.glb in this folder, with a ball that circles in its light. Digit keys work its doors and switches.
import {loadLevel} from 'sconce/three';
import * as THREE from 'three';
import {OrbitControls} from 'three/addons/controls/OrbitControls.js';

const renderer = new THREE.WebGLRenderer({antialias: true});
renderer.setPixelRatio(devicePixelRatio);
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

const level = await loadLevel('level.glb', renderer), {camera} = level;
const scene = new THREE.Scene().add(level.root);
renderer.toneMapping = THREE.NeutralToneMapping;
renderer.toneMappingExposure = level.exposure;

const ball = new THREE.Mesh(new THREE.SphereGeometry(0.3), new THREE.MeshStandardMaterial({roughness: 0.4}));
scene.add(ball);
level.light(ball);

const middle = camera.localToWorld(new THREE.Vector3(0, 0, -4));
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.copy(middle);
controls.update();
addEventListener('resize', () => {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
});
addEventListener('keydown', ({key}) => {
    const name = level.switches[Number(key) - 1]?.name;
    if (name !== undefined) level.set(name, level.get(name) > 0 ? 0 : 1);
});

renderer.setAnimationLoop((time) => {
    ball.position.set(Math.cos(time / 1000), 0, Math.sin(time / 1000)).add(middle);
    level.mixer.setTime(time / 1000);
    renderer.render(scene, camera);
});
