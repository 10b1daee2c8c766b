// Runs generated programs as plain JavaScript: one `{ source, args }` on each line in, one result on each line out.
// It erases only the types that the generator writes.

import { createInterface } from 'node:readline';
import { runInNewContext } from 'node:vm';

const TYPE = String.raw`(?:u32|bool|void|S\d|array<\w+, \d>)(?: \| undefined)?`;

function erased(source) {
  return source
    .replace(/^interface .*|^export /gm, '')
    .replace(new RegExp(`(?::| as) ${TYPE}(?![(\\w])|(?<=left): i32`, 'g'), '')
    .replace(/array<\w+, \d>/g, 'Array.of')
    .replace(/constructor\((.*)\) \{\}/g, (_, params) => {
      const names = params.replaceAll('public ', '');
      return `constructor(${names}) { Object.assign(this, { ${names} }); }`;
    });
}

// A literal may stand for a class, so every object gets every method.
function lendMethods(source) {
  return [...source.matchAll(/^(method\dOf(S\d))\(/gm)]
    .map(([, name, owner]) => `Object.defineProperty(Object.prototype, '${name}', { value: ${owner}.prototype.${name} });`)
    .join('');
}

for await (const line of createInterface({ input: process.stdin })) {
  const { source, args } = JSON.parse(line);
  const code = `${erased(source)}${lendMethods(source)} main(...${JSON.stringify(Object.values(args))})`;
  try {
    console.log(String(runInNewContext(code, { u32: Number, console: { log() {} } })));
  } catch (error) {
    console.log(String(error));
  }
}
