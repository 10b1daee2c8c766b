// The checks of a plan, which need all the arguments.

import { Values } from './call.js';
import type { Call } from './call.js';
import { Misfit, elements, under } from './values.js';

/** Throws a `Misfit`. */
export function checkSizes(call: Call): void {
  const { checks, parameters } = call.program.plan;
  if (!checks) return;
  const values = new Values(call);
  values.callHost(checks.call);
  for (const test of checks.tests) {
    under(test.kind === 'index' ? test.name : parameters[test.parameter].name, () => {
      if (test.kind === 'index') {
        const [length, lowest, highest] = [test.length, test.lowest, test.highest].map((it) => values.number(it));
        const element = `\`${test.name}[${lowest < 0 ? lowest : highest}]\``;
        if (lowest < 0 || highest >= length)
          throw new Misfit(`has ${elements(length)}, but a loop ${test.writes ? 'writes' : 'reads'} ${element}`);
      } else if (test.kind === 'stride') {
        if (values.number(test.collides) !== 0)
          throw new Misfit('could be written at one index by two iterations: its stride is 0, or wraps');
      } else {
        const { width, height } = call.args[test.parameter] as { width: number; height: number };
        const [across, down] = [values.number(test.width), values.number(test.height)];
        if (width < across || height < down)
          throw new Misfit(`is ${width} by ${height}, but the loop needs ${across} by ${down}`);
      }
    });
  }
}
