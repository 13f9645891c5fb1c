// Functions that run inside the page. Each is sent as its source, so it can use nothing outside it.

/** Gives each canvas `painted`: the label, place and colours of what it now shows. */
export function recordPainting() {
  const prototype = CanvasRenderingContext2D.prototype;
  const observe = (method, note) => {
    const original = prototype[method];
    prototype[method] = function (...values) {
      note(this, this.canvas, ...values);
      return original.apply(this, values);
    };
  };
  const forget = (canvas) => Object.assign(canvas, { painted: [] });
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (...values) {
    return getContext.apply(forget(this), values);
  };
  let box;
  observe("fillRect", ({ fillStyle }, { width: full }, x, y, width) => {
    box = { left: x / full, width: width / full, top: y / devicePixelRatio, fill: fillStyle };
  });
  observe("fillText", ({ fillStyle }, canvas, label) => {
    canvas.painted.push({ ...box, label, ink: fillStyle });
  });
}

/** Resolves once no element has had work pending for two frames. */
export async function untilIdle() {
  const isBusy = (graph) =>
    graph.dataset.state === "loading" || graph.shadowRoot.querySelector("[aria-busy=true]");
  // A question to the user is open for as long as they like.
  const waitsForUser = () => document.querySelector("dialog[open]");
  for (let quietFrames = 0; quietFrames < 2 && !waitsForUser(); ) {
    await new Promise(requestAnimationFrame);
    const busy = Array.from(document.querySelectorAll("perfold-graph")).some(isBusy);
    quietFrames = busy ? 0 : quietFrames + 1;
  }
}
