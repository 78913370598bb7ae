export * from '../../player/page/failure.js';
