export {default} from './threads.js';
