export * from '../../player/page/overlay.js';
