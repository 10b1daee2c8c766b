/** JSON on one line. Lists are cut off after `mostItems`. */
export function formatValue(value: unknown, mostItems = Infinity): string {
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) {
    const items = value.slice(0, mostItems).map((item) => formatValue(item, mostItems));
    if (value.length > mostItems) items.push(`… ${value.length - mostItems} more`);
    return `[${items.join(', ')}]`;
  }
  const fields = Object.entries(value).map(([name, it]) => `${JSON.stringify(name)}: ${formatValue(it, mostItems)}`);
  return `{${fields.join(', ')}}`;
}

/** An `f32` arrives widened, as 0.10000000149011612. This gives the fewest digits that name the same `f32`. */
export function formatNumber(value: number): string {
  if (Number.isSafeInteger(value) || Math.fround(value) !== value) return String(value);
  for (let digits = 1; ; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) return String(shorter);
  }
}
