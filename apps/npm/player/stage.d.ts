export * from '../../player/page/stage.js';
