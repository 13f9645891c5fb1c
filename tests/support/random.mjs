/** Like `Math.random`, but a seed always gives the same numbers. */
export function randomNumbers(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = Math.imul(state, 1664525) + 1013904223;
    return (state >>> 0) / 2 ** 32;
  };
}
