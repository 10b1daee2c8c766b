// The passes of a WebGL2 plan.

import type { Request } from '../generated/webgl2.js';

export type * from '../generated/webgl2.js';

export type AtomicRequest = Extract<Request, { kind: 'atomic' }>;
