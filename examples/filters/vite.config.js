import { typeshade } from 'typeshade/vite';

export default { plugins: [typeshade()] };
