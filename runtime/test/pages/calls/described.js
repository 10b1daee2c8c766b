// Stands between generated modules and the runtime, to learn the parameters of each export.

import * as runtime from 'typeshade/internal';

export * from 'typeshade/internal';

const described = (wrap) => (program) => Object.assign(wrap(program), { program });

export const plain = described(runtime.plain);
export const kernel = described(runtime.kernel);
export const compute = described(runtime.compute);
